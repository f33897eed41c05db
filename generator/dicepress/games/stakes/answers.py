"""The costly answers, as plain data that is stored. The solver loads only when one is missing."""

from typing import NamedTuple

from dicepress.core.cache import cached
from dicepress.games.stakes.rules import Hand, Rules

Chances = dict[int, float]


class Course(NamedTuple):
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


def _that_matter(game: Rules, mover: Hand, other: Hand) -> Rules:
    """The book's ante matters only to later exchanges, so without any it is left out of the key."""
    return game if mover.health or other.health else game._replace(ante=0)


def values(game: Rules, mover: Hand, other: Hand, *, adding: bool = True) -> list[float]:
    """The worth to `mover` of rolling against each target; the last holds for all above it."""
    return _values(_that_matter(game, mover, other), mover, other, adding)


def value(game: Rules, mover: Hand, other: Hand, target: int, *, adding: bool = True) -> float:
    return at(values(game, mover, other, adding=adding), target)


def at(by_target: list[float], target: int) -> float:
    return by_target[min(target, len(by_target) - 1)]


def course(game: Rules, mover: Hand, other: Hand, ante: int, stakes: int) -> Course:
    return _course(_that_matter(game, mover, other), mover, other, 0 if stakes else ante, stakes)


@cached
def _values(game: Rules, mover: Hand, other: Hand, adding: bool) -> list[float]:
    from dicepress.games.stakes.table import shared_table

    with shared_table(game, mover, other) as table:
        found: list[float] = table.values_of(mover, other, adding=adding).tolist()
    return found


@cached
def _course(game: Rules, mover: Hand, other: Hand, ante: int, stakes: int) -> Course:
    from dicepress.games.stakes.course import follow
    from dicepress.games.stakes.table import shared_table

    with shared_table(game, mover, other) as table:
        return follow(table, mover, other, ante, stakes)
