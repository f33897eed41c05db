"""Line charts. Each line has its own colour, dashes and marker, and its name beside it."""

import math
from dataclasses import dataclass
from itertools import groupby, pairwise

from dicepress.figures.charts import axes
from dicepress.figures.charts.drawing import LEADING, SIZE, Drawing, Patch, Point, Stroke
from dicepress.figures.charts.line_labels import Area, beside_lines, spread
from dicepress.figures.style.colours import SERIES
from dicepress.figures.values import Chart, Row, Table

_DASHES = ((), (5, 2), (1.3, 1.7), (6, 1.7, 1.3, 1.7), (2.8, 2.8))
# Corners, their distance from the centre, and the angle of the first.
_MARKERS = ((12, 1.8, 0), (4, 2.2, 45), (3, 2.5, -90), (4, 2.3, 0), (3, 2.5, 90), (5, 2.1, -90))
_WIDTH = 1.3
_INSET = 5
_KEY = 27
_MARKER_SPACING = 8


@dataclass(frozen=True)
class _Line:
    index: int
    name: str
    runs: list[list[Point]]
    """A missing cell breaks the line."""
    tips: dict[Point, str]

    @property
    def ink(self) -> str:
        return f"series-{self.index % SERIES}"

    @property
    def end(self) -> Point:
        return self.runs[-1][-1]


def draw_lines(drawing: Drawing, chart: Chart) -> None:
    table = chart.data
    numeric = all(row.at is not None for row in table.rows)
    rows = sorted(table.rows, key=lambda row: row.at or 0) if numeric else list(table.rows)
    scale = axes.value_scale(table, from_zero=False)
    several = len(table.columns) > 1
    heading = chart.value_heading or ("" if several else "".join(table.columns))
    drawing.paragraph(heading, "muted", bold=True)
    # A bare "2" beside a line says nothing.
    prefix = table.column_heading if axes.are_numbers(table.columns) else ""
    names = [
        drawing.wrap(f"{prefix} {name}", drawing.width * 0.26, bold=True) for name in table.columns
    ]
    sizes = [_size(drawing, lines) for lines in names]
    top = drawing.height + 8
    depth = max(min(drawing.width * 0.46, 175), 135, sum(height for _, height in sizes))
    plot = Area(axes.scale_width(drawing, scale), top, drawing.width - 2, top + depth)

    lines = _lines(table, rows, scale, plot, numeric)
    spots = None
    if several and not _ends_are_apart(lines, sizes):
        room = Area(plot.left, plot.top - 6, plot.right, plot.bottom - 1)
        spots = beside_lines([each.runs for each in lines], [sizes[e.index] for e in lines], room)
    keyed = not _ends_are_apart(lines, sizes)
    if several and spots is None:
        margin = max(width for width, _ in sizes) + (_KEY if keyed else 2)
        plot = Area(plot.left, plot.top, plot.right - margin, plot.bottom)
        lines = _lines(table, rows, scale, plot, numeric)

    axes.draw_scale(drawing, scale, plot.left, plot.top, plot.right, plot.bottom)
    places = _places(rows, plot, numeric)
    for line in reversed(lines):
        _draw_line(drawing, line, math.ceil(len(rows) * _MARKER_SPACING / (plot.right - plot.left)))
    if spots is not None:
        for line, spot in zip(lines, spots, strict=True):
            middle = (spot.top + spot.bottom) / 2
            drawing.write(names[line.index], spot.left, middle, ink=line.ink, bold=True)
    elif several:
        _name_in_margin(drawing, lines, names, plot, keyed)
    _draw_foot(drawing, table, rows, places, plot, numeric)


def _size(drawing: Drawing, lines: list[str]) -> Point:
    return max(drawing.measure(each, bold=True) for each in lines), len(lines) * SIZE * LEADING


