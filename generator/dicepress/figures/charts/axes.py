"""Scales, ticks and the labels along a chart's edges."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from dicepress.core.display import number
from dicepress.figures.charts.drawing import LEADING, SIZE, Drawing, Stroke, Words
from dicepress.figures.values import Cell, Table

_TURN = 45
_LONGEST_TURNED = 80
_LARGEST = 10**100


def plotted(cell: Cell) -> float | None:
    """A cell's place on a scale, if it has one."""
    value = cell.value
    return float(value) if value is not None and -_LARGEST < value < _LARGEST else None


def are_numbers(labels: Sequence[str]) -> bool:
    return all(label.lstrip("−-+").replace(".", "").isdecimal() for label in labels)


def values_of(table: Table) -> list[float]:
    return [each for row in table.rows for cell in row.cells if (each := plotted(cell)) is not None]


@dataclass(frozen=True)
class Scale:
    """Round numbers that span some values, each with its label."""

    ticks: tuple[float, ...]
    labels: tuple[str, ...]

    def place(self, value: float, start: float, end: float) -> float:
        return start + (end - start) * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def round_step(span: float, most: int) -> Fraction:
    """The least of 1, 2 or 5 times a power of ten that crosses `span` in `most` steps."""
    power = Fraction(10) ** math.floor(math.log10(span / most))
    return next(power * each for each in (1, 2, 5, 10) if power * each * most >= span * 0.999999)


def value_scale(table: Table, *, from_zero: bool) -> Scale:
    values = values_of(table) or [0.0]
    low, high = min(values), max(values)
    if from_zero or table.holds_chances or abs(high - low) > max(abs(low), abs(high)) / 2:
        low, high = min(low, 0), max(high, 0)
    if high - low <= max(abs(high) * 1e-9, 1e-12):
        low, high = (min(low, 0), max(high, 0)) if abs(high) > 1e-12 else (0, 1)
    step = round_step(high - low, 6)
    if not table.holds_chances and all(value.is_integer() for value in values):
        step = max(step, Fraction(1))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    ticks = [step * index for index in range(first, last + 1)]
    factor, sign = (100, "%") if table.holds_chances else (1, "")
    digits = max(0, math.ceil(-math.log10(step * factor) - 1e-9))
    labels = (number(tick * factor, digits) + sign for tick in ticks)
    return Scale(tuple(map(float, ticks)), tuple(labels))


def scale_width(drawing: Drawing, scale: Scale) -> float:
    return max(map(drawing.measure, scale.labels)) + 5


def draw_scale(
    drawing: Drawing, scale: Scale, left: float, top: float, right: float, bottom: float
) -> None:
    """A level line and a label for each tick."""
    for tick, label in zip(scale.ticks, scale.labels, strict=True):
        y = scale.place(tick, bottom, top)
        drawing.marks.append(Stroke(((left, y), (right, y)), "grid" if tick else "muted"))
        drawing.write([label], left - 4, y, "end", "muted")


def thinned(places: Sequence[float], labels: Sequence[str], room: float) -> list[int]:
    """Which labels to show so that each has `room`, favouring round numbers."""
    count = len(places)
    pitch = abs(places[-1] - places[0]) / (count - 1) if count > 1 else room
    every = 1 if pitch >= room else int(round_step(room / max(pitch, 1e-6), 1))
    rounds = (
        index
        for index, label in enumerate(labels[:every])
        if label.isdecimal() and len(label) < 20 and int(label) % every == 0
    )
    shown: list[int] = []
    for index in range(next(rounds, 0), count, every):
        if not shown or abs(places[index] - places[shown[-1]]) >= room * 0.999:
            shown.append(index)
    return shown


@dataclass(frozen=True)
class Edge:
    """Labels along a level edge: wrapped if they fit, else fewer, else turned."""

    labels: tuple[tuple[float, list[str]], ...]
    depth: float
    turned: bool = False

    def draw(self, drawing: Drawing, y: float, ink: str = "muted", *, above: bool = False) -> None:
        for x, lines in self.labels:
            if self.turned and above:
                drawing.marks.append(Words(lines[0], x + 2.5, y - 3, "start", ink, turn=90))
            elif self.turned:
                drawing.marks.append(Words(lines[0], x + 2, y + 8, "end", ink, turn=_TURN))
            else:
                offset = 3 + len(lines) * SIZE * LEADING / 2
                half = max(map(drawing.measure, lines)) / 2
                inside = min(max(x, half), drawing.width - half)
                drawing.write(lines, inside, y - offset if above else y + offset, "middle", ink)


def edge(
    drawing: Drawing,
    places: Sequence[float],
    labels: Sequence[str],
    *,
    numeric: bool,
    above: bool = False,
) -> Edge:
    if not places:
        return Edge((), 0)
    gaps = [after - before for before, after in pairwise(places)]
    room = min([*gaps, drawing.width / 2]) - 3
    words = [word for label in labels for word in label.replace("+", "+ ").split()]
    if max(map(drawing.measure, words), default=0) <= room:
        wrapped = [drawing.wrap(label, room, most=4) for label in labels]
        if (deepest := max(map(len, wrapped))) <= (2 if numeric else 3):
            return Edge(tuple(zip(places, wrapped, strict=True)), 4 + deepest * SIZE * LEADING)
    if numeric:
        return _numbered_edge(drawing, places, labels)
    slant = 1 if above else math.sin(math.radians(_TURN))
    turned = []
    for index in thinned(places, labels, SIZE * 1.1 / slant):
        longest = _LONGEST_TURNED if above else min(_LONGEST_TURNED, places[index] / slant)
        turned.append((places[index], drawing.wrap(labels[index], longest, most=1)))
    depth = max(drawing.measure(lines[0]) for _, lines in turned) * slant + 11
    return Edge(tuple(turned), depth, turned=True)


def _numbered_edge(drawing: Drawing, places: Sequence[float], labels: Sequence[str]) -> Edge:
    # The last label may be a long one, such as "30 or more".
    usual = max(map(drawing.measure, labels[:-1] or labels))
    shown = thinned(places, labels, usual + 5)
    last = len(labels) - 1
    if (width := drawing.measure(labels[last])) > usual * 1.6:
        start = min(places[last] - width / 2, drawing.width - width)
        shown = [index for index in shown if places[index] + usual / 2 + 4 < start] + [last]
    return Edge(tuple((places[index], [labels[index]]) for index in shown), 4 + SIZE * LEADING)
