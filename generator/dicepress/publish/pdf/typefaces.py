"""The fonts that a PDF embeds."""

import io
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from dicepress.figures.style.fonts import face, faces
from dicepress.figures.style.look import Look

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


def typefaces(look: Look, right_to_left: bool = False) -> list[Typeface]:
    own = [Typeface(f.role, f.family, f.weight, f.italic, f.data) for f in faces(look)]
    # A font that fields use is embedded whole, but its ligatures and small capitals then cannot
    # be copied or searched. So fields have a copy to themselves.
    fields = Typeface("fields", "Dicepress Fields", 400, False, face(look, "sans").data)
    spares = [Typeface(role, family, 400, False, _dejavu(file)) for role, family, file in _SPARES]
    if right_to_left:  # DejaVu then sets the text itself, unless the book has fonts for it.
        spares.append(Typeface(*_SPARES[0][:2], 700, False, _dejavu("DejaVuSans-Bold.ttf")))
    return [*own, fields, *spares]


def _dejavu(file: str) -> bytes:
    path = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{file}")
    return Path(str(path)).read_bytes()


@cache
def letters_in(font: bytes) -> frozenset[str]:
    from fontTools.ttLib import TTFont

    return frozenset(map(chr, TTFont(io.BytesIO(font), lazy=True).getBestCmap() or ()))
