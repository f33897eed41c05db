"""What is asked of the solver and what it answers: plain data, stored and read without NumPy."""

from fractions import Fraction
from typing import NamedTuple

from dicepress.games.stakes.rules import Hand

Number = int | Fraction | float
Chances = dict[int, float]
ROUNDING = 1e-12  # More than float64 loses in a solve.


class Position(NamedTuple):
    """`mover` is about to roll against `target`, having the chance to add dice first or not."""

    mover: Hand
    other: Hand
    target: int
    opening: bool = False
    adding: bool = True


class Bounds(NamedTuple):
    """A worth is proven to lie between these. They are equal if it is exact."""

    low: float
    high: float

    def at_least(self, worth: float) -> "Bounds":
        return Bounds(max(self.low, worth), max(self.high, worth))

    def to_the_other_side(self) -> "Bounds":
        return Bounds(1 - self.high, 1 - self.low)

    @property
    def middle(self) -> float:
        """Never so near 0 or 1 as to print as a certainty, unless both bounds say so."""
        if self.low == self.high:
            return self.low
        return min(max((self.low + self.high) / 2, ROUNDING), 1 - ROUNDING)

    @property
    def error(self) -> float:
        return 0.0 if self.low == self.high else abs(self.high - self.low) / 2 + ROUNDING


class Outcomes(NamedTuple):
    """How play runs, for the side that moves first. Pairs are for that side and then the other."""

    win: float
    lose: float
    gives_in: float
    opponent_gives_in: float
    length: Chances
    raises: Chances
    final_stakes: Chances
    resources_spent: tuple[Chances, Chances]
    setbacks_taken: tuple[Chances, Chances]
    minions_removed: Chances
    exchanges: Chances
