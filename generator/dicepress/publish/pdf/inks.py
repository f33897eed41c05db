"""The colours of the pages: those of the figures, and a few for the cover."""

from dicepress.figures.colours import BLACK, WHITE, contrast, mix, palette
from dicepress.figures.look import Look

_IVORY = "#fbf4e4"


def inks(look: Look) -> dict[str, str]:
    """`band` is the accent as chosen, however pale; `accent` is dark enough for text."""
    found = palette(look)
    band = WHITE if look.greyscale else look.accent
    on_band = WHITE if contrast(band, WHITE) >= 4.5 else found["text"]
    # A band that is nearly black can only be patterned with something lighter.
    pattern = WHITE if contrast(band, BLACK) < 1.6 else BLACK
    return found | {
        "accent": found["text" if look.greyscale else "accent"],
        "band": band,
        "on-band": on_band,
        "band-pattern": mix(pattern, band, 0.13),
        "band-deep": mix(BLACK, band, 0.62),
        "ivory": WHITE if look.greyscale else _IVORY,
    }
