"""Finding the place that a link means, however it was spelt."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from dicepress.core.text import slug
from dicepress.prose.names import file_parts, without_number
from dicepress.prose.page import Page


class Place(NamedTuple):
    page: int
    id: str


def _path_key(file: str) -> str:
    return "/".join(map(_key, file_parts(file)))


def _key(name: str) -> str:
    return slug(name[:60]) + slug(name[60:200]) or name


class Targets:
    """Every page and anchor. `anchors` maps each page's ids as written to those in the book."""

    def __init__(
        self, pages: Sequence[Page], anchors: Sequence[Mapping[str, str]], chapters: int
    ) -> None:
        self.pages = pages
        self.anchors = anchors
        self.chapters = chapters
        self._spellings: dict[int, dict[str, str]] = {}

    def find(self, address: str, here: int) -> Place | None:
        name, _, fragment = address.partition("#")
        name, fragment = unquote(name).strip(), unquote(fragment).rpartition("#")[2].strip()
        page = self.find_page(name, here) if name else here
        if page is None:
            return None
        if not fragment:
            return Place(page, self.anchors[page][self.pages[page].headings[0].id])
        spellings = (fragment.removeprefix("^"), fragment.lower(), _key(fragment))
        local = self._in_page(page)
        if id := next((local[each] for each in spellings if each in local), None):
            return Place(page, id)
        if name:
            return None
        return next((self._anywhere[each] for each in spellings if each in self._anywhere), None)

    def find_page(self, name: str, here: int) -> int | None:
        name = name.replace("\\", "/")
        beside = posixpath.join(posixpath.dirname(self.pages[here].file), name)
        keys = (
            "/" + _path_key(posixpath.normpath(beside)),
            _path_key(name.lstrip("./")),
            _key(name),
        )
        return next((self._pages[key] for key in keys if key in self._pages), None)

    @cached_property
    def _pages(self) -> dict[str, int]:
        """File names come before titles, so that a title cannot take another file's links."""
        found: dict[str, int] = {}
        for names in (_path_names, _other_names):
            for index, page in enumerate(self.pages):
                for name in names(page):
                    found.setdefault(name, index)
        return found

    def _in_page(self, index: int) -> dict[str, str]:
        if index not in self._spellings:
            anchors = self.anchors[index]
            by_text: dict[str, str] = {}
            on_github: dict[str, str] = {}
            seen: Counter[str] = Counter()
            for heading in self.pages[index].headings:
                by_text.setdefault(_key(heading.text), anchors[heading.id])
                name = re.sub(r"[^\w\- ]", "", heading.text.lower()).replace(" ", "-")
                on_github[f"{name}-{seen[name]}" if seen[name] else name] = anchors[heading.id]
                seen[name] += 1
            self._spellings[index] = by_text | dict(anchors) | on_github | self._own(index)
        return self._spellings[index]

    def _own(self, index: int) -> dict[str, str]:
        made = made_ids(self.pages[index])
        return {old: new for old, new in self.anchors[index].items() if old not in made}

    @cached_property
    def _anywhere(self) -> dict[str, Place]:
        """An id that the writer chose comes before a heading that happens to be spelt like it."""
        found: dict[str, Place] = {}
        for indexes in (range(self.chapters), range(self.chapters, len(self.pages))):
            for spellings in (self._own, self._in_page):
                for index in indexes:
                    for name, id in spellings(index).items():
                        found.setdefault(name, Place(index, id))
        return found


def made_ids(page: Page) -> set[str]:
    """The ids of headings that were made from their text, not chosen by the writer."""
    return {
        heading.id
        for heading in page.headings
        if (slug(heading.text) or "section") in (heading.id, re.sub(r"-\d+$", "", heading.id))
    }


def _path_names(page: Page) -> Iterator[str]:
    parts = _path_key(page.file).split("/")
    yield "/" + "/".join(parts)
    for start in range(len(parts)):
        yield "/".join(parts[start:])


def _other_names(page: Page) -> Iterator[str]:
    parts = [_key(without_number(part)) for part in file_parts(page.file)]
    for start in range(len(parts)):
        yield "/".join(parts[start:])
    aliases = page.front_matter.get("aliases", [])
    for name in (page.title, page.slug, *(aliases if isinstance(aliases, list) else [aliases])):
        yield _key(str(name))
