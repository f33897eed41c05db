"""A page's marks with nothing left that shows what lies under it.

A see-through colour that lies on one flat colour is mixed with it, and stays a shape or text.
Anything else that is see-through, and every gradient and pattern, becomes a patch: a picture of the
page as drawn so far, cut to that mark's shape. What is drawn later stays as it is.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dicepress.publish.printers.conversion.inks import as_rgb
from dicepress.publish.printers.conversion.rendering import View
from dicepress.publish.printers.marks.marks import Colour, Mark, Placed, State, with_parts
from dicepress.publish.printers.marks.shapes import UNIT, Area, Box

_PAPER = (1.0, 1.0, 1.0)
_PICTURE_PPI, _EDGE_PPI = 300, 600


@dataclass(frozen=True)
class Patch:
    """A picture that is still to be drawn, and the mark that will place it."""

    view: View
    mark: Mark


def flattened(marks: Sequence[Mark], most_ppi: int) -> Iterator[Mark | Patch]:
    """Pictures come as patches too, as drawing one decodes it and fills its holes."""
    below: list[Mark] = []
    for mark in marks:
        is_solid = mark.is_flat and not mark.is_transparent
        ground = _PAPER if is_solid else _flat_ground(mark.bounds, below)
        if is_solid:
            yield mark
        elif mark.kind == "picture" and not mark.is_blended and (ground or not mark.is_transparent):
            yield _picture(mark, ground or _PAPER, most_ppi)
        elif ground and (mixed := _mixed(mark, ground)):
            yield from mixed
            below += mixed
            continue
        else:
            yield _patch(mark, [each for each in below if _reach(each).meets(_reach(mark))])
        below.append(mark)


def _reach(mark: Mark) -> Box:
    """Bounds that leave room for a letter's accents and tails, and a line's pointed corners."""
    if mark.parts:
        return Box.round(corner for part in mark.parts for corner in _reach(part).corners)
    point = 2 * mark.state.line_width * max(mark.state.matrix.scales) * mark.strokes
    return mark.bounds.grown(0.4 * mark.text_size + point)


def _flat_ground(box: Box, below: Sequence[Mark]) -> Colour | None:
    """The one colour under all of the box, if it is certain that there is only one."""
    # Runs of text that only stand side by side have bounds that touch.
    met = (each for each in reversed(below) if each.bounds.grown(-0.05).meets(box))
    top = next(met, None)
    if top is None:
        return _PAPER
    is_plain = top.is_flat and not top.is_transparent and top.area and top.bounds.holds(box)
    if is_plain and all(area and area.is_box for area in (top.area, *top.state.clips)):
        return top.colours[0]
    return None


def _mixed(mark: Mark, ground: Colour, fade: float = 1) -> list[Mark] | None:
    """The mark in solid colours that look the same on that ground, if there are such."""
    state = mark.state
    if mark.is_blended:
        return None
    if mark.kind == "group":
        if any(part.is_transparent or not part.is_flat for part in mark.parts):
            return None
        return [new for part in mark.parts for new in _mixed(part, ground, state.fill_alpha) or ()]
    # A see-through outline shows half of the fill under it.
    if not mark.is_flat or (mark.fills and mark.strokes and state.stroke_alpha < 1):
        return None

    def mix(paint: Colour | Placed, alpha: float) -> Colour | Placed:
        if isinstance(paint, Placed) or alpha == 1:
            return paint
        if len(paint) == 4 and ground == _PAPER:
            return tuple(alpha * part for part in paint)
        pairs = zip(as_rgb(paint), as_rgb(ground), strict=True)
        return tuple(alpha * over + (1 - alpha) * under for over, under in pairs)

    fill = mix(state.fill, fade * state.fill_alpha)
    stroke = mix(state.stroke, fade * state.stroke_alpha)
    solid = state._replace(fill=fill, stroke=stroke, fill_alpha=1, stroke_alpha=1)
    return [replace(mark, state=solid)]


def _picture(mark: Mark, ground: Colour, most_ppi: int) -> Patch:
    """With its own pixels, unless it has more than the printer can use."""
    across, down = (
        max(1, math.floor(mark.source[key] * min(1, most_ppi / ppi)))
        for key, ppi in zip(("/Width", "/Height"), mark.ppi, strict=True)
    )
    paper = Mark("path", State(fill=ground), UNIT, "0 0 1 1 re f", fills=True)
    alone = replace(mark, state=State(fill_alpha=mark.state.fill_alpha))
    placed = replace(mark, state=mark.state._replace(fill_alpha=1))
    return Patch(([paper, alone], UNIT, (across, down)), placed)


def _patch(mark: Mark, below: list[Mark]) -> Patch:
    marks = [*below, mark]
    has_edges = mark.strokes or any(each.kind == "text" for each in with_parts(marks))
    scale = (_EDGE_PPI if has_edges else _PICTURE_PPI) / 72
    # On one grid for the whole page, patches that overlap agree pixel for pixel.
    wanted = _reach(mark).within(mark.state.clips[0].bounds)
    left, bottom = math.floor(wanted.left * scale), math.floor(wanted.bottom * scale)
    right, top = math.ceil(wanted.right * scale), math.ceil(wanted.top * scale)
    box = Box(left / scale, bottom / scale, right / scale, top / scale)
    clips = (*mark.state.clips, *filter(None, [mark.area]))
    placed = Mark("picture", State(box.matrix, clips), box, area=Area.inside(box.path))
    return Patch((marks, box, (right - left, top - bottom)), placed)
