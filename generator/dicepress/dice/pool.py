"""A handful of plain dice."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from dicepress.core.errors import DicepressError
from dicepress.dice.distribution import Distribution


@dataclass(frozen=True, order=True, init=False)
class Pool:
    sizes: tuple[int, ...]

    def __init__(self, sizes: Iterable[int] = ()) -> None:
        object.__setattr__(self, "sizes", tuple(sorted(sizes)))

    @classmethod
    def parse(cls, text: "str | Pool") -> "Pool":
        if isinstance(text, Pool):
            return text
        sizes: list[int] = []
        bare = "".join(str(text).lower().split())
        for term in bare.split("+") if bare else ():
            if not (match := re.fullmatch(r"([0-9]{0,3})d([1-9][0-9]{0,3})", term)):
                raise DicepressError(
                    f"'{text}' is not a pool of plain dice.", fix="Write one like 4d6+d8."
                )
            sizes += [int(match[2])] * int(match[1] or 1)
        return cls(sizes)

    def __add__(self, other: "Pool") -> "Pool":
        return Pool(self.sizes + other.sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def __str__(self) -> str:
        return "+".join(f"{n if n > 1 else ''}d{s}" for s, n in Counter(self.sizes).items())

    def total(self) -> Distribution:
        return self.best(len(self))

    def best(self, keep: int) -> Distribution:
        hands: Counter[tuple[int, ...]] = Counter({(): 1})
        for size in self.sizes:
            grown: Counter[tuple[int, ...]] = Counter()
            for hand, ways in hands.items():
                for face in range(1, size + 1):
                    kept = tuple(sorted((*hand, face), reverse=True)[:keep])
                    grown[(sum(kept),) if keep >= len(self) else kept] += ways
            hands = grown
        totals: Counter[int] = Counter()
        for hand, ways in hands.items():
            totals[sum(hand)] += ways
        whole = totals.total()
        return Distribution.from_chances(
            {total: Fraction(ways, whole) for total, ways in totals.items()}, str(self)
        )
