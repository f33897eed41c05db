"""Line charts. Each line has its own colour, dashes and marker, and its name beside it."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from dicepress.figures.charts import axes as edges
from dicepress.figures.charts.axes import Floats
from dicepress.figures.charts.drawing import BOLD, Drawing, depth
from dicepress.figures.charts.line_labels import beside_lines, spread
from dicepress.figures.style.colours import SERIES
from dicepress.figures.values import Table

_DASHES = ((), (5, 2), (1.3, 1.7), (6, 1.7, 1.3, 1.7), (2.8, 2.8))
_MARKERS = (("o", 3.5), ("s", 3.1), ("^", 3.9), ("D", 3.2), ("v", 3.9), ("p", 4.2))
_KEY = 27
_MARKER_SPACING = 8


def draw_lines(drawing: Drawing, table: Table) -> None:
    xs = np.arange(len(table.rows), dtype=float)
    limits = (-0.5, max(len(xs), 1) - 0.5)
    ats = sorted(row.at for row in table.rows if row.at is not None)
    if len(ats) == len(xs) > 0 and ats[0] < ats[-1]:
        table = replace(table, rows=tuple(sorted(table.rows, key=lambda row: row.at or 0)))
        # As shares of the span, because a row's number may be too large for a float.
        xs = np.array([(at - ats[0]) / (ats[-1] - ats[0]) for at in ats], float)
        limits = (-0.02, 1.02)
    series = {n: ys for n, ys in enumerate(edges.values_of(table).T) if not np.isnan(ys).all()}
    # A bare "2" beside a line says nothing.
    prefix = table.column_heading if edges.are_numbers(table.columns) else ""
    room = max(drawing.width * 0.26, 52)
    names = {n: drawing.wrap(f"{prefix} {table.columns[n]}", room, weight=BOLD) for n in series}
    height = max(
        min(drawing.width * 0.46, 175),
        edges.least_height(drawing, 135),
        sum(map(depth, names.values())),
    )
    axes = edges.add_value_axes(drawing, edges.value_scale(table, from_zero=False), height, 8)
    axes.set_xlim(limits)
    if series and len(table.columns) > 1:
        points = {n: axes.transData.transform(np.c_[xs, np.nan_to_num(series[n])]) for n in series}
        for column, values in series.items():
            points[column][np.isnan(values), 1] = np.nan
        _name_lines(drawing, axes, points, names)

    every = math.ceil(len(xs) * _MARKER_SPACING / axes.bbox.width)
    for column, values in reversed(series.items()):
        known = np.pad(~np.isnan(values), 1)
        spaced = np.arange(len(xs)) % (every * 3) == column % every if every > 1 else True
        # A missing cell breaks the line, so a point between two would not show unmarked.
        marked = np.flatnonzero(known[1:-1] & (spaced | ~(known[:-2] | known[2:]))).tolist()
        (line,) = axes.plot(xs, values, markevery=marked, clip_on=False, **_style(drawing, column))
        drawing.add_tips(line, [edges.tip(table, row, column) for row in marked])
    axes.tick_params("x", length=2.5, pad=1.5)
    edges.label_foot(drawing, axes, xs, table)


def _style(drawing: Drawing, column: int) -> dict[str, Any]:
    ink, (marker, size) = drawing.inks[f"series-{column % SERIES}"], _MARKERS[column % SERIES]
    hollow = (column + column // SERIES) % 2
    return {
        "color": ink,
        "dashes": _DASHES[column % len(_DASHES)],
        "marker": marker,
        "markersize": size,
        "markerfacecolor": drawing.inks["paper"] if hollow else ink,
    }


def _name_lines(
    drawing: Drawing, axes: Axes, points: dict[int, Floats], names: dict[int, str]
) -> None:
    """At their ends if those are apart, else along them, else in the margin with a sample each."""

    def write(column: int, x: float, y: float) -> None:
        ink = drawing.inks[f"series-{column % SERIES}"]
        drawing.figure.text(x, y, names[column], color=ink, weight=BOLD, va="center")

    sizes = {n: (drawing.measure(name, weight=BOLD), depth(name)) for n, name in names.items()}
    ends = {n: line[~np.isnan(line[:, 1])][-1] for n, line in points.items()}
    order = sorted(names, key=lambda n: (round(ends[n][1]), np.nanmean(points[n][:, 1]), -n))
    apart = len({x for x, _ in ends.values()}) == 1 and all(
        ends[upper][1] - ends[lower][1] >= (sizes[upper][1] + sizes[lower][1]) * 0.4
        for lower, upper in pairwise(order)
    )
    left, bottom, right, top = axes.bbox.extents
    room = Bbox.from_extents(left, bottom + 1, right, top + 6)
    if not apart and (spots := beside_lines(list(points.values()), list(sizes.values()), room)):
        for column, spot in zip(names, spots, strict=True):
            write(column, spot.x0, spot.intervaly.mean())
        return
    share = (ends[order[0]][0] - left) / (right - left)
    right = max(
        right - max(width for width, _ in sizes.values()) - (3 if apart else _KEY), left + 1
    )
    axes.set_position(Bbox.from_extents(left, bottom, right, top))
    x = min(left + share * (right - left) + 10, right + 3) if apart else right + _KEY
    middles = spread([ends[n][1] for n in order], [sizes[n][1] for n in order], bottom - 3, top + 5)
    for column, y in zip(order, middles, strict=True):
        write(column, x, y)
        if not apart:
            xs = np.linspace(right + 4, right + _KEY - 3, 3)
            drawing.figure.add_artist(Line2D(xs, [y] * 3, markevery=[1], **_style(drawing, column)))
