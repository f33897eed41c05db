"""Dice as solids, turned and lit, for the cover and the chapter openers."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from typing import TypeAlias

from dicepress.figures.style.fonts import face
from dicepress.figures.style.look import Look

Vector: TypeAlias = tuple[float, ...]

_GOLDEN = (1 + math.sqrt(5)) / 2
_LIGHT = (-0.45, -0.6, 0.66)
_NEAR = 1e-6


@dataclass(frozen=True)
class Facet:
    """A face that can be seen, of a die of radius 1 about the origin."""

    points: str
    light: float
    """From 0 (in shadow) to 1."""
    number: int
    transform: str
    """An SVG transform that lays the circle of radius 1 on the face, touching its edges."""


def facets(sides: int, number: int, turn: Sequence[float]) -> list[Facet]:
    """A die showing `number`, then turned by so many degrees about x, y and z."""
    faces = _faces(sides)
    axes = _axes(faces[0])
    turned = [
        [_turned(tuple(_dot(corner, axis) for axis in axes), turn) for corner in face]
        for face in faces
    ]
    seen = [face for face in turned if _axes(face)[2][2] > 0.02]
    # Any numbers will do for the neighbours, if none repeats and no two belong on opposite faces.
    others = [
        low if low % 2 else sides + 1 - low
        for low in range(1, sides // 2 + 1)
        if number not in (low, sides + 1 - low)
    ]
    numbers = [number, *others, *(sides + 1 - other for other in others)]
    return [_facet(face, each) for face, each in zip(seen, numbers, strict=False)]


def _facet(face: Sequence[Vector], number: int) -> Facet:
    across, down, normal = _axes(face)
    centre = _centre(face)
    radius = min(
        math.hypot(*_cross(_minus(centre, a), _unit(_minus(b, a))))
        for a, b in zip(face, [*face[1:], face[0]], strict=True)
    )
    matrix = [*(radius * part for part in (*across[:2], *down[:2])), *centre[:2]]
    return Facet(
        points=" ".join(f"{x:.3f},{y:.3f}" for x, y, _ in face),
        light=max(0.0, _dot(normal, _LIGHT)),
        number=number,
        transform=f"matrix({' '.join(f'{part:.4f}' for part in matrix)})",
    )


def _corners(sides: int) -> list[Vector]:
    signs = (1.0, -1.0)
    cube: list[Vector] = list(product(signs, repeat=3))

    def cycled(a: float, b: float) -> list[Vector]:
        points = [(0.0, a * i, b * j) for i in signs for j in signs]
        return sorted({point[n:] + point[:n] for point in points for n in range(3)})

    # The kites of a d10 are flat only at this height of its waist.
    waist = (1 - math.cos(math.pi / 5)) / (1 + math.cos(math.pi / 5))
    ring = [
        (math.cos(n * math.pi / 5), math.sin(n * math.pi / 5), waist * (-1) ** n) for n in range(10)
    ]
    corners: dict[int, list[Vector]] = {
        6: cube,
        8: cycled(0, 1),
        10: [(0, 0, 1), (0, 0, -1), *ring],
        12: cube + cycled(1 / _GOLDEN, _GOLDEN),
        20: cycled(1, _GOLDEN),
    }
    reach = max(math.hypot(*corner) for corner in corners[sides])
    return [tuple(part / reach for part in corner) for corner in corners[sides]]


@cache
def _faces(sides: int) -> list[list[Vector]]:
    """The planes through three corners that have the whole die on one side."""
    corners = _corners(sides)
    found: dict[tuple[Vector, ...], None] = {}
    for a, b, c in combinations(corners, 3):
        normal = _cross(_minus(b, a), _minus(c, a))
        heights = [_dot(normal, _minus(corner, a)) for corner in corners]
        if min(heights) > -_NEAR or max(heights) < _NEAR:
            found[tuple(p for p, h in zip(corners, heights, strict=True) if abs(h) < _NEAR)] = None
    return [_in_order(face) for face in found]


def _in_order(face: Sequence[Vector]) -> list[Vector]:
    across, down, _ = _axes(face)
    offsets = {corner: _minus(corner, _centre(face)) for corner in face}
    ring = sorted(face, key=lambda c: math.atan2(_dot(offsets[c], down), _dot(offsets[c], across)))
    return ring[ring.index(face[0]) :] + ring[: ring.index(face[0])]


def _axes(face: Sequence[Vector]) -> tuple[Vector, Vector, Vector]:
    """Across, down and out of a face. Its first corner is at the top, or a square's top right."""
    centre = _centre(face)
    normal = _unit(_cross(_minus(face[1], face[0]), _minus(face[2], face[0])))
    if _dot(normal, centre) < 0:
        normal = _minus((0, 0, 0), normal)
    reaches = [math.dist(corner, centre) for corner in face]
    square = len(face) == 4 and max(reaches) - min(reaches) < _NEAR
    top = _centre(sorted(face, key=lambda c: round(math.dist(c, face[0]), 6))[: 1 + square])
    down = _unit(_minus(centre, top))
    return _cross(down, normal), down, normal


def _turned(point: Vector, degrees: Sequence[float]) -> Vector:
    parts = list(point)
    for (i, j), angle in zip(((1, 2), (2, 0), (0, 1)), map(math.radians, degrees), strict=True):
        cos, sin = math.cos(angle), math.sin(angle)
        parts[i], parts[j] = parts[i] * cos - parts[j] * sin, parts[i] * sin + parts[j] * cos
    return tuple(parts)


def _centre(points: Sequence[Vector]) -> Vector:
    return tuple(sum(parts) / len(points) for parts in zip(*points, strict=True))


def _minus(a: Vector, b: Vector) -> Vector:
    return tuple(x - y for x, y in zip(a, b, strict=True))


def _dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _unit(a: Vector) -> Vector:
    return tuple(part / math.hypot(*a) for part in a)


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
