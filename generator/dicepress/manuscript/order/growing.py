"""From the arranged files, once they are bound, to the manuscript's chapters and its tree."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from dicepress.book.book import Book
from dicepress.core.errors import DicepressError, suggest
from dicepress.core.text import slug
from dicepress.manuscript.manuscript import Chapter, Manuscript, title_page
from dicepress.manuscript.order.arranging import opened
from dicepress.manuscript.order.branches import Branch
from dicepress.manuscript.order.files import all_named, at_setting, no_chapters, no_such_chapter
from dicepress.manuscript.order.kinds import Kinds, is_list_of_entries, length
from dicepress.manuscript.order.splitting import chapter_starts, split
from dicepress.manuscript.order.titles import titled_as, without_bare_title
from dicepress.manuscript.tree import Medium, Node, walk
from dicepress.prose.html.outline import WAS_TITLE, is_titled_by_heading
from dicepress.prose.names import Names, file_title, is_front_page

_MOST_LOOSE_FILES = 40
_LINK = re.compile(r'data-page="([^"]*)" href="#([^"]*)"')
_MEDIA: tuple[Medium, ...] = ("print", "site")


def folder_pages(root: Branch, slugs: Names) -> list[Chapter]:
    """A page for each branch with no text, so that links can lead to it. Its file ends in /."""
    pages, files = [], Names()
    for branch, _ in root.walk():
        if not branch.file:
            name = slugs.claim(slug(branch.title) or "part")
            branch.file = f"{files.claim(branch.folder or name)}/"
            pages.append(title_page(branch.file, name, branch.title, f"folder-{name}"))
    return pages


def with_tree(
    manuscript: Manuscript, book: Book, root: Branch, bound: Sequence[Chapter], slugs: Names
) -> Manuscript:
    pages = {each.page.file: each for each in bound}
    for branch, parent in root.walk():
        opens_book = parent is root and is_front_page(branch.file)
        name = branch.title or (book.settings.word("introduction") if opens_book else "")
        pages[branch.file] = titled_as(pages[branch.file], name)
    placed = set(root.files())
    unlisted = [chapter for file, chapter in pages.items() if file not in placed]
    texts = [pages[file] for file in root.files() if not file.endswith("/")]
    pieces = {
        file: without_bare_title(
            split(pages[file], starts, book.folder.text(file), slugs), book.settings.title
        )
        for file, starts in chapter_starts(book, texts).items()
    }
    wholes = {file: pages[file] for file in pieces}
    pages |= {each.page.file: each for own in pieces.values() for each in own}
    _add_pieces(root, pieces, pages, slugs)

    left_out = _named(book, "leave_out", root, pages)
    for branch, _ in root.walk():
        branch.file = "" if branch.file in left_out else branch.file
    for branch, parent in reversed(list(root.walk())):
        if not branch.file or (branch.file.endswith("/") and not branch.children):
            at = parent.children.index(branch)
            parent.children[at : at + 1] = branch.children
    if not root.children:
        raise no_chapters(book)
    only = _kept_apart(book, root, pages)
    withheld = left_out | {file for file, medium in only.items() if medium == "print"}
    unlisted += filter(None, (_whole(wholes[file], own, withheld) for file, own in pieces.items()))

    kinds = _kinds(book, root, pages, slugs)
    tree = _nodes(root.children, kinds, pages, only)
    by_slug = {each.page.slug: each for file, each in pages.items() if not file.endswith("/")}
    chapters = [by_slug[node.slug] for node, _ in walk(tree) if node.slug in by_slug]
    moved = _moved({wholes[file].page.slug: own for file, own in pieces.items()})
    return replace(
        manuscript,
        tree=tree,
        chapters=tuple(_relinked(each, moved) for each in chapters),
        unlisted=tuple(_relinked(each, moved) for each in unlisted),
    )


def _add_pieces(
    root: Branch, pieces: Mapping[str, list[Chapter]], pages: dict[str, Chapter], slugs: Names
) -> None:
    alone = sum(not file.endswith("/") for file in root.files()) == 1
    for branch, parent in list(root.walk()):
        if own := pieces.get(branch.file):
            added = [Branch(each.page.file) for each in own]
            page = pages[branch.file].page
            is_bestiary = not alone and is_list_of_entries(own)
            # The first of a file's monsters is no title for the rest.
            is_peer = is_titled_by_heading(page.html) and not branch.children
            is_peer &= slug(page.title) != slug(file_title(page.file))
            if not (branch.children or is_bestiary):
                at = parent.children.index(branch)
                parent.children[at : at + 1], parent.in_order = added, True
            elif added[0].file == branch.file and not is_peer:
                branch.children[:0] = added[1:]
            else:
                title = (branch.title or file_title(page.file)) if is_peer else page.title
                branch.file, branch.children[:0] = f"{branch.file}/", added
                name = slugs.claim(slug(title) or page.slug)
                pages[branch.file] = title_page(branch.file, name, title, f"folder-{name}")


def _named(book: Book, setting: str, root: Branch, pages: Mapping[str, Chapter]) -> set[str]:
    """The files that a setting means, by their names or their titles."""
    found: set[str] = set()
    for name in getattr(book.settings, setting):
        with at_setting(book, setting):
            files = all_named(book, name)
            if files:
                found |= {each for each in pages if each.casefold() in files}
                found |= {each for each in pages if each.rpartition("#")[0].casefold() in files}
                continue
            titles = {each: pages[each.file].page.title for each, _ in root.walk()}
            titled = [each for each, title in titles.items() if slug(title) == slug(name)]
            if not titled:
                raise no_such_chapter(name, list(titles.values()))
            found.update(file for each in titled for file in each.files())
    return found


def _kept_apart(book: Book, root: Branch, pages: Mapping[str, Chapter]) -> dict[str, Medium]:
    only = {file: each for each in _MEDIA for file in _named(book, f"{each}_only", root, pages)}
    for branch, _ in reversed(list(root.walk())):
        media = {only.get(child.file) for child in branch.children}
        if branch.file.endswith("/") and len(media) == 1 and (medium := media.pop()):
            only[branch.file] = medium
    for medium in _MEDIA:
        if all(only.get(file) == medium for file in root.files()):
            with at_setting(book, f"{medium}_only"):
                raise DicepressError(
                    f"Every chapter is in {medium}_only.",
                    fix="Take it out, and name the outputs that you want: dicepress build site.",
                )
    return only


def _whole(whole: Chapter, pieces: Sequence[Chapter], withheld: set[str]) -> Chapter | None:
    """The file on one page, under the address that it has always had."""
    shown = [each for each in pieces if each.page.file not in withheld]
    if len(shown) == len(pieces):
        return whole
    page = replace(whole.page, html="".join(each.page.html for each in shown))
    return replace(whole, page=page) if shown else None


def _kinds(book: Book, root: Branch, pages: dict[str, Chapter], slugs: Names) -> Kinds:
    chosen: dict[Branch, bool] = {}
    folders = [each for each, _ in root.walk() if each.children]
    for setting, runs_on in (("entry_folders", True), ("chapter_folders", False)):
        for name in getattr(book.settings, setting):
            ending = f"/{name.strip('/')}".casefold()
            named = [
                each
                for each in folders
                if f"/{each.folder}".casefold().endswith(ending)
                or slug(pages[each.file].page.title) == slug(name)
            ]
            if not named:
                known = [each.folder.removeprefix("chapters/") or each.title for each in folders]
                with at_setting(book, setting):
                    raise DicepressError(f"There is no folder '{name}'.", fix=suggest(name, known))
            for folder in named:
                chosen |= {each: runs_on for each, _ in folder.walk() if each not in chosen}
                chosen[folder] = runs_on
    lengths = {file: length(each) for file, each in pages.items()}
    kinds = Kinds(lengths, chosen)
    # One folder round the whole book is no part of it, unless it is one of entries.
    while len(root.children) == 1 and (sole := root.children[0]).children:
        if kinds.holds_only_entries(sole) and all(not each.children for each in sole.children):
            break
        root.children = sole.children if sole.file.endswith("/") else opened(sole)
    loose = [each for each in root.children if not (each.children or is_front_page(each.file))]
    many = len(loose) > _MOST_LOOSE_FILES and kinds.are_short(loose)
    if many and book.settings.parts and not any("#" in each.file for each in loose):
        name = slugs.claim("entries")
        pages["/"] = title_page("/", name, book.settings.word("entries"), f"folder-{name}")
        lengths["/"], gathered = 0, set(loose)
        root.children = [each for each in root.children if each not in gathered]
        root.children.append(Branch("/", children=loose))
    kinds.decide(root)
    return kinds


def _nodes(
    branches: Iterable[Branch],
    kinds: Kinds,
    pages: Mapping[str, Chapter],
    only: Mapping[str, Medium],
) -> tuple[Node, ...]:
    def node(branch: Branch) -> Node:
        page, children = pages[branch.file].page, _nodes(branch.children, kinds, pages, only)
        anchor = page.headings[0].id
        return Node(
            kinds.of[branch], page.slug, page.title, anchor, children, only.get(branch.file)
        )

    return tuple(map(node, branches))


def _moved(pieces: Mapping[str, Sequence[Chapter]]) -> dict[tuple[str, str], str]:
    """For each anchor of a file that was split, by the file's slug, the slug of its chapter."""

    def anchors(piece: Chapter) -> Iterator[str]:
        yield from re.findall(r' (?:id|data-figure)="([^"]*)"', piece.page.html)

    return {
        (whole, anchor): piece.page.slug
        for whole, own in pieces.items()
        for piece in reversed(own)
        for anchor in anchors(piece)
    }


def _relinked(chapter: Chapter, moved: Mapping[tuple[str, str], str]) -> Chapter:
    def relink(link: re.Match[str]) -> str:
        return f'data-page="{moved.get((link[1], link[2]), link[1])}" href="#{link[2]}"'

    html = _LINK.sub(relink, chapter.page.html) if moved else chapter.page.html
    return unmarked(replace(chapter, page=replace(chapter.page, html=html)))


def unmarked(chapter: Chapter) -> Chapter:
    html = chapter.page.html.replace(f' {WAS_TITLE}=""', "")
    return replace(chapter, page=replace(chapter.page, html=html))
