"""A chart for print, for the site and as picture files. The same chart gives the same bytes."""

import importlib
import sys
import tempfile
from pathlib import Path

from markupsafe import Markup

from dicepress.core.cache import cached
from dicepress.core.workers import working_in
from dicepress.figures.charts.bars import draw_bars
from dicepress.figures.charts.drawing import Drawing
from dicepress.figures.charts.heatmap import draw_heatmap
from dicepress.figures.charts.lines import draw_lines
from dicepress.figures.charts.svg import inline_svg, svg_file
from dicepress.figures.style.look import Look
from dicepress.figures.values import Chart

PRINT_WIDTH = 326.0
"""In points: the 115 mm of text on an A5 page."""
_FILE_WIDTH, _FILE_MARGIN = 380.0, 14.0
# Text keeps its size on a phone only if the chart is laid out again for it.
_SCREEN_WIDTHS = {"chart-wide": 410.0, "chart-narrow": 236.0}
_KINDS = {"lines": draw_lines, "bars": draw_bars, "heatmap": draw_heatmap}


def lay_out(chart: Chart, look: Look, width: float, *, titled: bool = False) -> Drawing:
    drawing = Drawing(look, width)
    if titled:
        drawing.paragraph(chart.title, size=11.5, bold=True)
        drawing.height += 3
    _KINDS[chart.kind](drawing, chart)
    if titled and chart.data.note:
        drawing.height += 4
        drawing.paragraph(chart.data.note, "muted", 7)
    return drawing


@cached
def chart_svg(chart: Chart, look: Look, width: float = PRINT_WIDTH) -> bytes:
    """For a page that has the book's fonts and prints the title and note. `width` is in points."""
    return svg_file(lay_out(chart, look, width), chart.title, chart.alt)


@cached
def standalone_svg(chart: Chart, look: Look) -> bytes:
    """With its title, its note, white paper and the letters that it needs."""
    drawing = lay_out(chart, look, _FILE_WIDTH, titled=True)
    return svg_file(drawing, chart.title, chart.alt, _FILE_MARGIN)


def _load_matplotlib() -> None:
    """It reads the first matplotlibrc that it finds, from the current folder on: an empty one."""
    if "matplotlib" not in sys.modules:
        with tempfile.TemporaryDirectory() as folder, working_in(folder):
            Path("matplotlibrc").touch()
            importlib.import_module("matplotlib")


@cached
def chart_png(chart: Chart, look: Look) -> bytes:
    """The same picture as `standalone_svg`."""
    _load_matplotlib()
    from dicepress.figures.charts.raster import png_file

    drawing = lay_out(chart, look, _FILE_WIDTH, titled=True)
    return png_file(drawing, chart.title, chart.alt, _FILE_MARGIN)


@cached
def chart_inline(chart: Chart, look: Look) -> Markup:
    """A wide and a narrow <svg> in the site's inks, of which its stylesheet shows one."""
    return Markup(
        "".join(
            inline_svg(lay_out(chart, look, width), chart.alt or chart.title, css_class)
            for css_class, width in _SCREEN_WIDTHS.items()
        )
    )


def chart_files(chart: Chart, look: Look) -> dict[str, bytes]:
    """What the charts/ folder holds for one chart."""
    return {
        f"{chart.id}.svg": standalone_svg(chart, look),
        f"{chart.id}.png": chart_png(chart, look),
    }
