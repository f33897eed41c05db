"""What the rolls of a pool offer. It depends on the pool alone, so one listing serves every question.

Dice of one size are counted as sorted hands. When only the fewest dice may be kept, each number
of dice is listed apart, and hands that differ only where that number cannot tell are merged.
Under "free" a higher total leaves a best-playing opponent fewer choices, so only each handful's
highest total is listed. A fixed style can do worse against a lower total, so then all are.
"""

import threading
from collections import Counter, OrderedDict
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from itertools import groupby
from math import comb, prod
from typing import NamedTuple

import numpy as np

from dicepress.core.errors import TooLargeError
from dicepress.games.stakes import kernels, rules
from dicepress.games.stakes.kernels import Floats, Ints, Tree
from dicepress.games.stakes.rules import Dice

_PART_STEPS = 3_000_000  # A part is listed in well under a second.
_TREE_NODES = 1 << 20
_STORE_BYTES = 250_000_000
_WORTH_MERGING = 100
_WORD = 62


class Keeping(Enum):
    """Which offers a side would consider."""

    FIRST = "the highest total of the fewest dice"
    FEWEST = "every total of the fewest dice"
    HIGHEST = "the highest total of any handful"
    ANY = "every total of any handful"


class Hands(NamedTuple):
    """The ways that dice of one size can fall. See `kernels.grow_tree`."""

    tops: Ints
    gaps: Ints
    ways: Floats


class Run(NamedTuple):
    """Some consecutive rolls, for keeping `count` dice; 0 means any number."""

    kept: int
    first: int
    last: int


class Part(NamedTuple):
    pool: Dice
    keeping: Keeping
    runs: tuple[Run, ...]
    steps: int


def hand_count(pool: Dice) -> int:
    return prod(comb(n + size - 1, n) for size, n in Counter(pool).items())


def offers_per_roll(pool: Dice, keeping: Keeping, kept: int) -> int:
    """Roughly how long one roll's list is."""
    if kept:
        return 3 + sum(len(handful) == kept for handful in rules.handfuls(pool))
    depth = 1 + len(pool) // 2 if keeping is Keeping.ANY else 1
    return sum(pool) // 3 + depth * len(rules.handfuls(pool))


@lru_cache(maxsize=128)
def _hands(size: int, count: int, keeping: Keeping) -> Hands:
    """Every sorted hand, made by giving each hand of one die fewer a new lowest die."""
    if not count:
        return Hands(np.zeros((1, 1), np.int16), np.ones((1, 1), np.int64), np.ones(1))
    fewer = _hands(size, count - 1, keeping)
    lowest = fewer.tops[:, -1] - fewer.tops[:, -2] if count > 1 else np.array([size])
    parent = np.repeat(np.arange(len(lowest)), lowest)
    new = np.arange(len(parent)) - np.repeat(np.cumsum(lowest) - lowest, lowest) + 1
    tops = np.column_stack([fewer.tops[parent], fewer.tops[parent, -1] + new]).astype(np.int16)
    faces = np.diff(tops, axis=1)
    gaps = np.ones(tops.shape, np.int64)
    if keeping in (Keeping.FEWEST, Keeping.ANY):
        gaps[:, :-1] = fewer.gaps[parent]
        gaps[:, 1:-1] |= gaps[:, :-2] << (faces[:, :-1] - new[:, None])
    if keeping is Keeping.FEWEST:  # A wider gap is no better than leaving out the lowest die.
        gaps[:, 1:] &= (1 << faces.astype(np.int64)) - 1
    ways = fewer.ways[parent] * count / (faces == new[:, None]).sum(axis=1)
    return Hands(tops, gaps, ways)


@lru_cache(maxsize=2048)
def _distinct(
    size: int, count: int, keeping: Keeping, least: int, most: int
) -> tuple[Ints, Floats]:
    """One hand for each that differs in its best `least` to `most` dice, and the ways to each."""
    tops, gaps, ways = _hands(size, count, keeping)
    if len(ways) < _WORTH_MERGING or (least <= 1 and most == count):
        return np.arange(len(ways), dtype=np.int32), ways
    keys = tops[:, max(least - 1, 0) : most + 1].T.astype(np.int64) << 32
    keys[-(most - least + 1) :] |= gaps[:, least : most + 1].T
    order = np.lexsort(keys)
    starts = np.flatnonzero(np.r_[True, np.diff(keys[:, order], axis=1).any(axis=0)])
    return order[starts].astype(np.int32), np.add.reduceat(ways[order], starts)


def _groups(pool: Dice, keeping: Keeping, kept: int) -> Iterator[tuple[Hands, Ints, Floats]]:
    for size, count in Counter(pool).items():
        least, most = (max(kept - len(pool) + count, 0), min(kept, count)) if kept else (0, count)
        yield _hands(size, count, keeping), *_distinct(size, count, keeping, least, most)


