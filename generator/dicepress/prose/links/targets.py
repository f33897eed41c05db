"""Finding the place that a link means, however it was spelt."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from dicepress.core.text import slug
from dicepress.prose.html.outline import AMONG_HEADINGS, FENCED
from dicepress.prose.links.page_names import PageNames, name_key, split_address
from dicepress.prose.page import Page

_AMONG_HEADINGS = re.compile(rf'<p (?=[^>]*{AMONG_HEADINGS})(?:[^>]* )?id="([^"]*)"')


class Place(NamedTuple):
    page: int
    id: str


def _spellings(fragment: str) -> tuple[str, ...]:
    return fragment.removeprefix("^"), fragment.lower(), name_key(fragment)


class Targets:
    """Every page and anchor. `anchors` maps each page's ids as written to those in the book."""

    def __init__(
        self, pages: Sequence[Page], anchors: Sequence[Mapping[str, str]], chapters: int
    ) -> None:
        self.pages = pages
        self.anchors = anchors
        self.chapters = chapters
        self._names = PageNames(pages)
        self._spellings: dict[int, dict[str, str]] = {}

    def find(self, address: str, here: int) -> Place | None:
        name, fragment = split_address(address)
        page = self.find_page(address, here)
        if page is None:
            return None
        if not fragment:
            return Place(page, self.anchors[page][self.pages[page].headings[0].id])
        spellings = _spellings(fragment)
        local = self._in_page(page)
        if id := next((local[each] for each in spellings if each in local), None):
            return Place(page, id)
        if name:
            return None
        return next((self._anywhere[each] for each in spellings if each in self._anywhere), None)

    def find_page(self, address: str, here: int) -> int | None:
        return next(iter(self.find_pages(address, here)), None)

    def find_pages(self, address: str, here: int) -> list[int]:
        """More than one if nothing tells them apart."""
        name, fragment = split_address(address)
        found = self._names.find(name, self.pages[here].file) if name else [here]
        if len(found) > 1 and fragment:
            spellings = set(_spellings(fragment))
            found = [each for each in found if spellings & self._in_page(each).keys()] or found
        return [each for each in found if each < self.chapters] or found

    def _in_page(self, index: int) -> dict[str, str]:
        if index not in self._spellings:
            anchors = self.anchors[index]
            by_text: dict[str, str] = {}
            on_github: dict[str, str] = {}
            seen: Counter[str] = Counter()
            for heading in self.pages[index].headings:
                by_text.setdefault(name_key(heading.text), anchors[heading.id])
                name = re.sub(r"[^\w\- ]", "", heading.text.lower()).replace(" ", "-")
                on_github[f"{name}-{seen[name]}" if seen[name] else name] = anchors[heading.id]
                seen[name] += 1
            blocks = {old.removeprefix(FENCED): new for old, new in anchors.items()}
            self._spellings[index] = blocks | by_text | dict(anchors) | on_github | self._own(index)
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
    return {*_AMONG_HEADINGS.findall(page.html)} | {
        heading.id
        for heading in page.headings
        if (slug(heading.text) or "section") in (heading.id, re.sub(r"-\d+$", "", heading.id))
    }
