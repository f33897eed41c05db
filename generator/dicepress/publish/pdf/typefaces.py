"""The fonts that a PDF embeds."""

import io
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from dicepress.figures.fonts import face, faces
from dicepress.figures.look import Look

# DejaVu comes with matplotlib. It keeps symbols and code the same on every computer.
_SPARES = (
    ("symbols", "Dicepress Symbols", "DejaVuSans.ttf"),
    ("code", "Dicepress Code", "DejaVuSansMono.ttf"),
)


@dataclass(frozen=True)
class Typeface:
    role: str
    family: str
    weight: int
    italic: bool
    data: bytes


def typefaces(look: Look) -> list[Typeface]:
    own = [Typeface(f.role, f.family, f.weight, f.italic, f.data) for f in faces(look)]
    # A font that fields use is embedded whole, but its ligatures and small capitals then cannot
    # be copied or searched. So fields have a copy to themselves.
    fields = Typeface("fields", "Dicepress Fields", 400, False, face(look, "sans").data)
    spares = [Typeface(role, family, 400, False, _dejavu(file)) for role, family, file in _SPARES]
    return [*own, fields, *spares]


def _dejavu(file: str) -> bytes:
    path = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{file}")
    return Path(str(path)).read_bytes()


@cache
def letters_in(font: bytes) -> frozenset[str]:
    from fontTools.ttLib import TTFont

    return frozenset(map(chr, TTFont(io.BytesIO(font), lazy=True).getBestCmap() or ()))


@cache
def numeral(number: int) -> tuple[str, float]:
    """A number as an SVG path, 1 high and centred on the origin, and its width.

    As outlines, the numbers on drawn dice stay out of a PDF's text.
    """
    from fontTools.pens.svgPathPen import SVGPathPen
    from fontTools.pens.transformPen import TransformPen
    from fontTools.ttLib import TTFont

    bold = face(Look(), "sans", 700)
    font = TTFont(io.BytesIO(bold.data), lazy=True)
    glyphs, names = font.getGlyphSet(), font.getBestCmap()
    digits = [glyphs[names[ord(digit)]] for digit in str(number)]
    scale = 1 / font["OS/2"].sCapHeight
    width = scale * sum(digit.width for digit in digits)
    pen, x = SVGPathPen(glyphs, ntos=lambda value: f"{value:.3f}"), -width / 2
    for digit in digits:
        digit.draw(TransformPen(pen, (scale, 0, 0, -scale, x, 0.49)))
        x += scale * digit.width
    return pen.getCommands(), width
