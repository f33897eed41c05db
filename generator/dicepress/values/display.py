"""Numbers as readers see them. This is the one place that rounds."""

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

from dicepress.core.errors import DicepressError
from dicepress.values.chance import Chance, Number
from dicepress.values.decimals import ExactDecimal
from dicepress.values.language import language

# Floating-point sums of certain events land this near to 1.
_FLOAT_NOISE = 1e-13
_MOST_DIGITS = 30
_SHORT_DECIMAL = 4


def _by_value(operation: Callable[..., Any], *, reflected: bool = False) -> Callable[..., Any]:
    def method(self: "Shown", *others: Any) -> Any:
        if any(isinstance(each, str) and not isinstance(each, Shown) for each in others):
            # Beside words it is text: percent ~ " of the time".
            name = f"__{'r' * reflected}{operation.__name__}__"
            return getattr(str, name, lambda *_: NotImplemented)(self, *others)
        values = [self.value, *(each.value if isinstance(each, Shown) else each for each in others)]
        return operation(*(values[::-1] if reflected else values))

    return method


class Shown(str):
    """A number's printed form, which still computes and compares by its unrounded value."""

    value: Number

    def __new__(cls, text: str, value: Number) -> Self:
        shown = super().__new__(cls, text)
        shown.value = value
        return shown

    def __getnewargs__(self) -> tuple[str, Number]:  # type: ignore[override]
        return str(self), self.value

    def __fingerprint__(self) -> object:
        return str(self), self.value

    def lower(self) -> "Shown":
        """Jinja's `sort`, `min` and `max` compare these."""
        return Shown(str(self).lower(), self.value)

    def upper(self) -> "Shown":
        return Shown(str(self).upper(), self.value)

    def capitalize(self) -> "Shown":
        return Shown(str(self).capitalize(), self.value)

    def __bool__(self) -> bool:
        """As its value, unless it is a phrase such as 'zero dice'."""
        return bool(self.value) or (is_number(self.value) and any(map(str.isalpha, self)))

    __lt__, __le__ = _by_value(operator.lt), _by_value(operator.le)
    __gt__, __ge__ = _by_value(operator.gt), _by_value(operator.ge)
    __eq__, __ne__ = _by_value(operator.eq), _by_value(operator.ne)
    __add__, __radd__ = _by_value(operator.add), _by_value(operator.add, reflected=True)
    __sub__, __rsub__ = _by_value(operator.sub), _by_value(operator.sub, reflected=True)
    __mul__, __rmul__ = _by_value(operator.mul), _by_value(operator.mul, reflected=True)
    __truediv__, __mod__ = _by_value(operator.truediv), _by_value(operator.mod)
    __rtruediv__ = _by_value(operator.truediv, reflected=True)
    __abs__, __neg__, __round__ = _by_value(abs), _by_value(operator.neg), _by_value(round)
    __int__, __float__ = _by_value(int), _by_value(float)
    __floor__, __ceil__ = _by_value(math.floor), _by_value(math.ceil)
    __hash__ = str.__hash__


def unshown(value: Any) -> Any:
    return value.value if isinstance(value, Shown) else value


def number_in(answer: Any) -> Number | None:
    """The unrounded number behind an answer, if there is one."""
    value = unshown(answer)
    return value if is_number(value) else None


def is_number(value: object) -> bool:
    return isinstance(value, int | Fraction | float) and not isinstance(value, bool)


def as_fraction(value: Number) -> Fraction:
    """The value to round. Anything but a finite number is refused."""
    if not is_number(value):
        raise DicepressError(
            f"'{str(value)[:60]}' is not a number.",
            fix="Ask for one figure, such as .mean, .at_least(7) or .win.",
        )
    if not isinstance(value, float):
        return Fraction(value)
    if not math.isfinite(value):
        raise DicepressError(f"The answer is {value}, which is not a number that can be printed.")
    # Without its last digits, a float that should be exactly half way rounds as the fraction would.
    return Fraction(f"{value:.13g}")


def half_up(value: Fraction, digits: int) -> int:
    """In units of the last place. Halves round away from zero, as people round."""
    return math.floor(abs(value) * Fraction(10) ** digits + Fraction(1, 2)) * (
        -1 if value < 0 else 1
    )


def _rounded(value: Fraction, digits: int) -> str:
    if not isinstance(digits, int) or not 0 <= digits <= _MOST_DIGITS:
        raise DicepressError(f"Digits must be a whole number from 0 to {_MOST_DIGITS}.")
    scaled, tongue = half_up(value, digits), language()
    whole, part = divmod(abs(scaled), 10**digits)
    text = tongue.grouped(whole) + (f"{tongue.point}{part:0{digits}d}" if digits else "")
    return f"−{text}" if scaled < 0 else text


