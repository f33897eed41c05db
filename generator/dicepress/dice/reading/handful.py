"""Anything that can be rolled or drawn, and then read."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from dicepress.dice.counting.work import metered
from dicepress.dice.distribution import Distribution
from dicepress.dice.mixing.sources import Cases, deepening
from dicepress.dice.mixing.vague import ANYTHING, vagues_in
from dicepress.dice.reading.looks import Look, merged
from dicepress.dice.reading.roll import a_face

Found: TypeAlias = Sequence[tuple[Any, int]]
"""What each look sees, or else ANYTHING, with its weight."""
_MOST_KEPT = 500


class Sights(NamedTuple):
    """Each distinct case of a roll."""

    sure: Found
    vague: Found
    total: int


class Handful:
    _floats = False
    _is_endless = False

    def __init__(self) -> None:
        self._kept: dict[Any, Sights] = {}

    def _found(self, looks: tuple[Look, ...], depth: int) -> Found:
        raise NotImplementedError

    def _sights(self, looks: tuple[Look, ...], depth: int) -> Sights:
        key = (looks, depth) if self._is_endless else looks
        if (sights := self._kept.get(key)) is None:
            sure, vague = list(self._found(looks, depth)), []
            total = sum(weight for _, weight in sure)
            if self._is_endless:
                vague = [each for each in sure if _is_vague(each[0])]
                sure = [each for each in sure if not _is_vague(each[0])]
            for place in (place for place, look in enumerate(looks) if look.name == "sets"):
                sure = [((*v[:place], list(v[place]), *v[place + 1 :]), w) for v, w in sure]
            if len(self._kept) > _MOST_KEPT:
                self._kept.clear()
            sights = self._kept[key] = Sights(sure, vague, total)
        return sights


def _is_vague(values: Any) -> bool:
    return values is ANYTHING or any(map(vagues_in, values))


class Figures:
    """The distribution of each figure that a reading could ask of one roll."""

    def __init__(self, handful: Handful, of: str = "") -> None:
        self._handful, self._of = handful, of

    def _figure(self, name: str, *tests: tuple[str, Any]) -> Distribution:
        def at(depth: int) -> Cases:
            found = self._handful._found((Look(name, tests, self._of),), depth)
            return dict(merged((v if v is ANYTHING else v[0], w) for v, w in found))

        with metered():
            return Distribution._from(deepening(at), self._handful._floats)

    @property
    def total(self) -> Distribution:
        return self._figure("total")

    @property
    def size(self) -> Distribution:
        return self._figure("count")

    @property
    def highest(self) -> Distribution:
        return self._figure("highest")

    @property
    def lowest(self) -> Distribution:
        return self._figure("lowest")

    @property
    def largest_set(self) -> Distribution:
        return self._figure("largest_set")

    @property
    def longest_straight(self) -> Distribution:
        return self._figure("longest_straight")

    def count(self, face: Any) -> Distribution:
        return self._figure("count", ("eq", face))

    def count_at_least(self, face: Any) -> Distribution:
        return self._figure("count", ("ge", a_face(face)))

    def count_at_most(self, face: Any) -> Distribution:
        return self._figure("count", ("le", a_face(face)))
