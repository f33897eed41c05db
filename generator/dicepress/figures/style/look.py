"""The colours and type that the pages, the site and the charts share."""

from dataclasses import dataclass, field

from dicepress.figures.style.themes import Theme

DEFAULT_ACCENT = Theme().accent


@dataclass(frozen=True)
class Look:
    accent: str = DEFAULT_ACCENT
    greyscale: bool = False
    text_fonts: tuple[bytes, ...] = ()
    """The book's own font files; none means the product's."""
    sans_fonts: tuple[bytes, ...] = ()
    theme: Theme = field(default_factory=Theme)
    stock_dice: bool = True
    """Whether covers and openers are decorated with the product's dice."""

    @property
    def grey_figures(self) -> bool:
        return self.greyscale or self.theme.black_and_white
