"""Shaded grids. Cells show their figures where those fit, and a key explains them where not."""

from dicepress.figures.charts import axes
from dicepress.figures.charts.drawing import LEADING, SIZE, Drawing, Patch, rectangle
from dicepress.figures.style.colours import HEAT_STEPS
from dicepress.figures.values import Cell, Chart, Table

_TALLEST = 300
_SMALLEST_TYPE = 6.0


def draw_heatmap(drawing: Drawing, chart: Chart) -> None:
    table = chart.data
    drawing.paragraph(chart.value_heading, "muted", bold=True)
    room = drawing.width * 0.28
    names = [drawing.wrap(row.label, room) for row in table.rows]
    natural = max(15, max(map(len, names), default=1) * SIZE * LEADING + 3)
    depth = min(natural, _TALLEST / max(len(names), 1))
    if depth < natural:
        most = max(int(depth / (SIZE * LEADING)), 1)
        names = [drawing.wrap(row.label, room, most=most) for row in table.rows]
    corner = drawing.wrap(table.row_heading, room, bold=True, most=2)
    widths = [drawing.measure(line) for lines in names for line in lines]
    left = max([*widths, *(drawing.measure(line, bold=True) for line in corner)]) + 5
    width = (drawing.width - left) / max(len(table.columns), 1)

    drawing.paragraph(table.column_heading, "muted", bold=True, centre=(left + drawing.width) / 2)
    places = [left + width * (index + 0.5) for index in range(len(table.columns))]
    numeric = axes.are_numbers(table.columns)
    head = axes.edge(drawing, places, table.columns, numeric=numeric, above=True)
    corner_depth = len(corner) * SIZE * LEADING
    top = drawing.height + max(head.depth, corner_depth + 4) - 2
    head.draw(drawing, top, "text", above=True)
    drawing.write(corner, left - 5, top - 3 - corner_depth / 2, "end", "muted", bold=True)

    middles = [top + depth * (index + 0.5) for index in range(len(names))]
    for index in axes.thinned(middles, [row.label for row in table.rows], SIZE):
        drawing.write(names[index], left - 5, middles[index], "end")
    figures_fit = _draw_cells(drawing, table, places, middles, width, depth)
    drawing.height = top + depth * len(names) + 4
    if not figures_fit:
        _draw_key(drawing, table, left)


def _draw_cells(
    drawing: Drawing,
    table: Table,
    places: list[float],
    middles: list[float],
    width: float,
    depth: float,
) -> bool:
    texts = {cell.text for row in table.rows for cell in row.cells}
    widest = max([1.0, *(drawing.measure(text, 1) for text in texts)])
    size = min(SIZE, (width - 2) / widest, depth - 2)
    fits = size >= _SMALLEST_TYPE
    values = axes.values_of(table) or [0]
    low, high = min(values), max(values)
    gap = 0.4 if min(width, depth) > 5 else 0
    across, down = width / 2 - gap, depth / 2 - gap
    for y, row in zip(middles, table.rows, strict=True):
        for x, column, cell in zip(places, table.columns, row.cells, strict=True):
            ink = "muted"
            if (value := axes.plotted(cell)) is not None:
                step = round((value - low) / (high - low) * (HEAT_STEPS - 1)) if high > low else 3
                ink = f"on-heat-{step}"
                outline = rectangle(x - across, y - down, x + across, y + down)
                tip = "" if fits or not gap else f"{row.label}, {column}: {cell.text}"
                drawing.marks.append(Patch(outline, f"heat-{step}", tip=tip))
            if fits:
                drawing.write([cell.text], x, y, "middle", ink, size)
    return fits


def _draw_key(drawing: Drawing, table: Table, left: float) -> None:
    cells = [cell for row in table.rows for cell in row.cells if axes.plotted(cell) is not None]
    if not cells:
        return

    def size(cell: Cell) -> float:
        return axes.plotted(cell) or 0

    lowest, highest = min(cells, key=size).text, max(cells, key=size).text
    y, x = drawing.height + 6, left + drawing.measure(lowest) + 4
    drawing.write([lowest], left, y, ink="muted")
    for step in range(HEAT_STEPS):
        outline = rectangle(x + step * 7, y - 3.5, x + step * 7 + 7, y + 3.5)
        drawing.marks.append(Patch(outline, f"heat-{step}"))
    drawing.write([highest], x + HEAT_STEPS * 7 + 4, y, ink="muted")
    drawing.height = y + 7
