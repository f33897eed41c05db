"""A file that holds several chapters, cut into them once its links are bound."""

import posixpath
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from dicepress.book.book import Book
from dicepress.core.text import slug
from dicepress.manuscript.manuscript import Answer, Chapter
from dicepress.manuscript.order.kinds import length
from dicepress.prose.html import tree
from dicepress.prose.html.outline import WAS_TITLE, is_titled_by_heading
from dicepress.prose.marks import BOX_KINDS
from dicepress.prose.names import Names, file_title
from dicepress.prose.page import Heading, Page

_WAS_TITLE = re.compile(rf'<h[2-6] (?=[^>]*{WAS_TITLE})(?:[^>]* )?id="([^"]*)"')
# In words: a book that is surely more than one chapter, and a chapter that is worth a page.
_LONG_BOOK, _SHORTEST_CHAPTER = 2000, 150
_NEARLY_ALL = 0.85
_WRAPPERS = ("div", "section", "article", "center", "header")


def chapter_starts(book: Book, chapters: Sequence[Chapter]) -> dict[str, list[Heading]]:
    """By file, the headings besides its title that open a chapter."""
    titles = {each.page.file: _other_titles(each.page) for each in chapters}
    # "# Actions" in every monster's file is a section.
    recurring = Counter(
        (posixpath.dirname(file), text)
        for file, headings in titles.items()
        for text in {heading.text for heading in headings}
    )
    whole = sum(map(length, chapters))
    starts = {}
    for chapter in chapters:
        page, folder = chapter.page, posixpath.dirname(chapter.page.file)
        sections = [heading for heading in page.headings if heading.level == 2]
        found = titles[page.file]
        split = str(page.front_matter.get("split", book.settings.split)).lower()
        if split == "##":
            found = [each for each in page.headings if each.level == 3] if found else []
            found = [each for each in page.headings if each in {*found, *sections}]
        elif split in ("none", "false"):
            found = []
        elif split != "#":
            found = [each for each in found if recurring[folder, each.text] == 1]
            if len(titles[page.file]) == 1 and not is_titled_by_heading(page.html):
                found = []  # The menu's name for the page, and then its one heading.
            if not found and length(chapter) >= _NEARLY_ALL * whole:
                found = _book_in_one_file(book, chapter, alone=len(chapters) == 1)
        if found:
            starts[page.file] = found
    return starts


def _other_titles(page: Page) -> list[Heading]:
    ids = set(_WAS_TITLE.findall(page.html)) if WAS_TITLE in page.html else ()
    return [heading for heading in page.headings if tree.escape(heading.id) in ids]


def _book_in_one_file(book: Book, chapter: Chapter, *, alone: bool) -> list[Heading]:
    """A game of a page or two has `##` headings too, and stays in one piece."""
    page, size = chapter.page, length(chapter)
    levels = [heading.level for heading in page.headings]
    level = 3 if levels.count(2) == 1 and _other_titles(page) else 2
    found = [heading for heading in page.headings if heading.level == level]
    if len(found) < 2:
        return []
    word = re.escape(book.settings.word("chapter"))
    says_so = sum(bool(re.match(rf"(?i){word}\s", each.text)) for each in found) > 1
    is_book = slug(page.title) in (slug(book.settings.title), slug(file_title(page.file)))
    divided = sum(pair == (level, level + 1) for pair in pairwise(levels)) > 1
    roomy = size >= _SHORTEST_CHAPTER * len(found)
    if alone and (says_so or (is_book and (divided or roomy))):
        return found
    return found if size >= _LONG_BOOK and roomy and (alone or is_book) else []


