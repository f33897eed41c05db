"""Which item of one list is which of another: chapters, sections, passages, sentences or cells.

A `Pairing` is built up in steps, from the surest sign to the weakest. Each step sees only what
the earlier ones left unpaired, and takes time about in step with the lists' length.
"""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Generic, Self, TypeVar

_T = TypeVar("_T")
# How many places each way to look for an item that is merely alike.
_NEAR = 20
_LONG = 200


class Pairing(Generic[_T]):
    def __init__(self, old: Sequence[_T], new: Sequence[_T]) -> None:
        self.old, self.new = old, new
        self.pairs: dict[int, int] = {}
        """From a place in `old` to one in `new`."""

    def by_unique(self, key: Callable[[_T], Hashable]) -> Self:
        """Pair, wherever they stand, items whose key is theirs alone. None is no key."""
        for was, now in self._sharing(key):
            if len(was) == len(now) == 1:
                self.pairs[was[0]] = now[0]
        return self

    def in_any_order(self, key: Callable[[_T], Hashable]) -> Self:
        for was, now in self._sharing(key):
            self.pairs.update(zip(was, now, strict=False))
        return self

    def in_place(self, key: Callable[[_T], Hashable]) -> Self:
        """Pair items with the same key that stand between the same paired neighbours."""
        for was, now in self._gaps():
            if len(was) > _LONG:
                # difflib is slow on a long run, so cut it at the keys that occur once.
                run = Pairing([self.old[i] for i in was], [self.new[j] for j in now]).by_unique(key)
                self.pairs.update((was[i], now[run.pairs[i]]) for i in run.unmoved())
        for was, now in self._gaps():
            keys = [key(self.old[i]) for i in was], [key(self.new[j]) for j in now]
            for i, j, size in SequenceMatcher(None, *keys).get_matching_blocks():
                keyed = (n for n in range(size) if keys[0][i + n] is not None)
                self.pairs.update((was[i + n], now[j + n]) for n in keyed)
        return self

    def by_likeness(self, likeness: Callable[[_T, _T], float], least: float) -> Self:
        """Between the same paired neighbours, the most alike first."""
        for was, now in self._gaps():
            scored = []
            for at, i in enumerate(was):
                middle = at * len(now) // len(was)
                for to in range(max(middle - _NEAR, 0), min(middle + _NEAR, len(now))):
                    if (score := likeness(self.old[i], self.new[now[to]])) >= least:
                        scored.append((-score, abs(at - to), i, now[to]))
            taken = set()
            for _, _, i, j in sorted(scored):
                if i not in self.pairs and j not in taken:
                    self.pairs[i] = j
                    taken.add(j)
        return self

    def unmoved(self) -> list[int]:
        """The most places of `old` whose partners are in the same order. The others moved."""
        ends: list[int] = []
        last: list[int] = []
        previous: dict[int, int] = {}
        for i, j in sorted(self.pairs.items()):
            length = bisect_left(ends, j)
            previous[i] = last[length - 1] if length else -1
            ends[length : length + 1], last[length : length + 1] = [j], [i]
        kept, at = [], last[-1] if last else -1
        while at >= 0:
            kept.append(at)
            at = previous[at]
        return kept[::-1]

    def places(self) -> Iterator[tuple[int | None, int | None]]:
        """Every item, in the new order. One that is gone follows the item that it followed."""
        unmoved, after = set(self.unmoved()), -1
        gone: dict[int, list[int]] = {}
        for i in range(len(self.old)):
            if i in unmoved:
                after = self.pairs[i]
            elif i not in self.pairs:
                gone.setdefault(after, []).append(i)
        partners = {j: i for i, j in self.pairs.items()}
        for j in range(-1, len(self.new)):
            if j >= 0:
                yield partners.get(j), j
            yield from ((i, None) for i in gone.get(j, ()))

    def __iter__(self) -> Iterator[tuple[_T | None, _T | None]]:
        for i, j in self.places():
            yield None if i is None else self.old[i], None if j is None else self.new[j]

    def _sharing(self, key: Callable[[_T], Hashable]) -> Iterable[tuple[list[int], list[int]]]:
        found: dict[Hashable, tuple[list[int], list[int]]] = {}
        sides = (self.old, set(self.pairs)), (self.new, set(self.pairs.values()))
        for side, (items, paired) in enumerate(sides):
            for at, item in enumerate(items):
                if at not in paired and (name := key(item)) is not None:
                    found.setdefault(name, ([], []))[side].append(at)
        return found.values()

    def _gaps(self) -> Iterator[tuple[list[int], list[int]]]:
        if len(self.pairs) == min(len(self.old), len(self.new)):
            return
        taken = set(self.pairs.values())
        fixed = [(i, self.pairs[i]) for i in self.unmoved()]
        for (i, j), (k, m) in pairwise([(-1, -1), *fixed, (len(self.old), len(self.new))]):
            was = [at for at in range(i + 1, k) if at not in self.pairs]
            now = [at for at in range(j + 1, m) if at not in taken]
            if was and now:
                yield was, now


def overlap(one: Mapping[str, int], other: Mapping[str, int]) -> float:
    """The share of two counts of words that is common to both."""
    size = sum(one.values()) + sum(other.values())
    shared = sum(min(one[word], other[word]) for word in one.keys() & other.keys())
    return 2 * shared / size if size else 1.0
