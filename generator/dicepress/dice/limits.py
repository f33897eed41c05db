"""How large a formula may be."""

from dicepress.core.limits import Limit

DICE = Limit("dice", 10_000, "dice in one roll")
SIDES = Limit("sides", 1_000_000, "sides on a die")
FORMULA = Limit("formula_length", 2_000, "characters in a dice formula")
NESTING = Limit("formula_nesting", 40, "levels of brackets in a dice formula")
OUTCOMES = Limit("outcomes", 1_000_000, "outcomes of one roll")
WORK = Limit("dice_work", 5_000, "million steps of counting for one dice question")
ROLLS = Limit("rolls", 500_000, "different rolls to read one by one")

LIMITS = (DICE, SIDES, FORMULA, NESTING, OUTCOMES, WORK, ROLLS)
