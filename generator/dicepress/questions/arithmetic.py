"""Sums and comparisons in questions: exact, by value, and never done on text by accident."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

from markupsafe import Markup, escape

from dicepress.core.errors import DicepressError
from dicepress.core.remarks import note, warn
from dicepress.dice import Distribution, dice
from dicepress.dice.notation.reading import read
from dicepress.values.chance import Chance, chance
from dicepress.values.decimals import ExactDecimal
from dicepress.values.display import Shown, fraction_text, is_number, show, unshown
from dicepress.values.text import Text, has_dice, is_figures, is_yes_or_no, refuse_as_number
from dicepress.values.typed import TypedChance, typed_number

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "lteq": operator.le,
    "gt": operator.gt,
    "gteq": operator.ge,
}


class Printed(Shown):
    """What a macro or a block made by printing one answer, and nothing else but space."""

    markup: Markup


class Joined(str):
    """Text made with `~`. As a question, it has its numbers unrounded and in plain digits."""

    exact: str

    @classmethod
    def of(cls, text: str, exact: str) -> Self:
        joined = cls(text)
        joined.exact = exact
        return joined

    def __fingerprint__(self) -> str:
        return str(self)


def operands(sign: str, left: Any, right: Any) -> tuple[Any, Any]:
    """The two sides of a sum as numbers or rolls, unless it is plainly meant for text."""
    if not (isinstance(left, str) or isinstance(right, str)):
        if sign in "+-":
            _check_percentage_with_points(left, right)
        return left, right
    if sign == "%" and _is_words(left) and "%" in left[:-1]:
        return left, right
    if sign == "+" and isinstance(left, str) and isinstance(right, str):
        if _is_words(left) or _is_words(right):
            return _texts_to_add(left, right)
    elif sign == "*" and (_is_pattern(left) or _is_pattern(right)):
        return unshown(left), unshown(right)
    elif not all(isinstance(each, str | Distribution) or is_number(each) for each in (left, right)):
        return unshown(left), unshown(right)  # A pool or a list, which knows what it can take.
    return operands(sign, _amount(left), _amount(right))


def _is_words(value: Any) -> bool:
    return isinstance(value, str) and not isinstance(value, Shown)


def _visible(text: str) -> str:
    return text.striptags() if isinstance(text, Markup) else text


def _is_pattern(value: Any) -> bool:
    """Whether repeating it makes sense: "-" * 20, or a row of drawn dice."""
    if not _is_words(value) or hasattr(value, "among_numbers"):
        return False
    if isinstance(value, Markup) and "<" in value:
        return True
    is_word = isinstance(value, Text) and re.search(r"[^\W_]{2}", value)
    return not (is_word or has_dice(value) or re.search(r"\d", _visible(value)))


def _amount(value: Any) -> Any:
    if not _is_words(value):
        return unshown(value)
    text = _visible(value)
    return dice(text) if _is_notation(text) else refuse_as_number(text)


def _is_notation(text: str) -> bool:
    try:
        return has_dice(text) and read(text) is not None
    except DicepressError:
        return False


def _texts_to_add(left: str, right: str) -> tuple[Any, Any]:
    if _is_notation(left) and _is_notation(right) and not re.match(r"\s*[-+−]", right):
        return f"{left}+", str(right)  # Run together, d8+1 and d6 would be d8+1d6.
    is_meant = isinstance(left, Joined) or isinstance(right, Joined)
    if not is_meant and is_figures(_visible(left)) and is_figures(_visible(right)):
        refuse_as_number(_visible(left if _is_words(left) else right))
    return _as_written(left), _as_written(right)


def _as_written(value: Any) -> Any:
    return value.markup if isinstance(value, Printed) else value


def _check_percentage_with_points(left: Any, right: Any) -> None:
    for share, other in ((left, right), (right, left)):
        if isinstance(share, TypedChance) and isinstance(other, Distribution):
            warn(
                f"{share.typed} counts as {show(ExactDecimal(share))} here, beside a roll. "
                "For its number of percentage points, multiply it by 100."
            )
        elif isinstance(share, TypedChance) and type(other) is int and abs(other) > 1:
            note(
                f"{share.typed} counts as {show(ExactDecimal(share))} here, beside {other}. "
                f"For {other} points of percentage, write chance({other} / 100)."
            )


def divided(left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        return left // right if left % right == 0 else ExactDecimal(left, right)
    return left / right


def raised(left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int) and right < 0:
        return divided(1, left**-right)
    result = left**right
    if isinstance(result, complex):
        raise DicepressError("A negative number has no such root.", fix="Guard it with an if.")
    return result


def negated(value: Any) -> Any:
    return -_amount(value)


def compared(left: Any, sign: str, right: Any) -> Any:
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Shown | TypedChance):
            _check_percentage_against(one, other)
        elif isinstance(one, Text) and isinstance(other, bool) and is_yes_or_no(one):
            return COMPARISONS[sign](bool(left), bool(right))
        elif isinstance(one, str):
            _check_text_against(_visible(one), other, ordered=sign not in ("eq", "ne"))
        elif isinstance(one, Distribution) and sign in ("eq", "ne"):
            _check_roll_against(other)
    if isinstance(left, Printed) and _is_words(right):
        left = left.markup
    return COMPARISONS[sign](left, right)


def _check_percentage_against(share: Shown | TypedChance, other: Any) -> None:
    value = unshown(share)
    printed_larger = isinstance(value, Chance) or "%" in show(share)
    if printed_larger and type(other) is int and abs(other) > 1:
        warn(
            f"{show(share)} counts as {show(ExactDecimal(value))} beside a whole number. "
            "Multiply it by 100, or compare it with another chance."
        )


def _check_roll_against(other: Any) -> None:
    if is_number(unshown(other)) or (isinstance(other, str) and not has_dice(other)):
        result = f"'{other}'" if _is_words(other) else show(other)
        note(f"A roll has many results, so it never equals {result}. Ask for .exactly({result}).")


def _check_text_against(text: str, other: Any, *, ordered: bool) -> None:
    if is_number(unshown(other)) and not isinstance(other, Shown):
        if ordered or (isinstance(text, Text) and is_figures(text)):
            refuse_as_number(text)
    elif ordered and isinstance(other, str):
        other = _visible(other)
        if (is_figures(text) and is_figures(other)) or (_is_notation(text) and _is_notation(other)):
            refuse_as_number(text)


def extreme(found: Any, among: Sequence[Any]) -> Any:
    """The result of `min` or `max`. A chance that is capped at 0 or 1 is still a chance."""
    texts = [each for each in among if _is_words(each)]
    if texts and len(among) > 1:
        _check_text_against(_visible(texts[0]), among[among[0] is texts[0]], ordered=True)
    has_chance = any(isinstance(unshown(each), Chance) for each in among)
    is_cap = is_number(found) and 0 <= found <= 1
    return chance(found) if has_chance and is_cap else found


def joined(pieces: Iterable[Any]) -> str:
    """`~`: each piece as it prints, but for numbers in dice notation, which stay plain digits."""
    pieces = [_as_written(each) for each in pieces]
    exact = "".join(map(_in_a_question, pieces))
    in_notation = bool(re.search(r"(?<![^\W\d])[dD][0-9]", exact))
    texts = [
        _in_a_question(each) if in_notation and _is_long(each) else as_text(each) for each in pieces
    ]
    if any(isinstance(each, Markup) for each in texts):
        return Markup("".join(map(escape, texts)))
    return Joined.of("".join(texts), exact)


def _is_long(piece: Any) -> bool:
    """Whether it prints with a thousands separator."""
    value: Any = typed_number(piece.exact) if isinstance(piece, Joined) else unshown(piece)
    return is_number(value) and abs(value) >= 10_000 and value % 1 == 0


def as_text(value: Any) -> str:
    """A chance as its percentage, not as a long fraction."""
    return show(value) if isinstance(value, str | int) or is_number(value) else str(value)


def _in_a_question(value: Any) -> str:
    if isinstance(value, Joined):
        return value.exact
    if _is_long(value):
        return str(int(value))
    if isinstance(value, bool) or not is_number(value):
        return str(value)
    if isinstance(value, int):
        return getattr(value, "typed", "").replace("−", "-") or fraction_text(value)
    if value % 1 == 0 and not isinstance(value, Chance):
        return str(int(value))
    written = repr(float(value)) if isinstance(value, float) else f"({fraction_text(value)})"
    if isinstance(value, Chance):
        return f"chance({written})"
    # A short decimal may be joined into quotes as well as into a sum.
    return str(value) if isinstance(value, ExactDecimal) and value * 10**9 % 1 == 0 else written
