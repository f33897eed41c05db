"""Binding pages into one book: unique names, links between pages, and the glossary.

This runs on every build, so it works on the text of the HTML. That is sound because
`tree.write` gives one form, in which quotes and angle brackets are always markup.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import unescape
from urllib.parse import unquote

from dicepress.core.errors import suggest
from dicepress.prose.html.tree import escape
from dicepress.prose.links.page_names import split_address
from dicepress.prose.links.targets import Place, Targets, made_ids
from dicepress.prose.names import Names, alphabetical, file_slug
from dicepress.prose.page import Page, Term

RESERVED_SLUGS = ("index", "downloads", "404", "search", "assets", "media", "tables")
_ID = re.compile(r' id="([^"]*)"')
_USE_OF_ID = re.compile(
    r' (?:id|for|list|headers|aria-(?:labelledby|describedby|controls))="([^"]*)"'
    r'| href="#([^"]*)"|url\(#([^)"<]*)\)(?=[^<>"]{0,500}")'
)
_LINK = re.compile(r'<a data-link="([^"]*)"([^>]*)>(.*?)</a>', re.DOTALL)
_TERM = re.compile(r'<(dfn|span)( [^>]*?)?? data-term="([^"]*)"([^>]*)>')
GLOSSARY = '<dl class="glossary"></dl>'
_MOST_SUGGESTIONS = 20


def bind(
    pages: Sequence[Page], sheets: Sequence[Page], figure_ids: Mapping[str, Sequence[str]]
) -> tuple[list[Page], list[Page]]:
    """The chapters and the sheets as publishers take them."""
    book = _Book([*pages, *sheets], len(pages), figure_ids)
    bound = [book.bind(index) for index in range(len(book.pages))]
    return bound[: len(pages)], bound[len(pages) :]


def file_slugs(files: Sequence[str]) -> dict[str, str]:
    """The name of each file's page, which is known before any is read."""
    slugs = Names(RESERVED_SLUGS)
    return {file: slugs.claim(file_slug(file)) for file in files}


def _claim_anchors(
    pages: Sequence[Page], figure_ids: Mapping[str, Sequence[str]]
) -> list[dict[str, str]]:
    """Each page's ids, with what they become. Those that a writer chose are served first."""
    names = Names(id for ids in figure_ids.values() for id in ids)
    written = [[unescape(id) for id in _ID.findall(page.html)] for page in pages]
    made = [made_ids(page) for page in pages]
    anchors: list[dict[str, str]] = [{} for _ in pages]
    for serving_made in (False, True):
        for index, ids in enumerate(written):
            for id in ids:
                if (id in made[index]) == serving_made:
                    anchors[index][id] = names.claim(id)
    return anchors


