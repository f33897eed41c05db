"""Boxes, paths and PDF's matrices. Lengths are in points, and y runs upward."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

Point = tuple[float, float]
Path = tuple[tuple[str, tuple[Point, ...]], ...]
"""Each step is a PDF operator with its points."""


class Matrix(NamedTuple):
    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    def then(self, other: "Matrix") -> "Matrix":
        a, b, c, d, _, _ = other
        return Matrix(
            self.a * a + self.b * c,
            self.a * b + self.b * d,
            self.c * a + self.d * c,
            self.c * b + self.d * d,
            *other.point(self.e, self.f),
        )

    def point(self, x: float, y: float) -> Point:
        return x * self.a + y * self.c + self.e, x * self.b + y * self.d + self.f

    def path(self, path: Path) -> Path:
        return tuple((step, tuple(self.point(*each) for each in points)) for step, points in path)

    def box(self, box: "Box") -> "Box":
        return Box.round(self.point(*corner) for corner in box.corners)

    @property
    def scales(self) -> Point:
        return math.hypot(self.a, self.b), math.hypot(self.c, self.d)

    def inverse(self) -> "Matrix":
        a, b, c, d, e, f = self
        area = a * d - b * c or 1
        return Matrix(*(each / area for each in (d, -b, -c, a, c * f - d * e, b * e - a * f)))


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def round(cls, points: Iterable[Point]) -> "Box":
        xs, ys = zip(*(list(points) or [(0, 0)]), strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @classmethod
    def of(cls, array: Any) -> "Box":
        left, bottom, right, top = map(float, array)
        return cls.round([(left, bottom), (right, top)])

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def is_empty(self) -> bool:
        return self.right <= self.left or self.top <= self.bottom

    @property
    def corners(self) -> tuple[Point, ...]:
        left, bottom, right, top = self
        return (left, bottom), (right, bottom), (right, top), (left, top)

    @property
    def path(self) -> Path:
        first, *rest = self.corners
        return (("m", (first,)), *(("l", (corner,)) for corner in rest), ("h", ()))

    @property
    def matrix(self) -> Matrix:
        """Stretches a picture over the box."""
        return Matrix(self.width, 0, 0, self.height, self.left, self.bottom)

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.bottom - by, self.right + by, self.top + by)

    def within(self, other: "Box") -> "Box":
        return Box(
            max(self.left, other.left),
            max(self.bottom, other.bottom),
            min(self.right, other.right),
            min(self.top, other.top),
        )

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.bottom < other.top
            and other.bottom < self.top
        )

    def holds(self, other: "Box") -> bool:
        return self.grown(0.01).within(other) == other


UNIT = Box(0, 0, 1, 1)


class Area(NamedTuple):
    """What a path encloses, in the page's own space."""

    path: Path
    even_odd: bool
    bounds: Box

    @classmethod
    def inside(cls, path: Path, even_odd: bool = False) -> "Area":
        return cls(path, even_odd, Box.round(each for _, points in path for each in points))

    @property
    def is_box(self) -> bool:
        steps = "".join(step for step, _ in self.path).rstrip("h")
        points = {each for _, points in self.path for each in points}
        return steps in ("mlll", "mllll") and points == set(self.bounds.corners)


def numbers(values: Iterable[float], places: int = 6) -> str:
    """As PDF writes them, which is never with an exponent."""
    return " ".join(f"{value:.{places}f}".rstrip("0").rstrip(".") for value in values)


def path_code(path: Path) -> str:
    return " ".join(
        f"{numbers(value for point in points for value in point)} {step}" for step, points in path
    )
