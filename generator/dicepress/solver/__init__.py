"""What a game is, and the general solver for any such game."""

from dicepress.solver.game import Game
from dicepress.solver.solution import Solution, solve

__all__ = ["Game", "Solution", "solve"]
