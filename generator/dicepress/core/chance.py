"""Numbers that know they are chances, and so print as percentages."""

from fractions import Fraction
from typing import Any, TypeAlias

Number: TypeAlias = int | Fraction | float


class Chance:
    """A probability. So are sums, differences, products and powers of chances, and `1 - chance`."""

    __slots__ = ()

    def _result(self, operation: str, other: Any, *, stays: bool) -> Any:
        result = getattr(super(), operation)(other)
        if result is NotImplemented and isinstance(other, Chance):
            # A float cannot take a Fraction, and the Fraction would not know it has a chance.
            result = getattr(super(), operation)(float(other))  # type: ignore[arg-type]
        return chance(result) if stays and result is not NotImplemented else result

    def __add__(self, other: Any) -> Any:
        return self._result("__add__", other, stays=isinstance(other, Chance))

    def __radd__(self, other: Any) -> Any:
        return self._result("__radd__", other, stays=isinstance(other, Chance) or other == 0)

    def __sub__(self, other: Any) -> Any:
        return self._result("__sub__", other, stays=isinstance(other, Chance))

    def __rsub__(self, other: Any) -> Any:
        return self._result("__rsub__", other, stays=isinstance(other, Chance) or other == 1)

    def __mul__(self, other: Any) -> Any:
        return self._result("__mul__", other, stays=isinstance(other, Chance))

    def __pow__(self, other: Any, _: None = None) -> Any:
        return self._result("__pow__", other, stays=isinstance(other, int) and other >= 0)

    def __truediv__(self, other: Any) -> Any:
        """An average of chances is a chance. One chance over another is a ratio."""
        return self._result("__truediv__", other, stays=isinstance(other, int) and other > 0)

    def __abs__(self) -> Any:
        return chance(super().__abs__())  # type: ignore[misc]


class ExactChance(Chance, Fraction):
    """A chance counted in whole numbers."""

    __slots__ = ()


class FloatChance(Chance, float):
    """A chance counted in floating point."""

    __slots__ = ()


def chance(value: Number) -> ExactChance | FloatChance:
    """Mark a number as a probability."""
    return FloatChance(value) if isinstance(value, float) else ExactChance(value)
