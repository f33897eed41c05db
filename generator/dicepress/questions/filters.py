"""The filters and small functions that questions may use."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from markupsafe import Markup, escape

from dicepress.core import display
from dicepress.core.chance import Number, chance
from dicepress.core.display import Shown, is_number, show
from dicepress.core.errors import DicepressError

_ENGLISH = "zero one two three four five six seven eight nine ten eleven twelve"


def fraction(value: Number) -> Shown:
    if not isinstance(value, int | Fraction):
        raise DicepressError(
            f"'{show(value)}' is not known as an exact fraction.", fix="Use percent or one_in."
        )
    return Shown(display.fraction_text(value).replace("-", "−"), value)


def rounded(value: Number, precision: int = 0, method: str = "common") -> Number:
    """Jinja's `round`, but with halves rounded as everywhere else in the book."""
    steps = {"common": lambda x: math.floor(abs(x) + Fraction(1, 2)) * (-1 if x < 0 else 1)}
    step = {**steps, "ceil": math.ceil, "floor": math.floor}.get(method)
    if step is None or not isinstance(precision, int) or abs(precision) > 15:
        raise DicepressError("round takes up to 15 places, then 'common', 'ceil' or 'floor'.")
    scale = Fraction(10) ** precision
    result = step(display.as_fraction(value) * scale) / scale
    if precision <= 0:
        return int(result)
    return display.typed_number(display.number(result, precision)) or float(result)


def listing(items: Iterable[Any], word: str = "and") -> str:
    *most, last = [show(item) for item in items] or [""]
    if any(isinstance(item, Markup) for item in [*most, last]):
        return Markup(listing([str(escape(item)) for item in [*most, last]], word))
    return f"{', '.join(most)} {word} {last}" if most else last


def as_text(value: Any) -> Any:
    """What `~` and `join` should see: a chance as its percentage, not as a long fraction."""
    return show(value) if is_number(value) else value


def filters(language: str) -> dict[str, Callable[..., Any]]:
    words = _ENGLISH.split() if language.partition("-")[0] == "en" else []

    def spell(value: Any) -> str:
        if not is_number(value):
            return show(value)
        in_words = value == int(value) and 0 <= value < len(words)
        return Shown(words[int(value)] if in_words else show(value), value)

    def count(value: Any, singular: str = "", plural: str = "") -> str | int:
        if not singular:
            return len(value)  # Jinja's own `count`.
        text = f"{spell(value)} {singular if value == 1 else plural or f'{singular}s'}"
        return Shown(text, value) if is_number(value) else text

    return {
        "percent": display.percent,
        "number": display.number,
        "signed": display.signed,
        "points": display.points,
        "one_in": display.one_in,
        "fraction": fraction,
        "round": rounded,
        "spell": spell,
        "count": count,
        "listing": listing,
        "_as_text": as_text,
    }


def _chance(value: Number) -> Number:
    display.as_fraction(value)
    return chance(value)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "zip": lambda *lists: list(zip(*lists, strict=False)),
    "chance": _chance,
}