def split(chapter: Chapter, starts: Sequence[Heading], source: str, slugs: Names) -> list[Chapter]:
    """The first piece has the file's own title, and may have nothing else."""
    page = chapter.page
    root = tree.parse(re.sub(r"(?<=[\w\"])/>", ">", page.html))
    notes = root.find("section[@class='footnotes']")
    if notes is not None:
        root.remove(notes)
    ids, bodies = {heading.id for heading in starts}, [Element("body")]
    for block in _blocks(root, ids):
        if block.get("id") in ids:
            bodies.append(Element("body"))
        bodies[-1].append(block)
    if notes is not None:
        _share_footnotes(notes, bodies)
    boxes = iter(page.boxes)
    pieces: list[Chapter] = []
    for body in bodies:
        headings = _raise_headings(body)
        inside = {each.get("id") or each.get("data-figure") for each in body.iter()}
        kinds = (set(tree.classes(each)) for each in body.iter("div"))
        count = sum(any(f"box-{kind}" in each for kind in BOX_KINDS) for each in kinds)
        title = headings[0].text if pieces else page.title
        name = slug(title) or page.slug
        piece = replace(
            page,
            file=f"{page.file}#{headings[0].id}" if pieces else page.file,
            slug=slugs.claim(f"{page.slug}-{name}" if name in slugs else name),
            title=title,
            html=tree.write(body),
            front_matter={} if pieces else page.front_matter,
            headings=headings,
            terms=tuple(term for term in page.terms if term.id in inside),
            boxes=tuple(box for _, box in zip(range(count), boxes, strict=False)),
        )
        figures = tuple(figure for figure in chapter.figures if figure.id in inside)
        pieces.append(replace(chapter, page=piece, figures=figures, claims=()))
    answers = _share_answers(chapter, [each.page.title for each in pieces[1:]], source)
    pieces = [replace(each, answers=own) for each, own in zip(pieces, answers, strict=True)]
    return [*pieces[:-1], replace(pieces[-1], claims=chapter.claims)]


def _blocks(parent: Element, starts: Collection[str]) -> Iterator[Element]:
    """A wrapper round a chapter's heading, such as a brew's wide block, is taken off."""
    for block in parent:
        inner = (each.get("id") for each in block.iterfind(".//*[@id]"))
        if block.tag not in _WRAPPERS or not any(id in starts for id in inner):
            yield block
        else:
            _put_under_title(block, starts)
            before, after = Element("span" if block.get("id") else ""), Element("")
            before.attrib = {key: value for key, value in block.items() if key == "id"}
            before.tail, after.tail = block.text, block.tail
            yield from (before, *_blocks(block, starts), after)


def _put_under_title(wrapper: Element, starts: Collection[str]) -> None:
    """A "Chapter 2" set over a title would otherwise end the chapter before."""
    opens = [each.get("id") in starts for each in wrapper[:2]]
    if opens == [False, True] and wrapper[0].tag in tree.HEADINGS:
        wrapper[0].tag = "p"
        wrapper[:2] = wrapper[1], wrapper[0]


def _raise_headings(body: Element) -> tuple[Heading, ...]:
    found = [each for each in body.iter() if each.tag in tree.HEADINGS]
    steps = int(found[0].tag[1]) - 1
    for heading in found:
        heading.tag = "h1" if heading is found[0] else f"h{max(2, int(heading.tag[1]) - steps)}"
    return tuple(
        Heading(int(each.tag[1]), each.get("id", ""), tree.plain_text(each)) for each in found
    )


def _share_footnotes(notes: Element, bodies: Sequence[Element]) -> None:
    """Each goes to the chapter that first refers to it, and keeps its number."""
    waiting = {f"#{each.get('id')}": each for each in notes.iterfind("ol/li")}
    for number, note in enumerate(waiting.values(), 1):
        note.set("value", str(number))
    for body in bodies:
        wanted = list(waiting) if body is bodies[-1] else [a.get("href") for a in body.iter("a")]
        if own := [waiting.pop(address) for address in wanted if address in waiting]:
            SubElement(SubElement(body, "section", notes.attrib), "ol").extend(own)


def _share_answers(
    chapter: Chapter, titles: Sequence[str], source: str
) -> list[tuple[Answer, ...]]:
    """By the lines on which the titles stand, so that `diff` names the right chapter."""
    rows = enumerate(source.splitlines(), 1)
    headings = [(line, slug(text)) for line, text in rows if text.startswith("#")]
    starts: list[tuple[int, int]] = [(0, 0)]
    for piece, title in enumerate(titles, 1):
        later = (line for line, text in headings if line > starts[-1][0] and text == slug(title))
        starts += [(line, piece)] if (line := next(later, 0)) else []
    shared: list[list[Answer]] = [[] for _ in range(len(titles) + 1)]
    piece = 0
    for answer in chapter.answers:
        if answer.file == chapter.page.file:
            piece = starts[bisect_right(starts, (answer.line, len(shared))) - 1][1]
        shared[piece].append(answer)
    return list(map(tuple, shared))
