"""Where to put each line's name so that it touches nothing and can mean no other line."""

from collections.abc import Sequence

import numpy as np
from matplotlib.transforms import Bbox

from dicepress.figures.charts.axes import Floats

_GAP = 3.0
_LEAST_CLEARANCE = 7.0
_AMPLE_CLEARANCE = 22.0


def beside_lines(
    lines: Sequence[Floats], sizes: Sequence[tuple[float, float]], room: Bbox
) -> list[Bbox] | None:
    """A place above or below each line, or None if any has no clear one. All is in points."""
    xs = np.union1d(np.arange(room.x0, room.x1), lines[0][:, 0])
    heights = [np.interp(xs, line[:, 0], line[:, 1], np.nan, np.nan) for line in lines]

    def reach(ys: Floats, lefts: Floats, width: float, margin: float) -> tuple[Floats, Floats]:
        """The lowest and highest that a line goes alongside each possible label."""
        near = (abs(xs - lefts[:, None] - width / 2) <= width / 2 + margin) & ~np.isnan(ys)
        return np.where(near, ys, np.inf).min(1), np.where(near, ys, -np.inf).max(1)

    placed: list[Bbox] = []
    for own, (width, height) in zip(heights, sizes, strict=True):
        lefts = np.arange(room.x0 + 2, room.x1 - width, 2)
        low, high = reach(own, lefts, width, 2)
        lefts, low, high = lefts[low <= high], low[low <= high], high[low <= high]
        bottoms = np.array([high + _GAP, low - _GAP - height])
        clearance = np.full(bottoms.shape, _AMPLE_CLEARANCE)
        for low, high in (reach(ys, lefts, width, 6) for ys in heights if ys is not own):
            clearance = np.minimum(clearance, np.maximum(low - bottoms - height, bottoms - high))
        free = (
            (clearance >= _LEAST_CLEARANCE) & (room.y0 <= bottoms) & (bottoms <= room.y1 - height)
        )
        for box in placed:
            across = (lefts < box.x1 + 4) & (box.x0 < lefts + width + 4)
            free &= ~(across & (bottoms < box.y1 + 1) & (box.y0 < bottoms + height + 1))
        if not free.any():
            return None
        # Of the clearest places, one above the line and high on the chart reads best.
        liking = np.where(free, clearance + np.array([[3], [0]]) + bottoms / 100, -np.inf)
        side, best = np.unravel_index(liking.argmax(), liking.shape)
        placed.append(Bbox.from_bounds(lefts[best], bottoms[side, best], width, height))
    return placed


def spread(
    wanted: Sequence[float], heights: Sequence[float], floor: float, ceiling: float
) -> list[float]:
    """The middle of each label in a column, from the lowest up, near to where it is wanted."""
    middles = []
    for y, height in zip(wanted, heights, strict=True):
        middles.append(max(y, floor + height / 2))
        floor = middles[-1] + height / 2
    for index in reversed(range(len(middles))):
        middles[index] = min(middles[index], ceiling - heights[index] / 2)
        ceiling = middles[index] - heights[index] / 2
    return middles