class _Book:
    def __init__(
        self, pages: list[Page], chapters: int, figure_ids: Mapping[str, Sequence[str]]
    ) -> None:
        self.pages = pages
        self.chapters = chapters
        slugs = Names(RESERVED_SLUGS)
        self.slugs = [slugs.claim(page.slug) for page in pages]
        self.anchors = _claim_anchors(pages, figure_ids)
        self.figures = [figure_ids.get(page.file, ()) for page in pages]
        self.first_figures: dict[str, Place] = {}
        self.terms: dict[str, tuple[int, Term]] = {}
        for index, page in enumerate(pages):
            for id in self.figures[index]:
                self.first_figures.setdefault(id, Place(index, id))
            for term in page.terms:
                self.terms.setdefault(term.name.casefold(), (index, term))
        self.targets = Targets(pages, self.anchors, chapters)
        self.suggestions = 0

    def bind(self, index: int) -> Page:
        page, anchors = self.pages[index], self.anchors[index]
        warnings: list[str] = []
        html = _rename(page.html, anchors)
        html = _LINK.sub(lambda link: self._link(link, index, warnings), html)
        if "data-term" in html:
            html = _TERM.sub(lambda mark: self._term(mark, warnings), html)
        if GLOSSARY in html:
            html = html.replace(GLOSSARY, self._glossary(index))
        return replace(
            page,
            slug=self.slugs[index],
            html=html,
            headings=tuple(replace(each, id=anchors[each.id]) for each in page.headings),
            terms=tuple(replace(each, id=anchors[each.id]) for each in self._own(index, warnings)),
            warnings=(
                *page.warnings,
                *(f"{page.file}: {each}" for each in dict.fromkeys(warnings)),
            ),
        )

    def _find(self, address: str, here: int) -> Place | None:
        name, fragment = split_address(address)
        figure = self.first_figures.get(fragment)
        place = self.targets.find(address, here)
        if figure:
            page = self.targets.find_page(address, here)
            if page == here >= self.chapters and figure.id in self.figures[here]:
                return Place(here, figure.id)
            if not name or (page is not None and (figure.id in self.figures[page] or not place)):
                return figure
        return place

    def _link(self, link: re.Match[str], here: int, warnings: list[str]) -> str:
        address, attributes, text = unescape(link[1]), link[2], link[3]
        place = self._find(address, here)
        if place is None:
            fix = self._fix(address, here)
            warnings.append(f"The link to '{unquote(address)}' leads nowhere. {fix}".strip())
        elif len(tied := self.targets.find_pages(address, here)) > 1:
            first, second = (self.pages[each].file for each in tied[:2])
            warnings.append(
                f"The link to '{unquote(address)}' could mean {first} or {second}, and leads to "
                "the first. Write its folder too."
            )
        return self._xref(place, here, text, attributes)

    def _xref(self, place: Place | None, here: int, text: str, attributes: str = "") -> str:
        """A sheet is a PDF of its own, so no link leads into it or out of it."""
        if place is None or (place.page != here and max(place.page, here) >= self.chapters):
            return f"<span{attributes}>{text}</span>" if attributes else text
        target = f'data-page="{self.slugs[place.page]}" href="#{escape(place.id)}"'
        return f'<a class="xref" {target}{attributes}>{text}</a>'

    def _fix(self, address: str, here: int) -> str:
        self.suggestions += 1
        if self.suggestions > _MOST_SUGGESTIONS:
            return ""
        name, fragment = split_address(address)
        page = self.targets.find_page(address, here)
        if page is not None:
            word, known = fragment, [heading.text for heading in self.pages[page].headings]
            known += [] if name else self.first_figures
        else:
            word, known = name.removesuffix(".md"), [each.title for each in self.pages]
        fix = suggest(word, known)
        if fix.startswith("Did"):
            return fix
        return "No chapter or file has that name." if page is None else "No heading has that name."

    def _term(self, mark: re.Match[str], warnings: list[str]) -> str:
        """Mentions take the spelling of the definition, so that the index has one entry."""
        name = unescape(mark[3])
        if name.casefold() in self.terms:
            name = self.terms[name.casefold()][1].name
        else:
            warnings.append(
                f"The term '{name}' is mentioned but never defined. "
                f'Define it once: term("{name}", "What it means.").'
            )
        return f'<{mark[1]}{mark[2] or ""} data-term="{escape(name)}"{mark[4]}>'

    def _own(self, index: int, warnings: list[str]) -> list[Term]:
        """The terms that this page is the first to define."""
        own = []
        for term in self.pages[index].terms:
            page, first = self.terms[term.name.casefold()]
            if (page, first.id) == (index, term.id):
                own.append(term)
            elif first.definition != term.definition:
                warnings.append(
                    f"The term '{term.name}' is already defined in {self.pages[page].file}, in "
                    "other words. The glossary uses those."
                )
        return own

    def _glossary(self, here: int) -> str:
        entries = []
        for page, term in sorted(self.terms.values(), key=lambda each: alphabetical(each[1].name)):
            name = self._xref(Place(page, self.anchors[page][term.id]), here, escape(term.name))
            entries.append(f"<dt>{name}</dt><dd>{escape(term.definition)}</dd>\n")
        return f'<dl class="glossary">\n{"".join(entries)}</dl>' if entries else ""


def _rename(html: str, anchors: Mapping[str, str]) -> str:
    changed = {escape(old): escape(new) for old, new in anchors.items() if old != new}

    def rename(use: re.Match[str]) -> str:
        group = use.lastindex or 0
        ids = " ".join(changed.get(id, id) for id in use[group].split(" "))
        return html[use.start() : use.start(group)] + ids + html[use.end(group) : use.end()]

    return _USE_OF_ID.sub(rename, html) if changed else html
