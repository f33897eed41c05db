"""How large an Ideas question may be."""

from dicepress.mechanics.own_solvers import Limit

MEMORY = Limit("ideas_megabytes", 1_200, "megabytes")
POSITIONS = Limit("ideas_positions", 40_000_000, "positions")
HIGHEST_ROLL = Limit("ideas_highest_roll", 120, "for a roll, a quality or a count of dice")

LIMITS = (MEMORY, POSITIONS, HIGHEST_ROLL)

# However few positions it holds, a layer or a block takes about as long as this many.
POSITIONS_PER_PASS = 1_000
SMALLER = "Use fewer rolls, resources or statistics, or smaller dice."
