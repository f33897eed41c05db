"""How large a question about Raising stakes may be."""

from dicepress.core.limits import Limit

DICE = Limit("stakes_dice", 40, "dice in one side of Raising stakes")
HEALTH = Limit("stakes_health", 10, "health for one side of a conflict")
POSITIONS = Limit("stakes_positions", 20_000_000, "positions of Raising stakes")
WORK = Limit("stakes_work", 150_000, "million steps of solving Raising stakes")
CHOICES = Limit("stakes_choices", 50_000, "ways to choose among dice in Raising stakes")

LIMITS = (DICE, HEALTH, POSITIONS, WORK, CHOICES)

SMALLER = (
    "Give the sides fewer dice, fewer sizes of dice, less health, "
    "or an allowance of setbacks such as setbacks=0."
)
