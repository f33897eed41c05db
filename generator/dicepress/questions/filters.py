"""The filters and small functions that questions may use."""

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import wraps
from typing import Any

from jinja2 import Environment, pass_environment
from jinja2.filters import make_attrgetter
from markupsafe import Markup, escape

from dicepress.core.errors import DicepressError
from dicepress.questions import arithmetic
from dicepress.questions.sandbox import bounded, check_size
from dicepress.values import display
from dicepress.values.chance import Number, chance
from dicepress.values.decimals import ExactDecimal, as_typed
from dicepress.values.display import Shown, is_number, show, unshown
from dicepress.values.language import language
from dicepress.values.text import is_figures, refuse_as_number
from dicepress.values.typed import TypedChance, typed_as

Filter = Callable[..., Any]
_ENGLISH = "zero one two three four five six seven eight nine ten eleven twelve"


def _of_a_number(function: Filter) -> Filter:
    @wraps(function)
    def by_value(value: Any, *arguments: Any, **options: Any) -> Any:
        if isinstance(value := unshown(value), str):
            refuse_as_number(value)
        return function(value, *arguments, **options)

    return by_value


def fraction(value: Number) -> Shown:
    if not isinstance(value, int | Fraction):
        raise DicepressError(
            f"'{show(value)}' is not known as an exact fraction.", fix="Use percent or one_in."
        )
    return Shown(display.fraction_text(value).replace("-", "−"), value)


def rounded(value: Number, precision: int = 0, method: str = "common") -> Number:
    """Jinja's `round`, but with halves rounded as everywhere else in the book."""
    steps = {"common": lambda x: display.half_up(x, 0), "ceil": math.ceil, "floor": math.floor}
    if method not in steps or not isinstance(precision, int) or abs(precision) > 15:
        raise DicepressError("round takes up to 15 places, then 'common', 'ceil' or 'floor'.")
    scale = Fraction(10) ** precision
    result = steps[method](display.as_fraction(value) * scale) / scale
    if precision <= 0:
        return int(result)
    whole, part = divmod(int(abs(result) * scale), 10**precision)
    return typed_as(f"{'−' * (result < 0)}{whole}.{part:0{precision}d}", result)


def _number(value: Any, default: Any) -> Any:
    """For `int` and `float`, which would give 0 for any text that they cannot read."""
    if isinstance(value, TypedChance) or (isinstance(value, str) and "%" in value):
        raise DicepressError(
            f"{show(value)} could mean the chance or its number of percentage points.",
            fix="For the points, multiply it by 100.",
        )
    if not isinstance(value := unshown(value), str):
        return (default or 0) if value is None else value
    text = str(Markup(value).unescape() if isinstance(value, Markup) else value)
    try:
        return as_typed(float(text.replace("−", "-"))) if len(text) < 16 else int(text)
    except ValueError:
        return refuse_as_number(value) if default is None or is_figures(text) else default


def _int(value: Any, default: Any = None, base: int = 10) -> Any:
    number = int(value, base) if base != 10 else _number(value, default)
    return int(display.as_fraction(number)) if is_number(number) else _truth_as_number(number)


def _float(value: Any, default: Any = None) -> Any:
    number = _number(value, default)
    if isinstance(number, int | Fraction):
        return ExactDecimal(number)
    return float(number) if isinstance(number, float) else _truth_as_number(number)


def _truth_as_number(value: Any) -> Any:
    return value if isinstance(value, str) else int(value)


def listing(items: Iterable[Any], word: str = "and") -> str:
    texts = [getattr(item, "markup", None) or show(item) for item in items]
    if any(isinstance(each, Markup) for each in texts):
        return Markup(language().listed([str(escape(each)) for each in texts], word))
    return language().listed(texts, word)


def _extreme(function: Filter) -> Filter:
    """`min` or `max`, as a function of several values or of one list."""

    @wraps(function)
    def chosen(*given: Any, **options: Any) -> Any:
        among = list(given[0] if len(given) == 1 else given)
        return arithmetic.extreme(function(among, **options), among)

    return chosen


def _over_items(jinjas: Filter, made: Callable[[Filter, list[Any]], Any]) -> Filter:
    """One of Jinja's filters of a list. `made` gets the filter, as a function of the list alone."""

    @wraps(jinjas)
    def over(context: Any, items: Any, *arguments: Any, **options: Any) -> Any:
        return made(lambda given: jinjas(context, given, *arguments, **options), list(items))

    return over


def _as_amount(item: Any) -> Any:
    return arithmetic.operands("-", item, 0)[0]


def _as_text(item: Any) -> Any:
    is_figure = isinstance(item, str | int) or is_number(item)
    return (getattr(item, "markup", None) or show(item)) if is_figure else item


def filters(code: str, jinjas: Mapping[str, Filter]) -> dict[str, Filter]:
    """Our own, and those of Jinja's that would lose a value's exactness or kind."""
    words = _ENGLISH.split() if code.partition("-")[0] == "en" else []

    def spell(value: Any) -> str:
        if not is_number(number := unshown(value)):
            return show(value)
        in_words = number == int(number) and 0 <= number < len(words)
        return Shown(words[int(number)] if in_words else show(value), number)

    def count(value: Any, singular: str = "", plural: str = "") -> str | int:
        if not singular:
            return len(value)  # Jinja's own `count`.
        text = f"{spell(value)} {singular if value == 1 else plural or f'{singular}s'}"
        return Shown(text, unshown(value)) if is_number(unshown(value)) else text

    def trim(value: Any, chars: str | None = None) -> Any:
        trimmed = jinjas_trim(_as_text(value), chars)
        keeps_value = isinstance(value, Shown) and not chars
        return Shown(value.strip(), value.value) if keeps_value else trimmed

    @pass_environment
    def join(environment: Environment, items: Any, d: Any = "", attribute: Any = None) -> str:
        pick = make_attrgetter(environment, attribute)
        pieces = [piece for item in items for piece in (d, pick(item))]
        check_size(len(pieces) * len(str(d)) // 2)
        return bounded(arithmetic.joined(pieces[1:]))  # type: ignore[no-any-return]

    jinjas_trim = jinjas["trim"]
    formats = (display.percent, display.number, display.signed, display.points, display.one_in)
    return {
        **{each.__name__: _of_a_number(each) for each in (*formats, fraction)},
        "round": _of_a_number(rounded),
        "abs": FUNCTIONS["abs"],
        "int": _int,
        "float": _float,
        "spell": spell,
        "count": count,
        "listing": listing,
        "trim": trim,
        "string": lambda value: arithmetic.joined([value]),
        "fixed": lambda value: value,
        "join": join,
        "sum": _over_items(jinjas["sum"], lambda add, items: add(map(_as_amount, items))),
        **{
            name: _over_items(
                jinjas[name], lambda pick, items: arithmetic.extreme(pick(items), items)
            )
            for name in ("min", "max")
        },
    }


def _chance(value: Number) -> Number:
    display.as_fraction(value)
    return chance(value)


def _to_whole(step: Callable[[Fraction], int]) -> Filter:
    @wraps(step)
    def whole(value: Number) -> int:
        # A float a hair over a whole number counts as that number.
        return step(display.as_fraction(value + 0))

    return _of_a_number(whole)


def _abs(value: Any) -> Any:
    return abs(_as_amount(value))


FUNCTIONS: dict[str, Filter] = {
    "min": _extreme(min),
    "max": _extreme(max),
    "abs": _abs,
    "floor": _to_whole(math.floor),
    "ceil": _to_whole(math.ceil),
    "zip": lambda *lists: list(zip(*lists, strict=False)),
    "chance": _of_a_number(_chance),
}
