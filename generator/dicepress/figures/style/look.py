"""The colours and type that the pages, the site and the charts share."""

from dataclasses import dataclass

DEFAULT_ACCENT = "#a8321e"


@dataclass(frozen=True)
class Look:
    accent: str = DEFAULT_ACCENT
    greyscale: bool = False
    text_fonts: tuple[bytes, ...] = ()
    """The book's own font files; none means the product's."""
    sans_fonts: tuple[bytes, ...] = ()
