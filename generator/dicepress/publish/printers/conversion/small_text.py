"""Small text in grey, which one ink prints. Inks that are a hair out of line blur small letters."""

from collections.abc import Sequence
from dataclasses import replace

from dicepress.publish.printers.conversion.inks import as_rgb, lightness
from dicepress.publish.printers.marks.marks import Colour, Mark, Placed

_PALE = 0.75
_NEARLY_GREY = 0.1


def in_black_alone(marks: Sequence[Mark], largest: float) -> list[Mark]:
    """`largest` is the size, in points, up to which text is changed."""
    grounds: list[Mark] = []
    changed = []
    for mark in marks:
        if 0 < round(mark.text_size, 2) <= largest:
            fill, stroke = (
                _grey(each, mark, grounds) for each in (mark.state.fill, mark.state.stroke)
            )
            mark = replace(mark, state=mark.state._replace(fill=fill, stroke=stroke))
        elif _is_ground(mark):
            grounds.append(mark)
        changed.append(mark)
    return changed


def _is_ground(mark: Mark) -> bool:
    # A frame is one path with a hole in it, and is no ground for what it holds.
    is_whole = mark.area is not None and sum(step == "m" for step, _ in mark.area.path) == 1
    return is_whole and mark.is_flat and not mark.is_transparent


def _grey(paint: Colour | Placed, text: Mark, grounds: Sequence[Mark]) -> Colour | Placed:
    """A grey keeps its tone. A colour stood out by its hue, so it becomes solid black or white."""
    if isinstance(paint, Placed) or (len(paint) == 4 and not any(paint[:3])):
        return paint
    light, rgb = lightness(paint), as_rgb(paint)
    if max(rgb) - min(rgb) < _NEARLY_GREY:
        return (light,)
    ground = next((each for each in reversed(grounds) if each.bounds.holds(text.bounds)), None)
    # With no flat colour under it, pale text is most likely on a dark picture.
    is_white = light > lightness(ground.colours[0]) if ground else light > _PALE
    return (float(is_white),)
