"""Limits on the site's tools, which run in a reader's browser."""

from dicepress.core.limits import Limit

CALCULATOR_DICE = Limit("calculator_dice", 30, "dice in the site's calculator")
CALCULATOR_SIDES = Limit("calculator_sides", 100, "sides on a die in the site's calculator")

LIMITS = (CALCULATOR_DICE, CALCULATOR_SIDES)
