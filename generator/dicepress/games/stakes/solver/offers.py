"""What the rolls of a pool offer. That depends on the pool alone, so all questions share it.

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
from math import prod
from typing import NamedTuple

import numpy as np

from dicepress.core.errors import TooLargeError
from dicepress.games.stakes import rules
from dicepress.games.stakes.rules import Dice
from dicepress.games.stakes.solver import kernels
from dicepress.games.stakes.solver.kernels import Floats, Ints, Tree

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
    ways = fewer.ways[parent] * count / (faces == new[:, None]).sum(axis=1)
    if keeping in (Keeping.FIRST, Keeping.HIGHEST):
        return Hands(tops, np.broadcast_to(np.uint8(1), tops.shape), ways)
    word = np.int64 if keeping is Keeping.ANY else np.min_scalar_type((1 << size) - 1)
    gaps: Ints = np.ones(tops.shape, word)
    for n in range(1, count):
        face = faces[:, n - 1].astype(np.int64)
        found = fewer.gaps[parent, n] | fewer.gaps[parent, n - 1] << (face - new)
        # Past the nth face, a gap is no better than keeping one die fewer.
        gaps[:, n] = found if keeping is Keeping.ANY else found & (1 << face) - 1
    return Hands(tops, gaps, ways)


@lru_cache(maxsize=2048)
def _distinct(
    size: int, count: int, keeping: Keeping, least: int, most: int
) -> tuple[Ints, Floats]:
    """One hand for each that differs in its best `least` to `most` dice, and the ways to each."""
    tops, gaps, ways = _hands(size, count, keeping)
    if len(ways) < _WORTH_MERGING or (least <= 1 and most == count):
        return np.arange(len(ways), dtype=np.int32), ways
    keys, bits = [tops[:, most].astype(np.int64)], (size * count).bit_length()
    width = size + size.bit_length()
    for n in range(max(least, 1), most + 1):
        if bits + width > _WORD:
            keys, bits = [*keys, np.zeros(len(ways), np.int64)], 0
        face = (tops[:, n] - tops[:, n - 1]).astype(np.int64)
        keys[-1], bits = keys[-1] << width | face << size | gaps[:, n], bits + width
    order = np.lexsort(keys[::-1])
    starts = np.flatnonzero(np.r_[True, np.diff([key[order] for key in keys]).any(axis=0)])
    return order[starts].astype(np.int32), np.add.reduceat(ways[order], starts)


def _groups(pool: Dice, keeping: Keeping, kept: int) -> Iterator[tuple[Hands, Ints, Floats]]:
    for size, count in Counter(pool).items():
        least, most = (max(kept - len(pool) + count, 0), min(kept, count)) if kept else (0, count)
        yield _hands(size, count, keeping), *_distinct(size, count, keeping, least, most)


@lru_cache(maxsize=16384)
def _sizes(pool: Dice, keeping: Keeping, kept: int) -> tuple[int, int]:
    """How many rolls there are to list, and roughly how long the list of each is."""
    rolls = prod(len(ways) for _, _, ways in _groups(pool, keeping, kept))
    handfuls = len(_handfuls_by_count(pool)[kept][1])
    if kept:
        return rolls, 3 + handfuls
    return rolls, sum(pool) // 3 + handfuls * (1 + len(pool) // 2 if keeping is Keeping.ANY else 1)


def _counts(pool: Dice, keeping: Keeping) -> range:
    apart = keeping in (Keeping.FIRST, Keeping.FEWEST)
    return range(1, len(pool) + 1) if apart or not pool else range(1)


def steps(pool: Dice, keeping: Keeping, most: int) -> Iterator[int]:
    """The work of listing each number of dice up to `most`, found without listing any."""
    return (prod(_sizes(pool, keeping, kept)) for kept in _counts(pool, keeping) if kept <= most)


@lru_cache(maxsize=4096)
def parts(pool: Dice, keeping: Keeping, most: int) -> tuple[Part, ...]:
    """The rolls in even amounts of work, as far as needed to keep `most` dice.

    The cuts do not depend on `most`, so all sides share the same parts.
    """
    if keeping is Keeping.ANY and sum((s - 1) * (n // 2) for s, n in Counter(pool).items()) > _WORD:
        raise TooLargeError(
            "With free extra dice, these pools are too large for best play against another style.",
            fix="Use fewer or smaller dice, or give the sides an allowance of setbacks.",
        )
    found: list[Part] = []
    for kept in _counts(pool, keeping):
        rolls, each = _sizes(pool, keeping, kept)
        stride = max(_PART_STEPS // each, 1)
        for first in range(0, rolls, stride):
            run = Run(kept, first, min(first + stride, rolls))
            work = (run.last - first) * each
            if found and found[-1].steps + work <= _PART_STEPS:
                last = found.pop()
                found.append(Part(pool, keeping, (*last.runs, run), last.steps + work))
            elif kept > most:
                return tuple(found)
            else:
                found.append(Part(pool, keeping, (run,), work))
    return tuple(found)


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
    capacity = min(longest * (run.last - run.first), _TREE_NODES) + 2 * longest
    nodes = np.empty((capacity, 4), np.uint32)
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


_store = _Store()


def tree(part: Part) -> Tree:
    return _store.tree(part)


def forget() -> None:
    """Drop all that has been listed."""
    global _store
    _store = _Store()
    for listing in (_hands, _distinct, _sizes, parts):
        listing.cache_clear()
