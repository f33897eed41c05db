"""How games end, as plain data that can be stored and read back without NumPy."""

import math
from dataclasses import dataclass

from dicepress.games.ideas.rules import Goal, Move


@dataclass(frozen=True)
class Outcomes:
    """Each table maps an outcome to its chance."""

    by_statistic: tuple[dict[int, float], ...]
    by_order: tuple[dict[int, float], ...]
    """The qualities again, in the order in which they were first developed."""
    total: dict[int, float]
    weakest: dict[int, float]
    rolls_used: dict[int, float]
    times: dict[str, float]
    """How often each kind of event happens in a game, on average."""
    first_move: Move
    error_bound: float
    """The most that the games left unfinished could add to any goal's value."""

    def value(self, goal: Goal) -> float:
        chances = self.total if goal.name == "total" else self.weakest
        return math.fsum(goal.payoff([outcome]) * chance for outcome, chance in chances.items())
