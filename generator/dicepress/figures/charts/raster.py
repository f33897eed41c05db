"""A drawing as PNG, painted by matplotlib. Only charts.chart_png imports this."""

import contextlib
import io
import logging
import tempfile
import warnings
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, FontProperties, fontManager, get_font
from matplotlib.lines import Line2D
from PIL import Image, PngImagePlugin

from dicepress.figures.charts.drawing import BOLD, Drawing, Patch, Stroke, Words
from dicepress.figures.charts.svg import EDGE_WIDTH
from dicepress.figures.style.colours import paint
from dicepress.figures.style.fonts import advances, face

_DOTS_PER_INCH = 288
_MOST_DOTS = 8000
_ALIGNMENT = {"start": "left", "middle": "center", "end": "right"}


def png_file(drawing: Drawing, title: str, alt: str, margin: float) -> bytes:
    width, height = drawing.width + 2 * margin, drawing.height + 2 * margin
    dots = min(_DOTS_PER_INCH, _MOST_DOTS * 72 / height)
    with _own_settings(), _fonts(drawing) as fonts:
        figure = Figure(figsize=(width / 72, height / 72), dpi=dots, facecolor="white")
        canvas = FigureCanvasAgg(figure)
        page = figure.add_axes((0, 0, 1, 1))
        page.set_axis_off()
        page.set(xlim=(-margin, width - margin), ylim=(height - margin, -margin))
        _paint(page, drawing, fonts)
        canvas.draw()  # type: ignore[no-untyped-call]
        pixels = canvas.buffer_rgba()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGBA", pixels.shape[1::-1], bytes(pixels)).convert("RGB")
    words, written = PngImagePlugin.PngInfo(), io.BytesIO()
    words.add_itxt("Title", title)
    words.add_itxt("Description", alt)
    image.save(written, "PNG", pnginfo=words, dpi=(dots, dots), compress_level=3)
    return written.getvalue()


def _paint(page: Axes, drawing: Drawing, fonts: dict[bool, list[str]]) -> None:
    look = drawing.look
    for order, (_, group) in enumerate(groupby(_words_last(drawing), type)):
        marks = list(group)
        if patches := [mark for mark in marks if isinstance(mark, Patch)]:
            shapes = PolyCollection(
                [each.points for each in patches],
                facecolors=[paint(each.ink, look) for each in patches],
                edgecolors=[paint(each.edge, look) for each in patches],
                linewidths=EDGE_WIDTH,
                zorder=order,
            )
            page.add_collection(shapes, autolim=False)
        for mark in marks:
            if isinstance(mark, Stroke):
                xs, ys = zip(*mark.points, strict=True)
                colour = paint(mark.ink, look)
                line = Line2D(xs, ys, linewidth=mark.width, color=colour, zorder=order)
                line.set_dashes(mark.dashes or (None, None))
                page.add_artist(line)
            elif isinstance(mark, Words):
                page.text(
                    mark.x,
                    mark.y,
                    mark.text,
                    color=paint(mark.ink, look),
                    fontproperties=FontProperties(family=fonts[mark.bold], size=mark.size),
                    horizontalalignment=_ALIGNMENT[mark.anchor],
                    rotation=mark.turn,
                    rotation_mode="anchor",
                    zorder=order,
                )


def _words_last(drawing: Drawing) -> list[Stroke | Patch | Words]:
    """So that neighbouring patches are painted in one call."""
    return sorted(drawing.marks, key=lambda mark: isinstance(mark, Words))


@contextlib.contextmanager
def _own_settings() -> Iterator[None]:
    """The user's matplotlibrc has no say, and `$5 or $6` is not mathematics."""
    log = logging.getLogger("matplotlib.font_manager")
    level = log.level
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update(
            {
                "text.parse_math": False,
                "text.hinting": "no_hinting",
                "lines.scale_dashes": False,
                "lines.solid_capstyle": "butt",
            }
        )
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        log.setLevel(logging.ERROR)
        try:
            yield
        finally:
            log.setLevel(level)


@contextlib.contextmanager
def _fonts(drawing: Drawing) -> Iterator[dict[bool, list[str]]]:
    """Family names for plain and bold text. matplotlib reads fonts only from files."""
    letters = {each for mark in drawing.marks if isinstance(mark, Words) for each in mark.text}
    spares = _spare_families(letters - advances(face(drawing.look, "sans").data).keys())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        entries = {}
        for bold in (False, True):
            path = Path(folder, f"font-{bold}")
            path.write_bytes(_unpacked(face(drawing.look, "sans", BOLD if bold else 400).data))
            entries[bold] = FontEntry(str(path), name=str(path), size="scalable")
        fontManager.ttflist.extend(entries.values())
        try:
            yield {bold: [entry.name, *spares] for bold, entry in entries.items()}
        finally:
            for entry in entries.values():
                fontManager.ttflist.remove(entry)


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"wOF"):
        return data
    from fontTools.ttLib import TTFont

    font, written = TTFont(io.BytesIO(data)), io.BytesIO()
    font.flavor = None
    font.save(written)
    return written.getvalue()


def _spare_families(missing: set[str]) -> list[str]:
    """Installed fonts that have the letters which the book's own lacks."""
    spares = []
    ranked = sorted(fontManager.ttflist, key=lambda each: ("Sans" not in each.name, each.name))
    for entry in ranked if missing else ():
        with contextlib.suppress(OSError, RuntimeError):
            font = get_font(entry.fname)
            found = {letter for letter in missing if font.get_char_index(ord(letter))}
            if found and "Last Resort" not in entry.name:
                spares.append(entry.name)
                missing = missing - found
        if not missing:
            break
    return spares
