"""An answer as JSON, unrounded."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from dicepress.dice import Distribution
from dicepress.mechanics.stored_answers import fields_of
from dicepress.values.display import as_fraction, fraction_text, number_in, show


def answer_data(answer: Any) -> dict[str, Any]:
    """`exact` is the fraction where the answer is one, and otherwise null."""
    number = number_in(answer)
    exact = fraction_text(number) if isinstance(number, int | Fraction) else None
    return {"value": plain_data(answer), "exact": exact}


def plain_data(answer: Any) -> Any:
    if (number := number_in(answer)) is not None:
        as_fraction(number)  # JSON has no infinity.
        return int(number) if isinstance(number, int) else float(number)
    if answer is None or isinstance(answer, bool | str):
        return answer
    if isinstance(answer, Distribution):
        return {label: float(chance) for label, _, chance in answer.rows()}
    if isinstance(answer, Mapping):
        return {str(key): plain_data(value) for key, value in answer.items()}
    if isinstance(answer, list | tuple | range):
        return [plain_data(item) for item in answer]
    if (names := fields_of(answer)) and not any(name.startswith("_") for name in names):
        return {name: plain_data(getattr(answer, name)) for name in names}
    return show(answer)
