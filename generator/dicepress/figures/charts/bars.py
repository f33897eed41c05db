"""Bar charts: upright along a run of numbers, and lying down beside names."""

from dicepress.figures.charts import axes
from dicepress.figures.charts.drawing import LEADING, SIZE, Drawing, Patch, Stroke, rectangle
from dicepress.figures.charts.line_labels import Area
from dicepress.figures.style.colours import SERIES
from dicepress.figures.values import Chart, Row, Table

_MOST_LYING = 40
_VALUE_SIZE = 7.0
_FILLED = 0.78
_PLAIN_BARS = 3
_THIN = 2.0


def draw_bars(drawing: Drawing, chart: Chart) -> None:
    table = chart.data
    several = len(table.columns) > 1
    heading = chart.value_heading or ("" if several else "".join(table.columns))
    drawing.paragraph(heading, "muted", bold=True)
    if several:
        _draw_key(drawing, table)
    numeric = all(row.at is not None for row in table.rows)
    widest = max((drawing.measure(row.label) for row in table.rows), default=0)
    crowded = (widest + 6) * len(table.rows) > drawing.width - 30
    if not numeric and crowded and len(table.rows) * len(table.columns) <= _MOST_LYING:
        _draw_lying(drawing, table)
    else:
        _draw_upright(drawing, table, numeric)


def _draw_bar(drawing: Drawing, index: int, area: Area, tip: str = "") -> None:
    thin = min(area.right - area.left, area.bottom - area.top) < _THIN
    edge, fill = f"series-{index % SERIES}", f"bar-{index % SERIES}"
    outline = rectangle(area.left, area.top, area.right, area.bottom)
    drawing.marks.append(Patch(outline, edge if thin else fill, "none" if thin else edge, tip))
    if index < _PLAIN_BARS or thin:
        return
    # Lightness alone tells only a few greys apart, so later series are striped.
    pitch = 2.5 + index // SERIES * 1.5
    if index % 3 != 1:
        for step in range(1, int((area.bottom - area.top) / pitch) + 1):
            y = area.top + step * pitch
            drawing.marks.append(Stroke(((area.left, y), (area.right, y)), edge))
    if index % 3 != 0:
        for step in range(1, int((area.right - area.left) / pitch) + 1):
            x = area.left + step * pitch
            drawing.marks.append(Stroke(((x, area.top), (x, area.bottom)), edge))


def _draw_key(drawing: Drawing, table: Table) -> None:
    x, y = 0.5, drawing.height + 6
    if table.column_heading:
        heading = drawing.wrap(f"{table.column_heading}:", drawing.width, most=1)
        drawing.write(heading, 0, y, ink="muted")
        x += drawing.measure(heading[0]) + 6
    for index, name in enumerate(table.columns):
        label = drawing.wrap(name, drawing.width - 14, most=1)
        width = 11 + drawing.measure(label[0])
        if x > 1 and x + width > drawing.width:
            x, y = 0.5, y + 12
        _draw_bar(drawing, index, Area(x, y - 4, x + 8, y + 4))
        drawing.write(label, x + 11, y)
        x += width + 10
    drawing.height = y + 8


def _tip(table: Table, row: Row, index: int) -> str:
    return f"{table.columns[index]}, {row.label}: {row.cells[index].text}".lstrip(", ")


def _widest_value(drawing: Drawing, table: Table) -> float:
    texts = {cell.text for row in table.rows for cell in row.cells if cell.value is not None}
    return max((drawing.measure(text, _VALUE_SIZE) for text in texts), default=0)


def _draw_upright(drawing: Drawing, table: Table, numeric: bool) -> None:
    scale = axes.value_scale(table, from_zero=True)
    left, right = axes.scale_width(drawing, scale), drawing.width - 1
    pitch = (right - left) / max(len(table.rows), 1)
    count = max(len(table.columns), 1)
    # Gaps between very thin bars would only shimmer.
    solid = pitch < _THIN
    width = pitch / count if solid else min(pitch * _FILLED / count, 36)
    gap = 0 if solid else min(width * 0.12, 1.2)
    labelled = _widest_value(drawing, table) + 1 <= (pitch if count == 1 else width)
    top = drawing.height + (12 if labelled else 7)
    bottom = top + max(min(drawing.width * 0.42, 160), 125)
    axes.draw_scale(drawing, scale, left, top, right, bottom)
    zero = scale.place(0, bottom, top)
    places = [left + pitch * (index + 0.5) for index in range(len(table.rows))]
    for centre, row in zip(places, table.rows, strict=True):
        for index, cell in enumerate(row.cells):
            if (value := axes.plotted(cell)) is None:
                continue
            x, y = centre + width * (index - count / 2), scale.place(value, bottom, top)
            area = Area(x, min(y, zero), x + width - gap, max(y, zero))
            _draw_bar(drawing, index, area, _tip(table, row, index))
            if labelled:
                middle = y + 5.5 if value < 0 else y - 5
                across = (area.left + area.right) / 2
                drawing.write([cell.text], across, middle, "middle", size=_VALUE_SIZE)
    foot = axes.edge(drawing, places, [row.label for row in table.rows], numeric=numeric)
    below = bottom + (8 if labelled and scale.ticks[0] < 0 else 0)
    foot.draw(drawing, below)
    drawing.height = below + foot.depth + 1
    drawing.paragraph(table.row_heading, "muted", bold=True, centre=(left + right) / 2)


def _draw_lying(drawing: Drawing, table: Table) -> None:
    """Each bar has its value at its end, so no scale is drawn."""
    names = [drawing.wrap(row.label, drawing.width * 0.36) for row in table.rows]
    margin = max(drawing.measure(line) for lines in names for line in lines)
    values = [0.0, *axes.values_of(table)]
    low, high = min(values), max(values)
    room = min(_widest_value(drawing, table), drawing.width / 5) + 4
    left, right = margin + 6 + (room if low < 0 else 0), drawing.width - room
    scale = axes.Scale((low, high if high > low else low + 1), ())
    zero = scale.place(0, left, right)
    thickness = 11 if len(table.columns) == 1 else 9
    y = top = drawing.height + 2
    for lines, row in zip(names, table.rows, strict=True):
        depth = max(thickness * len(row.cells), len(lines) * SIZE * LEADING) + 4
        drawing.write(lines, margin, y + depth / 2, "end")
        for index, cell in enumerate(row.cells):
            start = y + depth / 2 + thickness * (index - len(row.cells) / 2)
            middle = start + thickness / 2
            if (value := axes.plotted(cell)) is None:
                drawing.write(["–"], zero + 3, middle, ink="muted", size=_VALUE_SIZE)
                continue
            x = scale.place(value, left, right)
            area = Area(min(x, zero), start + 0.7, max(x, zero), start + thickness - 0.7)
            _draw_bar(drawing, index, area, _tip(table, row, index))
            if value < 0:
                drawing.write([cell.text], x - 3, middle, "end", size=_VALUE_SIZE)
            else:
                drawing.write([cell.text], x + 3, middle, size=_VALUE_SIZE)
        y += depth
    drawing.marks.append(Stroke(((zero, top), (zero, y)), "muted"))
    drawing.height = y + 2
