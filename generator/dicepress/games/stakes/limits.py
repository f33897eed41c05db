"""How large a question about Raising stakes may be."""

from dicepress.mechanics.own_solvers import Limit

DICE = Limit("stakes_dice", 40, "dice in one side of Raising stakes")
HEALTH = Limit("stakes_health", 10, "health for one side of a conflict")
MOVES = Limit("stakes_moves", 12, "special moves for one side of Raising stakes")
POSITIONS = Limit("stakes_positions", 20_000_000, "positions of Raising stakes")
WORK = Limit("stakes_work", 150_000, "million steps of solving Raising stakes")
CHOICES = Limit("stakes_choices", 50_000, "ways to choose among dice in Raising stakes")

LIMITS = (DICE, HEALTH, MOVES, POSITIONS, WORK, CHOICES)

_FEWER = "give the sides fewer dice, fewer sizes of dice, less health, or an allowance of setbacks."
SMALLER = (
    "If a chance to win is all you need, add within=0.0005 for an answer proven to be that near. "
    f"Otherwise {_FEWER}"
)
ROUGHER = f"Ask for less precision with a larger within=, or {_FEWER}"

# A step is weighing one offer for one pair of hands. Listing the offer takes about this many.
LISTING_STEPS = 100


def check_work(steps: int) -> None:
    WORK.check(steps // 1_000_000, "This question", SMALLER)
