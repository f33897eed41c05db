"""The costly answers, as plain data that is stored. The solver loads only when one is missing."""

from dicepress.core.cache import cached
from dicepress.games.stakes.outcomes import Outcomes
from dicepress.games.stakes.rules import Hand, Rules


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


def outcomes(game: Rules, mover: Hand, other: Hand, ante: int, stakes: int) -> Outcomes:
    return _outcomes(_that_matter(game, mover, other), mover, other, 0 if stakes else ante, stakes)


@cached
def _values(game: Rules, mover: Hand, other: Hand, adding: bool) -> list[float]:
    from dicepress.games.stakes.solver.best_play import shared_solution

    with shared_solution(game, mover, other) as solved:
        found: list[float] = solved.values_of(mover, other, adding=adding).tolist()
    return found


@cached
def _outcomes(game: Rules, mover: Hand, other: Hand, ante: int, stakes: int) -> Outcomes:
    from dicepress.games.stakes.solver.best_play import shared_solution
    from dicepress.games.stakes.solver.follow import follow

    with shared_solution(game, mover, other) as solved:
        return follow(solved, mover, other, ante, stakes)