def parts(pool: Dice, keeping: Keeping, most: int) -> list[Part]:
    """The parts that matter to a side that can pay for at most so many dice."""
    return [part for part in _parts(pool, keeping) if part.runs[0].kept <= most] if pool else []


@lru_cache(maxsize=2048)
def _parts(pool: Dice, keeping: Keeping) -> tuple[Part, ...]:
    """The pool's rolls, cut into even amounts of work in a way that depends on nothing else."""
    if keeping is Keeping.ANY and sum((s - 1) * (n // 2) for s, n in Counter(pool).items()) > _WORD:
        raise TooLargeError(
            "These pools are too large for best play against another style when extra_dice is free.",
            fix="Use fewer or smaller dice, or give the sides an allowance of setbacks.",
        )
    found: list[Part] = []
    runs: list[Run] = []
    steps = 0
    for kept in range(1, len(pool) + 1) if keeping in (Keeping.FIRST, Keeping.FEWEST) else [0]:
        rolls = prod(len(ways) for _, _, ways in _groups(pool, keeping, kept))
        each = offers_per_roll(pool, keeping, kept)
        stride = max(_PART_STEPS // each, 1)
        for first in range(0, rolls, stride):
            last = min(first + stride, rolls)
            if runs and steps + (last - first) * each > _PART_STEPS:
                found.append(Part(pool, keeping, tuple(runs), steps))
                runs, steps = [], 0
            runs.append(Run(kept, first, last))
            steps += (last - first) * each
    return (*found, Part(pool, keeping, tuple(runs), steps))


@lru_cache(maxsize=2048)
def _handfuls_by_count(pool: Dice) -> dict[int, tuple[int, Ints]]:
    """For each number of dice: the index of its first handful, and each one's dice by size."""
    handfuls = rules.handfuls(pool)
    table = np.array([[each.count(size) for size in Counter(pool)] for each in handfuls], np.uint16)
    found, first = {}, 0
    for count, alike in groupby(handfuls, len):
        last = first + len(list(alike))
        found[count], first = (first, table[first:last]), last
    return {**found, 0: (1, table[1:])}


def _list_run(pool: Dice, keeping: Keeping, run: Run) -> Iterator[Tree]:
    groups = list(_groups(pool, keeping, run.kept))
    bounds = np.cumsum([0, *(len(rows) for _, rows, _ in groups)])
    shape = bounds[-1], max(hands.tops.shape[1] for hands, _, _ in groups)
    tops, gaps = np.zeros(shape, np.int16), np.zeros(shape, np.int64)
    for first, (hands, rows, _) in zip(bounds, groups, strict=False):
        block = np.s_[first : first + len(rows), : hands.tops.shape[1]]
        tops[block], gaps[block] = hands.tops[rows], hands.gaps[rows]
    ways = np.concatenate([ways for _, _, ways in groups])
    first_handful, handfuls = _handfuls_by_count(pool)[run.kept]
    roots = sum(pool) + 1
    longest = roots * (len(handfuls) + 1)
    nodes = np.empty(
        (min(longest * (run.last - run.first), _TREE_NODES) + 2 * longest, 4), np.uint32
    )
    weights = np.empty(len(nodes))
    scratch = np.empty((roots + 2, max(len(handfuls) + 1, len(groups))), np.uint32)
    roll = run.first
    while roll < run.last:
        roll, used = kernels.grow_tree(
            *(bounds, tops, gaps, ways, handfuls, first_handful, roll, run.last),
            *(run.kept > 0, keeping is Keeping.FIRST, nodes, weights, scratch),
        )
        size = used - roots
        depths, kept, totals = (np.empty(size, np.uint16) for _ in range(3))
        tree = depths, kept, totals, np.empty(size)
        kernels.flatten_tree(nodes, weights, roots, tree, np.empty(longest + 2, np.uint32))
        yield tree


class _Store:
    """The most recently used trees, within a bound on their memory."""

    def __init__(self) -> None:
        self._trees: OrderedDict[Part, Tree] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def tree(self, part: Part) -> Tree:
        with self._lock:
            if part in self._trees:
                self._trees.move_to_end(part)
                return self._trees[part]
        pieces = [tree for run in part.runs for tree in _list_run(part.pool, part.keeping, run)]
        depths, kept, totals, rolls = map(np.concatenate, zip(*pieces, strict=True))
        tree = depths, kept, totals, rolls
        with self._lock:
            if self._trees.setdefault(part, tree) is tree:
                self._bytes += sum(array.nbytes for array in tree)
            while self._bytes > _STORE_BYTES:
                self._bytes -= sum(array.nbytes for array in self._trees.popitem(last=False)[1])
        return tree


tree = _Store().tree
