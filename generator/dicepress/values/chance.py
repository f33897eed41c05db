"""Numbers that know they are chances, and so print as percentages."""

from fractions import Fraction
from typing import Any, TypeAlias

from dicepress.values.decimals import ExactDecimal

Number: TypeAlias = int | Fraction | float


def _plain_result(number: Any, operation: str, other: Any) -> Any:
    if isinstance(number, float):
        # A float cannot take a Fraction, and the Fraction would not know it has a chance.
        other = float(other) if isinstance(other, Fraction) else other
        return getattr(float, operation)(number, other)
    kind = ExactDecimal if isinstance(other, ExactDecimal) else Fraction
    return getattr(kind, operation)(number, other)


def _is_whole(value: Any, *among: int) -> bool:
    return isinstance(value, int | Fraction | float) and value in among


class Chance:
    """A probability. So are sums, differences, products and powers of chances, and `1 - chance`."""

    __slots__ = ()

    def _result(self, operation: str, other: Any, *, stays: bool) -> Any:
        result = _plain_result(self, operation, other)
        return chance(result) if stays and result is not NotImplemented else result

    def __add__(self, other: Any) -> Any:
        return self._result(
            "__add__", other, stays=isinstance(other, Chance) or _is_whole(other, 0)
        )

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        stays = isinstance(other, Chance) or _is_whole(other, 0, 1)
        return self._result("__sub__", other, stays=stays)

    def __rsub__(self, other: Any) -> Any:
        stays = isinstance(other, Chance) or _is_whole(other, 0, 1)
        return self._result("__rsub__", other, stays=stays)

    def __mul__(self, other: Any) -> Any:
        result = self._result("__mul__", other, stays=isinstance(other, Chance))
        if type(other) is int:
            return _FloatMultiple(result) if isinstance(result, float) else _ExactMultiple(result)
        return result

    __rmul__ = __mul__

    def __pow__(self, other: Any, _: None = None) -> Any:
        return self._result("__pow__", other, stays=isinstance(other, int) and other >= 0)

    def __truediv__(self, other: Any) -> Any:
        """An average of chances is a chance. One chance over another is a ratio."""
        return self._result("__truediv__", other, stays=isinstance(other, int) and other > 0)

    def __neg__(self) -> Any:
        return 0 - self

    def __abs__(self) -> Any:
        return chance(super().__abs__())  # type: ignore[misc]


class ExactChance(Chance, Fraction):
    """A chance counted in whole numbers."""

    __slots__ = ()


class FloatChance(Chance, float):
    """A chance counted in floating point."""

    __slots__ = ()


class _Multiple:
    """`3 * chance` is an average count, but `1 - 2 * chance` can only be a chance again."""

    __slots__ = ()

    def __rsub__(self, other: Any) -> Any:
        result = _plain_result(self, "__rsub__", other)
        return chance(result) if _is_whole(other, 1) and 0 <= result <= 1 else result


class _ExactMultiple(_Multiple, Fraction):
    __slots__ = ()


class _FloatMultiple(_Multiple, float):
    __slots__ = ()


def chance(value: Number) -> ExactChance | FloatChance:
    """Mark a number as a probability."""
    return FloatChance(value) if isinstance(value, float) else ExactChance(value)
