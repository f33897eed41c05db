"""What went wrong on the pages, each with the file that it came from."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from dicepress.publish.output import CoarsePicture
from dicepress.publish.pdf.typefaces import Typeface, letters_in

_GENERIC = frozenset({"serif", "sans-serif", "monospace", "cursive", "fantasy", "system-ui"})
_INKLESS = frozenset({"Zs", "Zl", "Zp", "Cc", "Cf"})
_SHARPEST_NEEDED = 300


def on_pages(
    document: Any, typefaces: Sequence[Typeface], otherwise: str, *, for_press: bool
) -> Iterator[str]:
    """Text off the page, letters and fonts that the book lacks, and coarse pictures."""
    letters: dict[str, frozenset[str]] = {}
    for face in sorted(typefaces, key=lambda face: (face.italic, abs(face.weight - 400))):
        if face.family not in letters:
            letters[face.family] = letters_in(face.data)
    lacking: dict[str, dict[str, None]] = {}
    strangers: dict[tuple[str, str], Any] = {}
    for page in document.pages:
        for box, file in _leaves(page._page_box, otherwise):
            if not hasattr(box, "pango_layout"):
                if for_press:
                    yield from _coarse(box, file)
                continue
            families = box.style["font_family"]
            if families[0] not in letters:
                strangers[file, families[0]] = box.style
            else:
                unknown = set(box.text).difference(letters[families[0]])
                for letter in sorted(filter(_has_ink, unknown)):
                    if not any(letter in letters.get(family, letter) for family in families):
                        lacking.setdefault(file, {})[letter] = None
            if box.text.strip() and _is_outside(box, page):
                yield f"{file}: The text '{box.text[:40]}' runs off the page."
    for file, missing in lacking.items():
        yield (
            f"{file}: The book's fonts lack {' '.join(list(missing)[:12])}, so this computer's "
            "fonts are used, or empty boxes. Add a font that has them under [fonts] in book.toml."
        )
    for (file, family), style in strangers.items():
        if family not in _GENERIC and not _is_installed(family, style, document.font_config):
            yield f"{file}: The font '{family}' is not in the book or on this computer."


def _leaves(box: Any, file: str) -> Iterator[tuple[Any, str]]:
    if box.element is not None:
        file = box.element.get("data-file", file)
    if hasattr(box, "pango_layout") or hasattr(box, "replacement"):
        yield box, file
    # A field's own text is pushed out of sight, for the reader's program to draw.
    elif box.element_tag != "textarea":
        for child in box.children:
            yield from _leaves(child, file)


def _has_ink(letter: str) -> bool:
    is_variation_selector = "\ufe00" <= letter <= "\ufe0f"
    return unicodedata.category(letter) not in _INKLESS and not is_variation_selector


def _is_outside(box: Any, page: Any) -> bool:
    right, foot = box.position_x + box.width, box.position_y + box.height
    return bool(min(box.position_x, page.width - right, page.height - foot) < -1)


def _coarse(box: Any, file: str) -> Iterator[str]:
    picture = box.replacement
    if not (getattr(picture, "width", None) and box.width and box.height):
        return
    fit = max if box.style["object_fit"] in ("contain", "scale-down") else min
    ppi = round(96 * fit(picture.width / box.width, picture.height / box.height))
    if ppi < _SHARPEST_NEEDED:
        yield CoarsePicture(
            f"{file}: The picture '{box.element.get('alt', '')[:40]}' has {ppi} pixels to the "
            f"inch, and a printer asks for {_SHARPEST_NEEDED}."
        )


def _is_installed(family: str, style: Any, font_config: Any) -> bool:
    """Pango never refuses a family: it answers with another."""
    from weasyprint.text.ffi import ffi, gobject, pango
    from weasyprint.text.fonts import get_font_description

    fonts = font_config.font_map
    context = ffi.gc(pango.pango_font_map_create_context(fonts), gobject.g_object_unref)
    font = pango.pango_font_map_load_font(fonts, context, get_font_description(style))
    found = ffi.gc(
        pango.pango_font_describe_with_absolute_size(font), pango.pango_font_description_free
    )
    name: bytes = ffi.string(pango.pango_font_description_get_family(found))
    return name.decode().casefold() == family.casefold()
