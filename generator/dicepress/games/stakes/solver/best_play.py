"""The fast solver of Raising stakes.

State: the mover's hand m, the other hand o, and the target x to beat. Values are the mover's.

    rolled(m, o, x) = mean over rolls of max(losing(m, o), best offer above x)
    offer(kept, t)  = max over payments of 1 - turn(o', m', what must be beaten at stakes t)
    value(m, o, x)  = max over additions of rolled(m with those dice added, o, x)
    turn(m, o, x)   = max(value(m, o, x), the worth of giving in)
    losing(m, o)    = value(m with less health, o, ante), pools refilled; 0 at 0 health

A fixed style takes its one choice in place of each max. An opening is `value` at the ante, so one
exchange alone is solved for all antes at once.

It ends: keeping n dice gives away at most n - 1, and a lost exchange costs health. So pairs of
hands fall into stages, solved from the last back. Every roll is counted, in float64. Each pair's
sums run in one fixed order, so neither threads nor earlier questions change an answer.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np

from dicepress.core import progress
from dicepress.core.workers import in_threads
from dicepress.games.stakes import rules, styles
from dicepress.games.stakes.rules import Dice, Hand, Rules
from dicepress.games.stakes.solver import kernels, offers, reachable
from dicepress.games.stakes.solver.kernels import BARRED, Floats, Ints
from dicepress.games.stakes.solver.offers import Keeping, Part
from dicepress.games.stakes.solver.reachable import Group
from dicepress.games.stakes.solver.rule_arrays import HandArrays, unpair
from dicepress.solver.advice import TIE

_LANES = 32  # Pairs weighed in one pass over a pool's offers.
_TASK_LANES = 256
_MOST_GAINS = 4_000_000
_WORTH_THREADS = 5_000_000
_KEPT_POSITIONS = 6_000_000
_TABLE_OVERHEAD = 100_000
_NOISE = 1e-14
_NO_CHOICES = np.empty((0, 0, 0), np.int32)


class Prices(NamedTuple):
    """What pricing some pairs' offers needs. See `kernels.price_offers`."""

    bounds: Ints
    raises: Ints
    losing: Floats

    def part(self, first: int, last: int) -> "Prices":
        return Prices(self.bounds[first : last + 1], self.raises, self.losing[first:last])


@lru_cache(maxsize=4096)
def spans(pool: Dice) -> Ints:
    """The lowest and highest total of each handful."""
    return np.array([(len(kept), sum(kept)) for kept in rules.handfuls(pool)], np.uint32)


def floor(keeping: Keeping) -> float:
    """The gain that a side settles for: best play may decline, and the others must raise."""
    return BARRED / 2 if keeping is Keeping.FIRST else 0.0