def _short_of(exact: Fraction, digits: int, ends: tuple[int, ...]) -> tuple[str, str]:
    """A sign such as '<' and the figure, for a value that must not be rounded to one of `ends`."""
    text, step = _rounded(exact, digits), Fraction(1, 10**digits)
    nearest = half_up(exact, digits) * step
    if nearest == exact or nearest not in ends or abs(exact) > max(*ends, 1):
        return "", text
    if exact > nearest:
        return "<", _rounded(nearest + step, digits)
    return ">", _rounded(nearest - step, digits)


def places(value: Number) -> int | None:
    """The decimal places of a short decimal: someone chose it, and rounding would misquote it."""
    if type(value) is float or isinstance(value, ExactDecimal):
        exact = as_fraction(value)
        short = (n for n in range(_SHORT_DECIMAL + 1) if (exact * 10**n).denominator == 1)
        return next(short, None)
    return None


def number(value: Number, digits: int | None = None) -> Shown:
    """Whole numbers as they are, and others to one decimal place, unless `digits` says."""
    exact = as_fraction(value)
    if digits is None:
        digits = 0 if exact.denominator == 1 else 1
        while 0 < abs(exact) * 10**digits < 1 and digits < 6:
            digits += 1
        return never_zero(value, digits)
    return Shown(_rounded(exact, digits), value)


def never_zero(value: Number, digits: int) -> Shown:
    """As `number`, but what is too small for the digits prints as <0.1 and not as 0.0."""
    return Shown("".join(_short_of(as_fraction(value), digits, (0,))), value)


def percent(value: Number, digits: int = 0) -> Shown:
    """Only a certainty prints as 100% or 0%."""
    exact = as_fraction(value)
    if isinstance(value, float) and abs(abs(value) - 1) < _FLOAT_NOISE:
        exact = Fraction(round(value))
    elif isinstance(value, float) and -_FLOAT_NOISE < value < 0:
        exact = Fraction(0)
    sign, text = _short_of(exact * 100, digits, (-100, 0, 100))
    return Shown(sign + language().percent.format(text), value)


def signed(value: Number, digits: int | None = None) -> Shown:
    """A gain or loss, with its sign."""
    text = str(show(value if isinstance(value, Chance) else as_fraction(value), digits))
    if digits is None and places(value):
        text = str(number(value, places(value)))
    gain = value > 0 and any(digit in text for digit in "123456789")
    return Shown(f"+{text}" if gain and text[0] not in "<>" else text, value)


def points(value: Number, digits: int = 0) -> Shown:
    """A difference between chances, in percentage points."""
    return Shown(_rounded(as_fraction(value) * 100, digits), value)


def one_in(value: Number) -> Shown:
    """A chance as '1 in N'."""
    exact = as_fraction(value)
    if exact <= 0:
        return Shown("never", value)
    if exact >= 1:
        return Shown("always", value)
    odds = 1 / exact
    digits = 0 if odds.denominator == 1 or odds >= 10 else 1
    # "1 in 1.0" would claim a certainty.
    while (odds - 1) * 10**digits < Fraction(1, 2) and digits < _MOST_DIGITS:
        digits += 1
    return Shown(f"1 in {_rounded(odds, digits)}", value)


def fraction_text(value: int | Fraction) -> str:
    """'65/81'. Through Decimal, because `str` refuses numbers of thousands of digits."""
    top, bottom = Decimal(value.numerator), Decimal(value.denominator)
    return f"{top}" if bottom == 1 else f"{top}/{bottom}"


def close_up(answer: Number | Shown) -> str:
    """One digit more than a book prints, for a designer comparing values."""
    if isinstance(answer, Shown):
        return answer
    if isinstance(answer, Chance):
        return percent(answer, 1)
    return number(answer, 2 if answer != int(answer) and abs(float(answer)) >= 0.1 else None)


def show(value: object, digits: int | None = None) -> str:
    """Any answer in its usual printed form."""
    if isinstance(value, str):
        return getattr(value, "typed", value)
    if isinstance(value, bool):
        return language().yes if value else language().no
    if isinstance(value, int | Fraction | float):
        if digits is None and (typed := getattr(value, "typed", None)):
            return Shown(_in_language(typed), value)
        if isinstance(value, Chance):
            return percent(value, digits or 0)
        return number(value, places(value) if digits is None else digits)
    if type(value) in (list, tuple, range):
        return _in_a_row([show(item, digits) for item in value])  # type: ignore[attr-defined]
    if type(value) is dict:
        return _in_a_row([f"{key}: {show(item, digits)}" for key, item in value.items()])
    return "" if value is None else str(value)


def _in_language(typed: str) -> str:
    tongue = language()
    text = typed.replace(".", tongue.point)
    return tongue.percent.format(text[:-1].strip()) if tongue.locale and "%" in text else text


def _in_a_row(texts: list[str]) -> str:
    """1,5, 2,5 could be two numbers or four."""
    decimal_commas = language().point == "," and any("," in each for each in texts)
    return ("; " if decimal_commas else ", ").join(texts)
