"""Page sizes and margins, in millimetres.

Every edition of a size has the same text block, so a page number means the same in all of them,
unless a printer's gutter leaves no room for that block.
"""

from dataclasses import dataclass, replace

from dicepress.book.printing import PRINTER_EDITIONS
from dicepress.book.settings import Edition, PageSize

INCH = 25.4
# These meet both printers' figures, as the preflight checks.
BLEED = 0.125 * INCH
SAFE_MARGIN = 0.5 * INCH
GUTTER = 0.25 * INCH


@dataclass(frozen=True)
class Geometry:
    width: float
    height: float
    top: float
    bottom: float
    inner: float
    outer: float
    type_size: float
    """In points."""
    bleed: float = 0

    @property
    def measure(self) -> float:
        """The width of the text, in points."""
        return round((self.width - self.inner - self.outer) / INCH * 72, 1)

    @property
    def chart_width(self) -> float:
        """The width at which to draw a chart, so that its type grows with the page's."""
        return round(self.measure * min(1, 10 / self.type_size))


SIZES: dict[PageSize, Geometry] = {
    "A5": Geometry(148, 210, top=21, bottom=14, inner=17.5, outer=14.5, type_size=9.5),
    "half-letter": Geometry(139.7, 215.9, top=21, bottom=14, inner=17, outer=15, type_size=9.3),
    "6x9": Geometry(152.4, 228.6, top=22, bottom=16, inner=18, outer=16, type_size=10),
    "A4": Geometry(210, 297, top=26, bottom=21, inner=28, outer=36, type_size=10.7),
    "letter": Geometry(215.9, 279.4, top=25, bottom=19, inner=30, outer=39, type_size=10.7),
}


def book_geometry(size: PageSize, edition: Edition, gutter: float = 0) -> Geometry:
    """`gutter` is the least inner margin that a printer allows."""
    page = SIZES[size]
    if edition not in PRINTER_EDITIONS:
        return page
    shift = min(page.outer - SAFE_MARGIN, max(GUTTER, gutter - page.inner))
    inner = max(page.inner + shift, gutter)
    return replace(page, inner=inner, outer=page.outer - shift, bleed=BLEED)


def sheet_geometry(size: PageSize, *, landscape: bool, scale: float) -> Geometry:
    """Margins that a home printer can reach."""
    width, height = sorted((SIZES[size].width, SIZES[size].height), reverse=landscape)
    # Letter is shorter, so smaller type lets one sheet fit both papers.
    type_size = (10 if size == "A4" else 9.5) * scale
    return Geometry(width, height, top=10, bottom=13, inner=11, outer=11, type_size=type_size)
