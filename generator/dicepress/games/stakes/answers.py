"""The costly answers, as plain data that is stored. The solver loads only when one is missing."""

from collections.abc import Sequence

from dicepress.games.stakes import rules
from dicepress.games.stakes.outcomes import Bounds, Outcomes, Position
from dicepress.games.stakes.rules import Hand, Rules
from dicepress.mechanics.own_solvers import cached

_TARGETS_AT_ONCE = 8


def _that_matter(game: Rules, *hands: Hand) -> Rules:
    """The book's ante matters only to later exchanges, so without any it is left out of the key."""
    return game if any(hand.health for hand in hands) else game._replace(ante=0)


def value(game: Rules, position: Position) -> float:
    """The exact worth to the mover. Nearby targets are solved and stored with this one."""
    mover, other, target, opening, adding = position
    ceiling = min(target - target % _TARGETS_AT_ONCE + _TARGETS_AT_ONCE - 1, rules.reach(mover))
    highest = Position(mover, other, ceiling, opening and "match" in mover.moves, adding)
    by_target = _values(_that_matter(game, mover, other), highest)
    return by_target[min(target, len(by_target) - 1)]


def bounds(game: Rules, positions: Sequence[Position], within: float | None) -> list[Bounds]:
    """The worth of each position to its mover: exact, or with an error of at most `within`."""
    if within is None or not positions:
        return [Bounds(worth, worth) for worth in (value(game, each) for each in positions)]
    hands = [hand for position in positions for hand in (position.mover, position.other)]
    return _bounds(_that_matter(game, *hands), tuple(positions), within)


def outcomes(game: Rules, mover: Hand, other: Hand, ante: int, stakes: int) -> Outcomes:
    return _outcomes(_that_matter(game, mover, other), mover, other, 0 if stakes else ante, stakes)


@cached
def _values(game: Rules, highest: Position) -> list[float]:
    from dicepress.games.stakes.solver.best_play import shared_solution

    with shared_solution(game, highest) as solved:
        return solved.values_up_to(highest)


@cached
def _bounds(game: Rules, positions: tuple[Position, ...], within: float) -> list[Bounds]:
    from dicepress.games.stakes.solver.bounded import close_in

    return close_in(game, positions, within)


@cached
def _outcomes(game: Rules, mover: Hand, other: Hand, ante: int, stakes: int) -> Outcomes:
    from dicepress.games.stakes.solver.best_play import shared_solution
    from dicepress.games.stakes.solver.follow import follow

    target = rules.to_beat(game, stakes) if stakes else ante
    start = Position(mover, other, target, opening=not stakes)
    with shared_solution(game, start) as solved:
        return follow(solved, start, stakes)
