"""How play ends, as plain data that can be stored and read back without NumPy."""

from typing import NamedTuple

Chances = dict[int, float]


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