class Solution:
    """Solved pairs of hands, a row each. It grows as questions reach new ones."""

    def __init__(self, game: Rules) -> None:
        self.rules = game
        self.arrays = HandArrays(game)
        self.size = 0
        self.pairs: Ints = np.empty(0, np.int64)
        self.extents: Ints = np.empty((0, 2), np.int64)
        self.give_in: Floats = np.empty(0)
        self.rolled: Floats = np.empty(0)
        self.values: Floats = np.empty(0)
        self.choices: Ints = np.empty(0, np.int32)
        self._order = self._sorted = self.pairs

    def rows(self, pairs: Ints) -> Ints:
        return self._order[np.searchsorted(self._sorted, pairs)]

    def places(self, rows: Ints, targets: Ints | int) -> Ints:
        places: Ints = self.extents[rows, 0] + np.minimum(targets, self.extents[rows, 1])
        return places

    def holds(self, mover: Hand, other: Hand) -> bool:
        return not len(self._unsolved(self.arrays.pair(mover, other)))

    def values_of(self, mover: Hand, other: Hand, *, adding: bool = True) -> Floats:
        """The value of rolling against each target. The last holds for all higher targets."""
        pair = self.arrays.pair(mover, other)
        self.solve(pair)
        start, reach = self.extents[self.rows(pair)[0]]
        return (self.values if adding else self.rolled)[start : start + reach + 1]

    def solve(self, roots: Ints) -> None:
        stages = reachable.reachable_pairs(self.arrays, roots, self._unsolved)
        if not stages:
            return
        row = len(self.pairs)
        self._make_room(np.concatenate([group.pairs for stage in stages for group in stage]))
        for done, stage in enumerate(stages):
            progress.report(f"Solving Raising stakes (stage {done + 1} of {len(stages)})")
            pairs = np.concatenate([group.pairs for group in stage])
            for batch in reachable.batches(self.arrays, pairs):
                self._roll(row + batch.start, pairs[batch], _cut(stage, batch))
            self._add(row, pairs)
            row += len(pairs)

    def prices(self, pairs: Ints) -> tuple[Prices, Ints]:
        """Also the details of each raise, as `HandArrays.raises` gives them."""
        bounds, following, details = self.arrays.raises(pairs)
        raises = np.empty((len(following), 2), np.uint32)
        raises[:, 0], raises[:, 1] = details[:, 0], self.rows(following)
        alive, openings = self.arrays.losses(pairs)
        losing = np.zeros(len(pairs))
        losing[alive] = self.values[self.places(self.rows(openings), self.rules.ante)]
        return Prices(bounds, raises, losing), details

    def gains(
        self, pool: Dice, keeping: Keeping, prices: Prices, chosen: Ints = _NO_CHOICES
    ) -> Floats:
        gains = np.full((len(spans(pool)), sum(pool) + 1, len(prices.losing)), BARRED)
        solved = self.values, self.give_in, self.extents
        tie = TIE if len(chosen) else 0.0
        shift = -rules.to_beat(self.rules, 0)
        kernels.price_offers(*prices, spans(pool), *solved, shift, tie, gains, chosen)
        if keeping is Keeping.FIRST:  # A fixed style that cannot pay for its choice loses.
            gains[1:][gains[1:] == BARRED] = 0
        return gains

    def _unsolved(self, pairs: Ints) -> Ints:
        if not len(self._sorted):
            return pairs
        nearest = self._sorted.take(np.searchsorted(self._sorted, pairs), mode="clip")
        return pairs[np.flatnonzero(nearest != pairs)]

    def _make_room(self, pairs: Ints) -> None:
        movers, _ = unpair(pairs)
        reach = self.arrays.each(movers, rules.reach)
        ends = self.size + np.cumsum(reach + 1)
        if ends[-1] > len(self.values):
            spare = int(ends[-1]) + min(self.size, _KEPT_POSITIONS)
            self.rolled = _grown(self.rolled, self.size, spare)
            self.values = _grown(self.values, self.size, spare)
            self.choices = _grown(self.choices, self.size, spare)
        self.size = int(ends[-1])
        self.extents = np.r_[self.extents, np.column_stack([ends - reach - 1, reach])]
        self.give_in = np.r_[self.give_in, self.arrays.each(movers, styles.worth_of_giving_in)]
        self.pairs = np.r_[self.pairs, pairs]
        added = len(self._order) + np.argsort(pairs)
        at = np.searchsorted(self._sorted, self.pairs[added])
        self._order = np.insert(self._order, at, added)
        self._sorted = np.insert(self._sorted, at, self.pairs[added])

    def _roll(self, row: int, pairs: Ints, groups: list[tuple[Group, int, int]]) -> None:
        prices, _ = self.prices(pairs)
        tasks = [
            (part, first, min(first + _TASK_LANES, stop))
            for group, start, stop in groups
            for part in group.parts
            for first in range(start, stop, _TASK_LANES)
        ]
        shares = np.zeros((len(pairs), self.extents[row : row + len(pairs), 1].max() + 1))

        def weigh(task: tuple[Part, int, int]) -> Floats:
            return self._weigh(task[0], prices.part(*task[1:]))

        steps = sum(part.steps * (last - first + _LANES) for part, first, last in tasks)
        results = in_threads(weigh, tasks) if steps > _WORTH_THREADS else map(weigh, tasks)
        for (_, first, last), sums in zip(tasks, results, strict=True):
            shares[first:last, : len(sums)] += sums.T
        for group, start, stop in groups:
            shares[start:stop] /= float(prod(group.pool))
        self._record(row, shares + prices.losing[:, None], prices.losing)

    def _weigh(self, part: Part, prices: Prices) -> Floats:
        tree = offers.tree(part)
        depth = int(tree[0].max(initial=0)) + 1
        columns = []
        lanes = max(min(_LANES, _MOST_GAINS // (len(spans(part.pool)) * sum(part.pool))), 1)
        for first in range(0, len(prices.losing), lanes):
            gains = self.gains(part.pool, part.keeping, prices.part(first, first + lanes))
            columns.append(np.zeros(gains.shape[1:]))
            best = np.full((depth, gains.shape[2]), floor(part.keeping))
            kernels.weigh_offers(tree, gains, best, columns[-1])
        return np.hstack(columns)

    def _record(self, row: int, values: Floats, losing: Floats) -> None:
        # Rounding must not turn one side's certainty into the other's slim chance.
        values[values > 1 - _NOISE] = 1
        values[values < _NOISE * losing[:, None]] = 0
        start, reach = self.extents[row : row + len(values)].T
        within = np.arange(values.shape[1]) <= reach[:, None]
        self.rolled[start[0] : start[-1] + reach[-1] + 1] = values[within]

    def _add(self, row: int, pairs: Ints) -> None:
        bounds, added = self.arrays.additions(pairs)
        additions = self.rows(added)
        kernels.choose_additions(
            row, bounds, additions, self.extents, self.rolled, TIE, self.values, self.choices
        )


def _grown(array: Ints, used: int, size: int) -> Ints:
    larger = np.empty(size, array.dtype)
    larger[:used] = array[:used]
    return larger


def _cut(stage: list[Group], batch: slice) -> list[tuple[Group, int, int]]:
    """The groups that a batch of the stage's pairs touches, and where each lies in the batch."""
    found, start = [], -batch.start
    for group in stage:
        first, last = max(start, 0), min(start + len(group.pairs), batch.stop - batch.start)
        if first < last:
            found.append((group, first, last))
        start += len(group.pairs)
    return found


_tables: dict[Rules, Solution] = {}
_lock = threading.Lock()


@contextmanager
def shared_solution(game: Rules, mover: Hand, other: Hand) -> Iterator[Solution]:
    """The positions already solved under these rules. One left half solved is never used again.

    A table past the bound stays only for as long as it already holds what is asked.
    """
    with _lock:
        solved = _tables.pop(game, None) or Solution(game)
        if solved.size > _KEPT_POSITIONS and not solved.holds(mover, other):
            solved = Solution(game)
        while sum(kept.size + _TABLE_OVERHEAD for kept in _tables.values()) > _KEPT_POSITIONS:
            del _tables[next(iter(_tables))]
    yield solved
    with _lock:
        _tables[game] = solved


def forget() -> None:
    """Drop all that this process has solved, so that the next solve starts from nothing."""
    _tables.clear()
    offers.forget()
