"""Where to put each line's name so that it touches nothing and can mean no other line."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from dicepress.figures.charts.drawing import Point

_SLICE = 2.0
_GAP = 3.0
_LEAST_CLEARANCE = 7.0
_AMPLE_CLEARANCE = 22.0


@dataclass(frozen=True)
class Area:
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Area") -> bool:
        across = self.left < other.right + 4 and other.left < self.right + 4
        return across and self.top < other.bottom + 1 and other.top < self.bottom + 1


class _Profile:
    """The highest and lowest that a line reaches in each thin upright slice of the plot."""

    def __init__(self, runs: Sequence[Sequence[Point]], plot: Area) -> None:
        count = int((plot.right - plot.left) / _SLICE) + 2
        self.tops, self.bottoms = [math.inf] * count, [-math.inf] * count
        for run in runs:
            for (x0, y0), (x1, y1) in pairwise([run[0], *run]):
                steps = int(2 * (x1 - x0) / _SLICE) + 1
                for step in range(steps + 1):
                    index = int((x0 + (x1 - x0) * step / steps - plot.left) / _SLICE)
                    y = y0 + (y1 - y0) * step / steps
                    self.tops[index] = min(self.tops[index], y)
                    self.bottoms[index] = max(self.bottoms[index], y)

    def reach(self, first: int, last: int) -> tuple[float, float]:
        span = slice(max(first, 0), last + 1)
        return min(self.tops[span]), max(self.bottoms[span])


def beside_lines(
    lines: Sequence[Sequence[Sequence[Point]]], sizes: Sequence[Point], plot: Area
) -> list[Area] | None:
    """A place inside the plot for every label, or None if any has no clear one."""
    profiles = [_Profile(runs, plot) for runs in lines]
    placed: list[Area] = []
    for own, size in zip(profiles, sizes, strict=True):
        others = [each for each in profiles if each is not own]
        free = (
            (score, area)
            for score, area in _candidates(own, others, size, plot)
            if not any(area.meets(each) for each in placed)
        )
        best = max(free, key=lambda candidate: candidate[0], default=None)
        if best is None:
            return None
        placed.append(best[1])
    return placed


def _candidates(
    own: _Profile, others: list[_Profile], size: Point, plot: Area
) -> list[tuple[float, Area]]:
    width, height = size
    slices = math.ceil(width / _SLICE)
    found = []
    for first in range(1, len(own.tops) - slices - 1):
        highest, lowest = own.reach(first - 1, first + slices)
        if highest == math.inf:
            continue
        reaches = [each.reach(first - 3, first + slices + 2) for each in others]
        left = plot.left + first * _SLICE
        for top, liking in ((highest - _GAP - height, 3), (lowest + _GAP, 0)):
            gaps = (max(high - top - height, top - low) for high, low in reaches)
            clearance = min([_AMPLE_CLEARANCE, *gaps])
            if clearance >= _LEAST_CLEARANCE and plot.top <= top <= plot.bottom - height:
                area = Area(left, top, left + width, top + height)
                found.append((clearance + liking - top / 100, area))
    return found


def spread(
    wanted: Sequence[float], heights: Sequence[float], top: float, bottom: float
) -> list[float]:
    """The middle of each label in a column, in the order given, near to where it is wanted."""
    middles, floor = [], top
    for y, height in zip(wanted, heights, strict=True):
        middles.append(max(y, floor + height / 2))
        floor = middles[-1] + height / 2
    ceiling = bottom
    for index in reversed(range(len(middles))):
        middles[index] = min(middles[index], ceiling - heights[index] / 2)
        ceiling = middles[index] - heights[index] / 2
    return middles
