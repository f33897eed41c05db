"""What a roll can give, and how often."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from dicepress.core.chance import Number, chance


@dataclass(frozen=True)
class Distribution:
    _chances: tuple[tuple[Any, Any], ...]
    _name: str = ""

    @classmethod
    def from_chances(cls, chances: Mapping[Any, Number], name: str = "") -> "Distribution":
        return cls(tuple(sorted((o, p) for o, p in chances.items() if p)), name)

    def __fingerprint__(self) -> object:
        return self._chances, self._name

    def __str__(self) -> str:
        return self._name or f"{self.lowest} to {self.highest}"

    def between(self, low: Number, high: Number) -> Any:
        return chance(sum(p * (low <= o <= high) for o, p in self._chances))

    def exactly(self, n: Number) -> Any:
        return self.between(n, n)

    def at_least(self, n: Number) -> Any:
        return self.between(n, math.inf)

    def at_most(self, n: Number) -> Any:
        return self.between(-math.inf, n)

    def beats(self, n: Number) -> Any:
        return self.at_least(n) - self.exactly(n)

    @property
    def mean(self) -> Any:
        return sum(o * p for o, p in self._chances)

    @property
    def sd(self) -> float:
        mean = self.mean
        return math.sqrt(sum((o - mean) ** 2 * p for o, p in self._chances))

    @property
    def median(self) -> Any:
        return self.percentile(50)

    @property
    def lowest(self) -> Any:
        return self._chances[0][0]

    @property
    def highest(self) -> Any:
        return self._chances[-1][0]

    def percentile(self, p: Number) -> Any:
        return next(
            (o for o, _ in self._chances if self.at_most(o) >= Fraction(p) / 100), self.highest
        )

    def items(self) -> list[tuple[Any, Any]]:
        return [(o, chance(p)) for o, p in self._chances]

    def rows(self) -> list[tuple[str, Any, Any]]:
        return [(str(o), o, p) for o, p in self.items()]
