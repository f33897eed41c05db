"""Homebrewery's `{{name … }}` blocks, and what each becomes."""

import re

from dicepress.prose.marks import ALONE

_BOXES = {"note": "note", "descriptive": "example", "monster": "rule"}
_GROUPS = {
    *("wide", "classTable", "spellList", "runeTable", "quote", "attribution", "artist"),
    *("banner", "logo", "credits", "license", "homebreweryCredits", "center", "pen", "frame"),
    *("imageMaskEdge", "imageMaskCorner", "imageMaskCenter"),
}
# Page furniture. The book's own design supplies it.
_FURNITURE = {
    *("footnote", "pageNumber", "toc", "index", "watermark", "watercolor"),
    *("frontCover", "insideCover", "partCover"),
    *("backCover", "skipCounting", "resetCounting"),
}
_OPENER = re.compile(
    r"""\{\{([A-Za-z][\w-]*)((?:[,:=](?:"[^"\n]*"|[^\s{}",:=]*+))*+)(?=\s|\}\}|\Z)"""
)
_STYLES = re.compile(r"color|background|font|text|margin|padding|width|height|position|column")

BREAK = r"\\(?:page|column)(?:break)?(?:[ ]?\{[^{}\n]*\})?"
SIGN = re.compile(r"^\\page|^\{\{(?:note|monster|descriptive|wide)(?:,|[ \t]*$)", re.MULTILINE)
METADATA = re.compile(r"```metadata\n(?:.*\n)*?```\n+(?:```css\n(?:.*\n)*?```\n)?")


def break_mark(command: str) -> str:
    kind = "page" if command.startswith("\\page") else "column"
    return f'{ALONE}<div class="{kind}-break"></div>'


class Block:
    """One `{{name,option,…`, up to its `}}`."""

    def __init__(self, opener: re.Match[str]) -> None:
        self.start, self.end = opener.span()
        self.names = [opener[1].rstrip("0123456789"), *opener[2].split(",")[1:]]
        self.styled = opener[2].startswith(":") and bool(_STYLES.match(opener[1]))
        self.is_furniture = self.names[0] in _FURNITURE
        # These cannot be a designer's own names, even where Jinja could read them as that.
        self.is_certain = bool(opener[2]) or (self.is_furniture and not opener[1].islower())
        self.closer = ""

    @classmethod
    def at(cls, text: str, start: int) -> "Block | None":
        opener = _OPENER.match(text, start)
        block = cls(opener) if opener else None
        if block and (block.styled or block.names[0] in {*_BOXES, *_GROUPS, *_FURNITURE}):
            return block
        return None

    def open(self, *, alone: bool) -> str:
        """The HTML that it starts with. `alone` if it starts its line."""
        kind = next((_BOXES[name] for name in self.names if name in _BOXES), "")
        if not (alone or kind):
            self.closer = "</span>"
            return "<span>"
        self.closer = f"{ALONE}</div>"
        classes = [f"box box-{kind}"] * bool(kind) + ["wide"] * ("wide" in self.names)
        attributes = f' class="{" ".join(classes)}"' if classes else ""
        return f"{ALONE}<div{attributes}{' data-titled' * bool(kind)}>"
