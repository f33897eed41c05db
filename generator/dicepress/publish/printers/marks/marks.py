"""One fill, line, run of text, picture or group on a page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from dicepress.publish.printers.marks.shapes import Area, Box, Matrix

Colour = tuple[float, ...]
"""Grey, RGB or CMYK by its length, each part from 0 to 1."""


class Placed(NamedTuple):
    """A pattern or a soft mask, with the matrix that was in force for it."""

    source: Any
    matrix: Matrix


class State(NamedTuple):
    matrix: Matrix = Matrix()
    clips: tuple[Area, ...] = ()
    fill: Colour | Placed = (0,)
    stroke: Colour | Placed = (0,)
    fill_alpha: float = 1
    stroke_alpha: float = 1
    blend: str = "/Normal"
    mask: Placed | None = None
    line_width: float = 1
    line_style: tuple[tuple[str, str], ...] = ()
    """Each operator for dashes, caps and joins, with its operands."""
    font: Any = None
    font_size: float = 0
    text_mode: int = 0
    rise: float = 0


@dataclass(frozen=True)
class Mark:
    kind: Literal["path", "text", "picture", "gradient", "group"]
    state: State
    bounds: Box
    code: str = ""
    """What draws a path or text, once the state is set."""
    source: Any = None
    """A picture's, gradient's or group's own object."""
    fills: bool = False
    strokes: bool = False
    area: Area | None = None
    """Exactly what it covers, where a path can say that."""
    text_size: float = 0
    """As printed, in points."""
    parts: tuple["Mark", ...] = ()

    @property
    def paints(self) -> list[Colour | Placed]:
        return [self.state.fill] * self.fills + [self.state.stroke] * self.strokes

    @property
    def colours(self) -> list[Colour]:
        return [paint for paint in self.paints if not isinstance(paint, Placed)]

    @property
    def is_flat(self) -> bool:
        """A path or text in plain colours."""
        return self.kind in ("path", "text") and self.colours == self.paints

    @property
    def alphas(self) -> list[float]:
        state = self.state
        return [state.fill_alpha] * (self.fills or not self.strokes) + (
            [state.stroke_alpha] * self.strokes
        )

    @property
    def is_blended(self) -> bool:
        return self.state.mask is not None or self.state.blend != "/Normal"

    @property
    def is_transparent(self) -> bool:
        has_holes = self.kind == "picture" and "/SMask" in self.source
        return self.is_blended or has_holes or min(self.alphas) < 1

    @property
    def ppi(self) -> tuple[float, float]:
        """A picture's pixels to the inch, across and down."""
        width, height = self.state.matrix.scales
        return 72 * self.source["/Width"] / width, 72 * self.source["/Height"] / height


def with_parts(marks: Sequence[Mark]) -> Iterator[Mark]:
    for mark in marks:
        yield mark
        yield from with_parts(mark.parts)
