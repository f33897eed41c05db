"""A handful of plain dice."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from dicepress.core.errors import DicepressError
from dicepress.dice import small_pools
from dicepress.dice.distribution import Distribution
from dicepress.dice.limits import DICE, FORMULA, SIDES
from dicepress.dice.nodes import Dice, Modifiers, Pick, PooledDice
from dicepress.dice.source import plain

_TERM = re.compile(r" *([0-9]{0,20}) *d *([0-9]{1,20}|%) *")
_FIX = "Write a pool like 4d6+d8, with no bonus and no modifiers."


@dataclass(frozen=True, order=True, init=False)
class Pool:
    """Plain dice, by their numbers of sides."""

    sizes: tuple[int, ...]

    def __init__(self, sizes: Iterable[int] = ()) -> None:
        given = list(sizes) if isinstance(sizes, Iterable) else [None]
        if not all(type(size) is int and size > 0 for size in given):
            raise DicepressError(f"{repr(sizes)[:60]} is not a list of die sizes.", fix=_FIX)
        DICE.check(len(given), "This pool", "Use fewer dice.")
        SIDES.check(max(given, default=0) or 0, "A die of this pool", "Use a smaller die.")
        object.__setattr__(self, "sizes", tuple(sorted(size for size in given if size)))

    @classmethod
    def parse(cls, text: "str | Pool") -> "Pool":
        """A pool from text such as '4d6+d8'. No text is no dice."""
        if isinstance(text, Pool):
            return text
        if not isinstance(text, str):
            raise DicepressError(f"{repr(text)[:60]} is not a pool of plain dice.", fix=_FIX)
        return _parsed(text, DICE.value, SIDES.value)

    def __add__(self, other: "Pool") -> "Pool":
        return Pool(self.sizes + Pool.parse(other).sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def __str__(self) -> str:
        return _written(self.sizes)

    def total(self) -> Distribution:
        return self.best(len(self))

    def best(self, keep: int) -> Distribution:
        """The total of the best `keep` dice, or of them all if there are fewer."""
        if type(keep) is not int or keep < 0:
            raise DicepressError(
                f"Cannot keep {repr(keep)[:60]} dice.",
                fix="Keep a whole number of them, such as 2.",
            )
        name = _written(self.sizes) or "0"
        if keep < len(self.sizes):
            name = f"{{{name}}}kh{keep}" if "+" in name else f"{name}kh{keep}"
        sizes, keep = self.sizes, min(keep, len(self.sizes))
        if small_pools.is_small(sizes, keep):
            return Distribution(small_pools.best(sizes, keep), name)
        terms = tuple(Dice(n, range(1, s + 1), f"d{s}") for s, n in Counter(sizes).items())
        modifiers = Modifiers(picks=(Pick(keep=True, highest=True, count=keep),))
        return Distribution._of(PooledDice(terms, modifiers) if terms else 0, name)


@lru_cache(maxsize=4096)
def _parsed(text: str, *limits: int) -> Pool:
    FORMULA.check(len(text), "This pool", "Write repeated dice with a count, as in 10d6.")
    sizes: list[int] = []
    bare = plain(text).strip()
    for term in bare.split("+") if bare else ():
        match = _TERM.fullmatch(term)
        if not match or not (sides := 100 if match[2] == "%" else int(match[2])):
            raise DicepressError(f"'{text[:60]}' is not a pool of plain dice.", fix=_FIX)
        count = int(match[1] or 1)
        DICE.check(len(sizes) + count, "This pool", "Use fewer dice.")
        sizes += [sides] * count
    return Pool(sizes)


@lru_cache(maxsize=4096)
def _written(sizes: tuple[int, ...]) -> str:
    counts = ((sizes.count(size), size) for size in dict.fromkeys(sizes))
    return "+".join(f"{count}d{size}" if count > 1 else f"d{size}" for count, size in counts)
