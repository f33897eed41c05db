"""Titles that a file's own headings do not settle."""

import re
from dataclasses import replace

from dicepress.core.text import slug
from dicepress.manuscript.manuscript import Chapter
from dicepress.prose.html.outline import is_titled_by_heading
from dicepress.prose.html.tree import escape
from dicepress.prose.names import file_title
from dicepress.prose.page import Page

_OPENING_SECTION = re.compile(r"\s*<h2[^>]*>(.*?)</h2>", re.DOTALL)


def titled_as(chapter: Chapter, name: str) -> Chapter:
    """A file with no title takes it from a heading that repeats its name, or else from `name`."""
    page = chapter.page
    if is_titled_by_heading(page.html) or "title" in page.front_matter or page.file.endswith("/"):
        return chapter
    opening, rest = page.html.partition(">")[0], page.html.partition("</h1>")[2]
    if (section := _OPENING_SECTION.match(rest)) and len(page.headings) > 1:
        said = slug(page.headings[1].text)
        if said in (slug(re.sub(r"\(.*\)$", "", page.title)), slug(page.title), slug(name)):
            html = f"{opening}>{section[1]}</h1>", rest[section.end() :]
            return replace(chapter, page=_without_first_section(page, *html))
    if not name or name == file_title(page.file):
        return chapter
    html = f"{opening}>{escape(name)}</h1>", rest
    headings = (replace(page.headings[0], text=name), *page.headings[1:])
    return replace(chapter, page=replace(page, title=name, html="".join(html), headings=headings))


def _without_first_section(page: Page, title: str, rest: str) -> Page:
    """Its anchor stays, and the headings within it move up."""
    first, section, *others = page.headings
    within, mark, later = rest.partition("<h2")
    within = re.sub(r"(</?h)([3-6])\b", lambda tag: f"{tag[1]}{int(tag[2]) - 1}", within)
    count = next((at for at, each in enumerate(others) if each.level == 2), len(others))
    others[:count] = [replace(each, level=each.level - 1) for each in others[:count]]
    html = f"{_anchored(title, section.id)}{within}{mark}{later}"
    headings = (replace(first, text=section.text), *others)
    return replace(page, title=section.text, html=html, headings=headings)


def _anchored(html: str, id: str) -> str:
    return html.replace(">", f'><span id="{escape(id)}"></span>', 1)


def without_bare_title(pieces: list[Chapter], book_title: str) -> list[Chapter]:
    """A title over the chapters, with no text, makes no chapter. Links may still lead to it."""
    first, second, *rest = pieces
    under = first.page.html.partition("</h1>")[2].replace('<div class="page-break"></div>', "")
    is_peer = all(is_titled_by_heading(each.page.html) for each in (first, second))
    if under.strip() or (is_peer and slug(first.page.title) != slug(book_title)):
        return pieces
    page = replace(second.page, html=_anchored(second.page.html, first.page.headings[0].id))
    return [replace(second, page=page, answers=first.answers + second.answers), *rest]
