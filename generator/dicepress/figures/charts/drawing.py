"""A Matplotlib figure in the book's type and colours, filled from the top down.

The figure is one point square, so its coordinates are points, with y negative below the top edge.
The part that was filled is what gets saved. That fits the height to the content, at half the cost
of constrained layout.
"""

import atexit
import contextlib
import functools
import io
import logging
import re
import shutil
import tempfile
import threading
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager, get_font
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from dicepress.figures.style import fonts
from dicepress.figures.style.look import Look

SIZE = 8.0
LEADING = 9.4
BOLD = 600
_ONE_AT_A_TIME = threading.Lock()  # Matplotlib's settings are shared by all threads.
_STYLE = Path(__file__).with_name("charts.mplstyle")
_INKS = {
    "text.color": "text",
    "grid.color": "grid",
    "xtick.color": "muted",
    "ytick.color": "muted",
    "savefig.facecolor": "paper",
}


def plain(text: str) -> str:
    """On one line, and without the control characters that XML has no way to write."""
    return " ".join(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text).split())


def depth(text: str) -> float:
    return (text.count("\n") + 1) * LEADING


class Drawing:
    def __init__(self, look: Look, inks: Mapping[str, str], width: float) -> None:
        self.look, self.inks, self.width = look, inks, width
        self.bottom = -0.5
        self.tips: dict[str, Sequence[str]] = {}
        self.figure = Figure(figsize=(1 / 72, 1 / 72), dpi=72)
        FigureCanvasAgg(self.figure)

    def measure(self, text: str, size: float = SIZE, weight: int = 400) -> float:
        """From the font's own table: asking Matplotlib about every trial line is slow."""
        widths = fonts.advances(fonts.face(self.look, "sans", weight).data)
        lines = text.split("\n")
        return size * max(sum(widths.get(each) or _guess(each) for each in line) for line in lines)

    def wrap(
        self, text: str, room: float, size: float = SIZE, weight: int = 400, *, most: int = 3
    ) -> str:
        """Lines no wider than `room`, broken at spaces or after + / - where that is enough."""

        def fits(line: str) -> bool:
            return self.measure(line.rstrip(), size, weight) <= room + 0.01

        lines = [""]
        for word in re.findall(r"[^ +/-]*[+/-]* ?", plain(text)):
            for piece in [word] if fits(word) else word:
                if lines[-1] and not fits(lines[-1] + piece):
                    lines.append("")
                lines[-1] += piece
        if len(lines) > most:
            lines[most - 1 :] = [lines[most - 1].rstrip()[:-2] + "…"]
        return "\n".join(map(str.strip, lines))

    def paragraph(
        self, text: str, ink: str = "muted", size: float = SIZE, weight: int = BOLD, x: float = 0
    ) -> None:
        """Add text beneath all that is drawn so far, centred on `x` if that is given."""
        room = 2 * min(x, self.width - x) if x else self.width
        if text := self.wrap(text, room, size, weight, most=30):
            font = {"color": self.inks[ink], "size": size, "weight": weight}
            self.figure.text(x, self.bottom, text, font, ha="center" if x else "left", va="top")
            self.bottom -= depth(text) * size / SIZE + 2

    def add_axes(self, left: float, right: float, height: float, gap: float) -> Axes:
        """Add axes `gap` beneath all that is drawn so far."""
        self.bottom -= gap + height
        axes = self.figure.add_axes((left, self.bottom, max(right - left, 1), height))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_label_coords(0, 0)  # Or it measures every tick to place an empty label.
        return axes

    def add_tips(self, artist: Artist, tips: Sequence[str]) -> None:
        """What the site shows when each of an artist's last marks is pointed at."""
        artist.set_gid(name := f"tips-{len(self.tips)}")
        self.tips[name] = tips

    def add_spare_fonts(self) -> None:
        """Installed fonts stand in for the letters that the book's own lacks."""
        texts = self.figure.findobj(Text)
        missing = {letter for text in texts for letter in text.get_text()} - {"\n"}
        missing -= fonts.advances(fonts.face(self.look, "sans").data).keys()
        ranked = sorted(fontManager.ttflist, key=lambda each: ("Sans" not in each.name, each.name))
        for entry in (each for each in ranked if missing and "Last Resort" not in each.name):
            with contextlib.suppress(OSError, RuntimeError):
                has = get_font(entry.fname).get_char_index
                if found := {letter for letter in missing if has(ord(letter))}:
                    missing -= found
                    for text in texts:
                        text.set_fontfamily([*text.get_fontfamily(), entry.name])

    def save(self, kind: str, margin: float = 0, **options: Any) -> bytes:
        filled = Bbox.from_extents(0, self.bottom, self.width, 0).padded(margin)
        inches, written = Bbox(filled.get_points() / 72), io.BytesIO()
        self.figure.savefig(written, format=kind, bbox_inches=inches, **options)
        return written.getvalue()


def _guess(letter: str) -> float:
    """The width of a letter that some other font will have to draw."""
    if unicodedata.combining(letter):
        return 0
    return 1 if unicodedata.east_asian_width(letter) in "WF" else 0.65


@functools.cache
def _font_file(data: bytes) -> Path:
    """Matplotlib reads fonts only from files, and keeps them open."""
    path = Path(tempfile.mkdtemp(), "font.ttf")
    atexit.register(shutil.rmtree, path.parent, ignore_errors=True)
    path.write_bytes(fonts.with_leading(data, LEADING / SIZE))
    return path


@contextlib.contextmanager
def styled(look: Look, inks: Mapping[str, str], width: float, salt: str) -> Iterator[Drawing]:
    """A drawing under our settings alone, which are then undone. SVG ids are made from `salt`."""
    paths = {each: _font_file(fonts.face(look, "sans", each).data) for each in (400, BOLD)}
    # Matplotlib remembers the file that it found for a name, so the name says which files.
    family = " ".join(map(str, paths.values()))
    own: dict[Any, Any] = {"font.family": [family], "svg.hashsalt": salt}
    own |= dict(look.theme.charts)
    own |= {setting: inks[ink] for setting, ink in _INKS.items()}
    with _ONE_AT_A_TIME, style.context(["default", _STYLE, own]), contextlib.ExitStack() as undo:
        for weight, path in paths.items():
            entry = FontEntry(str(path), name=family, weight=weight, size="scalable")
            fontManager.ttflist.append(entry)
            undo.callback(fontManager.ttflist.remove, entry)
        undo.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        log = logging.getLogger("matplotlib.font_manager")
        undo.callback(log.setLevel, log.level)
        log.setLevel(logging.ERROR)  # A spare font need not have a bold.
        yield Drawing(look, inks, width)
