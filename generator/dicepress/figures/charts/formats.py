"""A chart for print, for the site and as picture files. The same chart gives the same bytes."""

import contextlib
from pathlib import Path

from markupsafe import Markup

from dicepress.core.cache import cached
from dicepress.figures.style.look import Look
from dicepress.figures.values import Chart

PRINT_WIDTH = 326.0
"""In points: the 115 mm of text on an A5 page."""
_FILE_WIDTH = 380.0
# Text keeps its size on a phone only if the chart is laid out again for it.
_SCREEN_WIDTHS = {"chart-wide": 410.0, "chart-narrow": 236.0}


@cached
def _picture(chart: Chart, look: Look, width: float, form: str) -> bytes:
    """Matplotlib is slow to load, so only a chart that is not stored imports it."""
    # Loading reads any matplotlibrc in the current folder, and a broken one would stop it.
    away = contextlib.chdir(Path(__file__).parent)
    with away if Path("matplotlibrc").exists() else contextlib.nullcontext():
        from dicepress.figures.charts.pictures import picture
    return picture(chart, look, width, form)


def chart_svg(chart: Chart, look: Look, width: float = PRINT_WIDTH) -> bytes:
    """For a page that has the book's fonts and prints the title and note. `width` is in points."""
    return _picture(chart, look, width, "print")


def standalone_svg(chart: Chart, look: Look) -> bytes:
    """With its title, its note, white paper and the letters that it needs."""
    return _picture(chart, look, _FILE_WIDTH, "svg")


def chart_png(chart: Chart, look: Look, width: float = _FILE_WIDTH) -> bytes:
    """The same picture as `standalone_svg`. `width` is in points."""
    return _picture(chart, look, width, "png")


def chart_inline(chart: Chart, look: Look) -> Markup:
    """A wide and a narrow <svg> in the site's inks, of which its stylesheet shows one."""
    both = (_picture(chart, look, width, name) for name, width in _SCREEN_WIDTHS.items())
    return Markup(b"".join(both).decode())


def chart_wide(chart: Chart, look: Look) -> Markup:
    """The wide one alone, in half the time."""
    return Markup(_picture(chart, look, _SCREEN_WIDTHS["chart-wide"], "chart-wide").decode())


def chart_files(chart: Chart, look: Look) -> dict[str, bytes]:
    """What the charts/ folder holds for one chart."""
    return {
        f"{chart.id}.svg": standalone_svg(chart, look),
        f"{chart.id}.png": chart_png(chart, look),
    }
