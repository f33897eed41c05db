"""Names for pages and anchors."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import TypeVar

from dicepress.core.text import natural_order, slug

_T = TypeVar("_T")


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


def is_front_page(file: str) -> bool:
    """Whether this is the file that a site or a repository shows for its folder."""
    return bool(re.search(r"(?i)(?:^|/)(?:readme|index)\.(?:md|markdown)$", file))


def nearness(here: str, there: str) -> tuple[int, int]:
    """Greater is nearer. The folder `warden/` counts as lying within `warden.md`."""
    ours, theirs = file_parts(here.casefold()), file_parts(there.casefold())[:-1]
    pairs = enumerate(zip(ours, theirs, strict=False))
    shared = next((at for at, (a, b) in pairs if a != b), min(len(ours), len(theirs)))
    return shared, -len(theirs)


def alphabetical(name: str) -> tuple[str, str]:
    letters = unicodedata.normalize("NFD", name.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each)), name


def by_letter(titles: Iterable[tuple[str, _T]]) -> dict[str, list[_T]]:
    """Titled things in alphabetical order, under their first letters."""
    plain = [(re.sub(r"^\W+", "", alphabetical(title)[0]), each) for title, each in titles]
    found: dict[str, list[_T]] = {}
    for title, each in sorted(plain, key=lambda pair: natural_order(pair[0])):
        found.setdefault(title[0].upper() if title[:1].isalpha() else "#", []).append(each)
    return found


class Names:
    """Hands out each name once: 'combat', then 'combat-2'."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._counts = dict.fromkeys(taken, 1)

    def __contains__(self, name: str) -> bool:
        return name in self._counts

    def claim(self, wanted: str) -> str:
        name = wanted
        while name in self._counts:
            self._counts[wanted] += 1
            name = f"{wanted}-{self._counts[wanted]}"
        self._counts[name] = 1
        return name
