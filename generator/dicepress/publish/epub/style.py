"""The stylesheets, and the fonts with their licences."""

import io

from dicepress.figures.style.colours import BLACK, SHADES, inks, readable
from dicepress.figures.style.fonts import Face, faces, family, licences
from dicepress.manuscript.manuscript import Manuscript
from dicepress.publish.templates import render, template_text

_NOTICES = (0, 13, 14)  # Of a font's names: its copyright, its licence, and where that is.


def style_files(manuscript: Manuscript, direction: str) -> dict[str, bytes]:
    look = manuscript.look
    own = {"text": look.text_fonts, "sans": look.sans_fonts}
    used = [each for each in faces(look) if own[each.role] or each.weight in (400, 700)]
    ink = inks(look)
    # The reader chooses the paper, so the one colour of text must show on white and on black.
    accent = readable(ink["accent"], BLACK, 4.5)
    channels = ", ".join(str(int(accent[at : at + 2], 16)) for at in (1, 3, 5))
    css = render(
        "epub/book.css",
        manuscript,
        faces=used,
        text=family(look, "text"),
        sans=family(look, "sans"),
        ink=ink,
        accent=accent,
        tint=lambda share: f"rgba({channels}, {share:.2f})",
        shades=SHADES,
        start="right" if direction == "rtl" else "left",
        end="left" if direction == "rtl" else "right",
    )
    fonts = {each.file: each.data for each in used} | licences(look)
    for each in used:
        if own[each.role] and (notice := _notice(each)):
            fonts[f"{each.file}-LICENSE.txt"] = notice
    return {
        "book.css": css.encode(),
        "extra.css": (template_text("epub/extra.css", manuscript.assets) or "").encode(),
        **{f"fonts/{name}": data for name, data in fonts.items()},
    }


def _notice(face: Face) -> bytes:
    from fontTools.ttLib import TTFont

    names = TTFont(io.BytesIO(face.data), fontNumber=0, lazy=True)["name"]
    return "\n\n".join(filter(None, map(names.getDebugName, _NOTICES))).encode()
