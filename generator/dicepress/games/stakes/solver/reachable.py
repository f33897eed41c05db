"""Which pairs of hands a question can reach, found and sized up before any is solved."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate
from math import comb
from typing import NamedTuple

import numpy as np

from dicepress.games.stakes import limits, rules
from dicepress.games.stakes.rules import Dice, Hand
from dicepress.games.stakes.solver import offers
from dicepress.games.stakes.solver.kernels import Ints
from dicepress.games.stakes.solver.offers import Keeping, Part
from dicepress.games.stakes.solver.rule_arrays import HandArrays, distinct, unpair

# Costs in steps of weighing one offer for one pair.
_LISTING_STEPS = 100
_RAISE_STEPS = 4000
_RAISES_AT_ONCE = 500_000
_USUAL_TARGETS = 20


class Group(NamedTuple):
    """Pairs whose movers roll the same pool and consider the same offers."""

    pool: Dice
    keeping: Keeping
    parts: tuple[Part, ...]
    pairs: Ints


def groups(arrays: HandArrays, pairs: Ints) -> list[Group]:
    movers, others = unpair(pairs)
    kinds: dict[tuple[Dice, Keeping], int] = {}

    def kind(against_best: bool) -> Callable[[Hand], int]:
        return lambda hand: kinds.setdefault(
            (hand.pool, arrays.keeping(hand, against_best)), len(kinds)
        )

    best = arrays.each(others, lambda hand: hand.style == "best")
    labels = np.where(best, arrays.each(movers, kind(True)), arrays.each(movers, kind(False)))
    most = arrays.each(movers, _most_kept)
    found = []
    for (pool, keeping), label in kinds.items():
        members = np.flatnonzero(labels == label)
        if len(members):
            parts = _parts(pool, keeping, int(most[members].max()))
            found.append(Group(pool, keeping, parts, pairs[members]))
    return found


def _most_kept(hand: Hand) -> int:
    if hand.allowance is None:
        return len(hand.pool)
    return min(1 + hand.resources + hand.allowance + len(hand.personal), len(hand.pool))


def _parts(pool: Dice, keeping: Keeping, most: int) -> tuple[Part, ...]:
    """Sized up first, since even the parts of a vast pool are too many to list."""
    # The sorted hands of each size are held in memory, at half the cost of a position a die.
    dice = sum(comb(count + size, count) * count for size, count in Counter(pool).items())
    _check_positions(dice // 2)
    for steps in accumulate(offers.steps(pool, keeping, most)):
        _check_work(steps * _LISTING_STEPS)
    return offers.parts(pool, keeping, most)


def _check_positions(positions: int) -> None:
    limits.POSITIONS.check(positions, "This question", limits.SMALLER)


def _check_work(steps: int) -> None:
    limits.WORK.check(steps // 1_000_000, "This question", limits.SMALLER)


def batches(arrays: HandArrays, pairs: Ints) -> Iterator[slice]:
    """Runs of the pairs whose raises can be held in memory together."""
    count = -(-arrays.raise_count(pairs) // _RAISES_AT_ONCE)
    stride = -(-len(pairs) // max(count, 1))
    return (slice(first, first + stride) for first in range(0, len(pairs), stride))


def reachable_pairs(
    arrays: HandArrays, roots: Ints, unsolved: Callable[[Ints], Ints]
) -> list[list[Group]]:
    """The unsolved pairs that can follow the roots, by stage, the last to be played first."""
    stages = []
    positions = steps = 0
    listed: set[Part] = set()
    waiting = unsolved(distinct(roots))
    while len(waiting):
        stage = arrays.stages(waiting)
        pairs = _with_additions(arrays, waiting[stage == stage.max()], unsolved)
        waiting = waiting[stage < stage.max()]
        positions += int(arrays.each(unpair(pairs)[0], rules.reach).sum()) + len(pairs)
        _check_positions(positions)
        stages.append(groups(arrays, pairs))
        for group in stages[-1]:
            for part in group.parts:
                steps += part.steps * (len(group.pairs) + _LISTING_STEPS * (part not in listed))
                listed.add(part)
        _check_work(steps)
        steps += arrays.raise_count(pairs) * _RAISE_STEPS
        _check_work(steps)
        for batch in batches(arrays, pairs):
            following = np.r_[arrays.raises(pairs[batch]).pairs, arrays.losses(pairs[batch])[1]]
            waiting = distinct(np.r_[waiting, unsolved(distinct(following))])
            _check_positions(positions + _USUAL_TARGETS * len(waiting))
    return stages[::-1]


def _with_additions(arrays: HandArrays, pairs: Ints, unsolved: Callable[[Ints], Ints]) -> Ints:
    new = pairs
    while len(new):
        reached = unsolved(distinct(arrays.additions(new)[1]))
        new = np.setdiff1d(reached, pairs, assume_unique=True)
        pairs = np.r_[pairs, new]
    return pairs
