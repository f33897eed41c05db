"""Answers laid out as a table: rounded alike down a column, shaded, and described in words."""

from collections.abc import Sequence
from typing import Any

from dicepress.core.chance import Chance, Number
from dicepress.core.display import Shown, as_fraction, is_number, show
from dicepress.figures.values import Cell, Table

_NO_ANSWER = "–"
_MOST_DESCRIBED = 8


def number_in(answer: Any) -> Number | None:
    """The unrounded number behind an answer, if there is one."""
    return answer.value if isinstance(answer, Shown) else answer if is_number(answer) else None


def require_number(answer: Any) -> Any:
    number = number_in(answer)
    as_fraction(show(answer) if number is None else number)  # type: ignore[arg-type]
    return answer


def cells(answers: Sequence[Any], digits: int | None = None, shade: bool = False) -> list[Cell]:
    """Cells for answers that will be read against one another."""
    amounts = [each for each in answers if is_number(each) and not isinstance(each, Chance)]
    places = digits
    if places is None and any(each != int(each) and not hasattr(each, "typed") for each in amounts):
        places = 2 if 0.05 <= max(map(abs, amounts)) < 1 else 1
        places = None if max(map(abs, amounts)) < 0.05 else places
    values = [number_in(each) for each in answers]
    shades = _shades(values) if shade else [None] * len(values)
    return [
        Cell(_text(answer, digits if isinstance(answer, Chance) else places), value, depth)
        for answer, value, depth in zip(answers, values, shades, strict=True)
    ]


def _text(answer: Any, digits: int | None) -> str:
    return _NO_ANSWER if answer is None else str(show(answer, digits))


def _shades(values: Sequence[Number | None]) -> list[float | None]:
    """A chance is shaded as itself, so that equal chances look alike in every table."""
    numbers = [float(each) for each in values if each is not None]
    low, high = min(numbers, default=0), max(numbers, default=0)
    if low >= 0 and high <= 1.001 and all(isinstance(v, Chance) for v in values if v is not None):
        low, high = 0, 1
    span = (high - low) or 1
    return [None if each is None else min((float(each) - low) / span, 1) for each in values]


def described(table: Table) -> str:
    """Alternative text: where each series starts, peaks and ends. It adds no English."""
    parts = []
    for index, column in enumerate(table.columns[:_MOST_DESCRIBED]):
        points = [(row.label, row.cells[index]) for row in table.rows]
        points = [(label, cell) for label, cell in points if cell.value is not None]
        if not points:
            continue
        peak = max(points, key=lambda point: point[1].value or 0)
        telling = [point for point in points if point in (points[0], peak, points[-1])]
        listed = ", ".join(f"{cell.text} ({label})" for label, cell in telling)
        parts.append(f"{column}: {listed}" if column else listed)
    axis = f" ({table.row_heading})" if table.row_heading else ""
    return f"{table.title}{axis}. {'; '.join(parts)}."
