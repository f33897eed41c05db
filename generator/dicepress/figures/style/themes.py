"""A theme's settings. Its folder under templates/themes/ also holds its styles and drawings."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Literal

from dicepress.core.resources import TEMPLATES

Family = Literal["serif", "sans"]


@dataclass(frozen=True)
class Theme:
    name: str = "modern"
    accent: str = "#a8321e"
    page_size: str = "A5"
    columns: int = 1
    """These three hold unless book.toml says otherwise."""
    text: Family = "serif"
    sans: Family = "sans"
    """The product's family for each role."""
    heavy_type: bool = False
    """Whether its styles use the weight 900."""
    black_and_white: bool = False
    """Pictures and charts."""
    numbers_at_foot: bool = False
    initials: bool = False
    """Whether a chapter's first letter is marked, to be set large."""
    contents_on_cover: bool = True
    companions: tuple[str, ...] = ("#0072b2", "#e69f00", "#3d3d3d", "#009e73", "#cc79a7", "#767676")
    """For a chart's lines after the first. These are Okabe and Ito's blue, orange, green and
    purple, which colour-blind readers tell apart, and greys."""
    inks: tuple[tuple[str, str], ...] = ()
    """Colours of its own, by name."""
    charts: tuple[tuple[str, str | float], ...] = ()
    """Matplotlib's settings."""


@cache
def themes() -> dict[str, Theme]:
    found = {}
    for path in sorted(TEMPLATES.glob("themes/*/theme.toml")):
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        table |= {key: tuple(table.get(key, {}).items()) for key in ("inks", "charts")}
        table |= {key: tuple(value) for key, value in table.items() if isinstance(value, list)}
        found[path.parent.name] = Theme(path.parent.name, **table)
    return found
