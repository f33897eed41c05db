"""Numbers as readers see them. This is the one place that rounds."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

from dicepress.core.chance import Chance, ExactChance, Number
from dicepress.core.errors import DicepressError

# Floating-point sums of certain events land this near to 1.
_FLOAT_NOISE = 1e-13
_MOST_DIGITS = 30


class Shown(str):
    """A number's printed form, which remembers the unrounded value."""

    value: Number

    def __new__(cls, text: str, value: Number) -> Self:
        shown = super().__new__(cls, text)
        shown.value = value
        return shown

    def __getnewargs__(self) -> tuple[str, Number]:  # type: ignore[override]
        return str(self), self.value


class _Typed:
    """A number that a designer typed, which prints as typed: +3, 0.25, 62.5%."""

    typed: str

    def __fingerprint__(self) -> object:
        return self.typed


class TypedInt(_Typed, int):
    pass


class TypedFloat(_Typed, float):
    pass


class TypedChance(_Typed, ExactChance):
    def __reduce__(self) -> tuple[Any, ...]:
        return typed_number, (self.typed,)


class WrittenFraction(_Typed, Fraction):
    """An exact rule value such as 1/3, which rounding would misquote."""

    @classmethod
    def of(cls, value: Fraction | Decimal, typed: str = "") -> Self:
        written = cls(value)
        written.typed = typed or fraction_text(written)
        return written

    def __reduce__(self) -> tuple[Any, ...]:
        return self.of, (Fraction(self), self.typed)

    def __deepcopy__(self, _: object) -> Self:
        return self


def typed_number(text: str) -> Number | None:
    """The number in '3', '+3', '0.25' or '65%', or None for any other text."""
    match = re.fullmatch(r"([-+−]?(?:0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?)(\s?%)?", text.strip())
    if not match:
        return None
    digits = match[1].replace("−", "-")
    if not (match[2] or match[3] or digits.startswith("+")):
        return int(digits)
    value: TypedChance | TypedFloat | TypedInt
    if match[3]:
        value = TypedChance(Fraction(digits) / 100)
    else:
        value = TypedFloat(digits) if match[2] else TypedInt(digits)
    value.typed = match[0]
    return value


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


def _rounded(value: Fraction, digits: int) -> str:
    """Halves round away from zero, as people round."""
    if not isinstance(digits, int) or not 0 <= digits <= _MOST_DIGITS:
        raise DicepressError(f"Digits must be a whole number from 0 to {_MOST_DIGITS}.")
    scaled = math.floor(abs(value) * 10**digits + Fraction(1, 2))
    whole, part = divmod(scaled, 10**digits)
    text = f"{whole:,}" if whole >= 10_000 else str(whole)
    if digits:
        text += f".{part:0{digits}d}"
    return f"−{text}" if value < 0 and scaled else text


def number(value: Number, digits: int | None = None) -> Shown:
    """Whole numbers as they are, and others to one decimal place, unless `digits` says."""
    exact = as_fraction(value)
    if digits is None:
        digits = 0 if exact.denominator == 1 else 1
        # A small figure must not print as nothing.
        while 0 < abs(exact) * 10**digits < 1 and digits < 6:
            digits += 1
    return Shown(_rounded(exact, digits), value)


def percent(value: Number, digits: int = 0) -> Shown:
    """Only a certainty prints as 100% or 0%."""
    exact = as_fraction(value)
    if isinstance(value, float) and abs(value - 1) < _FLOAT_NOISE:
        exact = Fraction(1)
    text = _rounded(exact * 100, digits)
    step = Fraction(1, 10**digits)
    if exact > 0 and text == _rounded(Fraction(0), digits):
        text = f"<{_rounded(step, digits)}"
    elif exact < 1 and text == _rounded(Fraction(100), digits):
        text = f">{_rounded(100 - step, digits)}"
    return Shown(f"{text}%", value)


def signed(value: Number, digits: int | None = None) -> Shown:
    """A gain or loss, with its sign."""
    text = str(number(value, digits))
    return Shown(f"+{text}" if value > 0 and text.strip("0.") else text, value)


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
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | Fraction | float):
        if digits is None and (typed := getattr(value, "typed", None)):
            return Shown(typed, value)
        if digits is None and type(value) is float and round(value, 4) == value:
            # So short a decimal is a value that someone chose, and rounding would misquote it.
            digits = len(f"{value:.4f}".rstrip("0").partition(".")[2])
        return percent(value, digits or 0) if isinstance(value, Chance) else number(value, digits)
    if type(value) in (list, tuple, range):
        return ", ".join(show(item, digits) for item in value)  # type: ignore[attr-defined]
    if type(value) is dict:
        return ", ".join(f"{key}: {show(item, digits)}" for key, item in value.items())
    return "" if value is None else str(value)
