"""Names for pages and anchors."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from dicepress.core.text import slug


def without_number(name: str) -> str:
    """'02 - Combat' is 'Combat'. '2d6 tables' and '1984' stay as they are."""
    return re.sub(r"^\d+(?:\.\d+)*[\s._)–-]+(?=[^\s._)–-])", "", name)


def file_parts(file: str) -> list[str]:
    """A file's folders and name, without its suffix."""
    return list(PurePosixPath(re.sub(r"(?i)\.(?:md|markdown|txt)$", "", file)).parts)


def file_slug(file: str) -> str:
    parts = file_parts(file)
    inner = parts[1:] if len(parts) > 1 and parts[0].lower() in ("chapters", "handouts") else parts
    return slug(" ".join(map(without_number, inner))) or "page"


def file_title(file: str) -> str:
    name = without_number((file_parts(file) or [""])[-1])
    words = (name if " " in name else re.sub(r"[-_]+", " ", name)).strip()
    return words[:1].upper() + words[1:] or "Untitled"


class Names:
    """Hands out each name once: 'combat', then 'combat-2'."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._counts = dict.fromkeys(taken, 1)

    def claim(self, wanted: str) -> str:
        name = wanted
        while name in self._counts:
            self._counts[wanted] += 1
            name = f"{wanted}-{self._counts[wanted]}"
        self._counts[name] = 1
        return name
