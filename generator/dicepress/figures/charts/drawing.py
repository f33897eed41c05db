"""A chart once it is laid out: strokes, shapes and words, in points from the top left.

One layout serves print, the site and the picture files, so they cannot disagree.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from dicepress.figures.style.fonts import advances, face
from dicepress.figures.style.look import Look

Point: TypeAlias = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

SIZE = 8.0
LEADING = 1.18
BOLD = 600
# From the middle of a figure or capital to its baseline, in ems.
_HALF_HEIGHT = 0.33


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    ink: str
    width: float = 0.5
    dashes: tuple[float, ...] = ()


@dataclass(frozen=True)
class Patch:
    points: tuple[Point, ...]
    ink: str
    edge: str = "none"
    tip: str = ""
    """What the site shows when it is pointed at."""


@dataclass(frozen=True)
class Words:
    text: str
    x: float
    y: float
    """The baseline."""
    anchor: Anchor = "start"
    ink: str = "text"
    size: float = SIZE
    bold: bool = False
    turn: float = 0
    """Degrees anticlockwise about (x, y)."""


@dataclass
class Drawing:
    look: Look
    width: float
    height: float = 0
    marks: list[Stroke | Patch | Words] = field(default_factory=list)

    def measure(self, text: str, size: float = SIZE, *, bold: bool = False) -> float:
        widths = advances(face(self.look, "sans", BOLD if bold else 400).data)
        return size * sum(widths[each] if each in widths else _guess(each) for each in text)

    def wrap(
        self, text: str, room: float, size: float = SIZE, *, bold: bool = False, most: int = 3
    ) -> list[str]:
        """Lines no wider than `room`, broken at spaces or after + / - where that is enough."""

        def fits(line: str) -> bool:
            return self.measure(line.rstrip(), size, bold=bold) <= room + 0.01

        lines = [""]
        for word in re.findall(r"[^ +/-]*[+/-]* ?", " ".join(text.split())):
            for piece in [word] if fits(word) else word:
                if lines[-1] and not fits(lines[-1] + piece):
                    if len(lines) == most:
                        return [*map(str.strip, lines[:-1]), lines[-1].rstrip()[:-2] + "…"]
                    lines.append("")
                lines[-1] += piece
        return [line.strip() for line in lines]

    def write(
        self,
        lines: list[str],
        x: float,
        middle: float,
        anchor: Anchor = "start",
        ink: str = "text",
        size: float = SIZE,
        *,
        bold: bool = False,
    ) -> None:
        """Add lines of text, centred on the height `middle`."""
        first = middle - (len(lines) - 1) * size * LEADING / 2 + size * _HALF_HEIGHT
        self.marks += [
            Words(line, x, first + index * size * LEADING, anchor, ink, size, bold)
            for index, line in enumerate(lines)
            if line
        ]

    def paragraph(
        self,
        text: str,
        ink: str = "text",
        size: float = SIZE,
        *,
        bold: bool = False,
        centre: float | None = None,
    ) -> None:
        """Add text beneath all that is drawn so far."""
        if not text.strip():
            return
        room = self.width if centre is None else 2 * min(centre, self.width - centre)
        lines = self.wrap(text, room, size, bold=bold, most=30)
        depth = len(lines) * size * LEADING
        anchor: Anchor = "start" if centre is None else "middle"
        self.write(lines, centre or 0, self.height + depth / 2, anchor, ink, size, bold=bold)
        self.height += depth + 2


def _guess(letter: str) -> float:
    """The width of a letter that some other font will have to draw."""
    if unicodedata.combining(letter):
        return 0
    return 1 if unicodedata.east_asian_width(letter) in "WF" else 0.65


def rectangle(left: float, top: float, right: float, bottom: float) -> tuple[Point, ...]:
    return (left, top), (right, top), (right, bottom), (left, bottom)