def _places(rows: list[Row], plot: Area, numeric: bool) -> list[float]:
    if numeric and rows and (span := (rows[-1].at or 0) - (rows[0].at or 0)):
        start, length = plot.left + _INSET, plot.right - plot.left - 2 * _INSET
        return [start + length * float(((row.at or 0) - (rows[0].at or 0)) / span) for row in rows]
    pitch = (plot.right - plot.left) / max(len(rows), 1)
    return [plot.left + pitch * (index + 0.5) for index in range(len(rows))]


def _lines(
    table: Table, rows: list[Row], scale: axes.Scale, plot: Area, numeric: bool
) -> list[_Line]:
    places, lines = _places(rows, plot, numeric), []
    for index, name in enumerate(table.columns):
        points: list[Point | None] = []
        tips = {}
        for x, row in zip(places, rows, strict=True):
            value = axes.plotted(row.cells[index])
            point = None if value is None else (x, scale.place(value, plot.bottom, plot.top))
            points.append(point)
            if point:
                tips[point] = f"{name}, {row.label}: {row.cells[index].text}".lstrip(", ")
        runs = [list(filter(None, run)) for known, run in groupby(points, bool) if known]
        if runs:
            lines.append(_Line(index, name, runs, tips))
    return lines


def _ends_are_apart(lines: list[_Line], sizes: list[Point]) -> bool:
    ends = sorted((line.end[1], sizes[line.index][1]) for line in lines)
    together = len({line.end[0] for line in lines}) <= 1
    return together and all(y1 - y0 >= (h0 + h1) * 0.4 for (y0, h0), (y1, h1) in pairwise(ends))


def _marker(line: _Line, point: Point) -> Patch:
    corners, radius, start = _MARKERS[line.index % len(_MARKERS)]
    angles = (math.radians(start + 360 * corner / corners) for corner in range(corners))
    x, y = point
    outline = tuple((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles)
    hollow = (line.index + line.index // SERIES) % 2
    return Patch(outline, "paper" if hollow else line.ink, line.ink, line.tips.get(point, ""))


def _stroke(line: _Line, points: list[Point]) -> Stroke:
    return Stroke(tuple(points), line.ink, _WIDTH, _DASHES[line.index % len(_DASHES)])


def _draw_line(drawing: Drawing, line: _Line, every: int) -> None:
    for run in line.runs:
        if len(run) > 1:
            drawing.marks.append(_stroke(line, run))
        marked = run if every == 1 or len(run) == 1 else run[line.index % every :: every * 3]
        drawing.marks += [_marker(line, point) for point in marked]


def _name_in_margin(
    drawing: Drawing, lines: list[_Line], names: list[list[str]], plot: Area, keyed: bool
) -> None:
    """Lines that end together are told apart by a sample of each before its name."""

    def height(line: _Line) -> tuple[float, float]:
        heights = [y for run in line.runs for _, y in run]
        return round(line.end[1]), sum(heights) / len(heights)

    ordered = sorted(lines, key=height)
    depths = [len(names[line.index]) * SIZE * LEADING for line in ordered]
    middles = spread([line.end[1] for line in ordered], depths, plot.top - 5, plot.bottom + 3)
    for line, y in zip(ordered, middles, strict=True):
        if keyed:
            sample = _stroke(line, [(plot.right + 4, y), (plot.right + _KEY - 3, y)])
            drawing.marks += [sample, _marker(line, (plot.right + _KEY / 2, y))]
        x = plot.right + (_KEY if keyed else 2)
        drawing.write(names[line.index], x, y, ink=line.ink, bold=True)


def _draw_foot(
    drawing: Drawing, table: Table, rows: list[Row], places: list[float], plot: Area, numeric: bool
) -> None:
    foot = axes.edge(drawing, places, [row.label for row in rows], numeric=numeric)
    for x, _ in foot.labels:
        drawing.marks.append(Stroke(((x, plot.bottom), (x, plot.bottom + 2.5)), "muted"))
    foot.draw(drawing, plot.bottom + 1)
    drawing.height = plot.bottom + foot.depth + 2
    drawing.paragraph(table.row_heading, "muted", bold=True, centre=(plot.left + plot.right) / 2)
