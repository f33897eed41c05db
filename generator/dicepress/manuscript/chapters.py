"""From a book's folder to its manuscript, remaking only the chapters whose inputs changed."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from dicepress.book.book import Book
from dicepress.book.folder import BookFolder
from dicepress.core import cache
from dicepress.core.errors import DicepressError
from dicepress.core.fingerprint import code_fingerprint, fingerprint, product_fingerprint
from dicepress.core.remarks import listening, note
from dicepress.core.workers import in_processes
from dicepress.figures.style.look import Look
from dicepress.figures.style.themes import themes
from dicepress.figures.values import Figure, with_free_id
from dicepress.manuscript.deck_design import is_a_design
from dicepress.manuscript.manuscript import CardSet, Chapter, Manuscript
from dicepress.manuscript.order.arranging import arranged
from dicepress.manuscript.order.files import at_setting, chapter_files, markdown_in
from dicepress.manuscript.order.growing import folder_pages, unmarked, with_tree
from dicepress.prose.links.art import asks_for_art
from dicepress.prose.links.binding import GLOSSARY, RESERVED_SLUGS, bind, file_slugs
from dicepress.prose.names import Names

_FONTS = (".ttf", ".otf", ".woff", ".woff2")
_MOST_TASKS = 40
_BLURB = "blurb.md"
_QUICK_REFERENCE = "quick-reference.md"


def write_manuscript(book: Book, only: Collection[str] | None = None) -> Manuscript:
    """`only` names the outputs that are wanted. Sheets that stand alone need no chapter."""
    folder = book.folder
    places = chapter_files(book)
    files = list(places)
    quick = [_QUICK_REFERENCE] if folder.has(_QUICK_REFERENCE) else []
    sheet_files = {"quickref": quick, "handouts": markdown_in(folder, "handouts")}
    every_sheet = [file for each in sheet_files.values() for file in each]
    slugs = file_slugs([*files, *every_sheet])
    look = replace(look_of(book), stock_dice=_shows_stock_dice(book, files))
    bare = Manuscript(book.settings, (), look=look, assets=_assets(book))
    with book.in_force():
        with listening() as doubts:
            bare = _with_extras(bare, book, only, files)
        if only is not None and {*sheet_files, "cards"} >= set(only):
            wanted = [file for name, each in sheet_files.items() if name in only for file in each]
            alone = _standing_alone(_written(book, wanted), slugs)
            if len(alone) == len(wanted):
                return _with_sheets(bare, list(alone.values()), alone)
        written = _written(book, [*files, *every_sheet])
    texts, sheets = written[: len(files)], written[len(files) :]
    with listening() as remarks:
        root = arranged(book, {each.page.file: each.page for each in texts}, places)
    free = Names([*RESERVED_SLUGS, *slugs.values()])
    texts += folder_pages(root, free)
    bound = _bound([*texts, *sheets], len(texts))
    whole = with_tree(bare, book, root, bound[: len(texts)], free)
    whole = replace(whole, remarks=(*remarks.warnings, *doubts.warnings))
    return _with_sheets(whole, bound[len(texts) :], _standing_alone(sheets, slugs))


def _with_extras(
    manuscript: Manuscript, book: Book, only: Collection[str] | None, chapters: Sequence[str]
) -> Manuscript:
    """The cards and the blurb, if they are wanted or the whole book is."""

    def written(target: str, files: Sequence[str]) -> list[Any]:
        answer = partial(_written, book, as_decks=target == "cards")
        if target in (book.settings.also_build if only is None else only):
            return answer(files)
        # A book may keep other writing under these names, which is then no mistake of the book's.
        found = []
        for file in (file for file in files if only is None and file not in chapters):
            try:
                found += answer([file])
            except DicepressError as error:
                if target == "cards" and is_a_design(book.folder.text(file), file):
                    raise
                note(f"`dicepress build {target}` would stop at {error}")
        return found

    decks = written("cards", markdown_in(book.folder, "cards"))
    blurbs = map(_by_itself, written("cover", [_BLURB] if book.folder.has(_BLURB) else []))
    return replace(manuscript, decks=tuple(map(_with_cards_bound, decks)), blurb=next(blurbs, None))


def _with_sheets(
    manuscript: Manuscript, sheets: Sequence[Chapter], alone: Mapping[str, Chapter]
) -> Manuscript:
    sheets = list(map(unmarked, sheets))
    alone = {file: unmarked(sheet) for file, sheet in alone.items()}
    quick = next((each for each in sheets if each.page.file == _QUICK_REFERENCE), None)
    handouts = tuple(each for each in sheets if each is not quick)
    return replace(manuscript, quick_reference=quick, handouts=handouts, alone=alone)


def _standing_alone(sheets: Sequence[Chapter], slugs: Mapping[str, str]) -> dict[str, Chapter]:
    """Each sheet bound by itself, unless its links, terms or glossary need the chapters."""
    alone = {}
    for sheet in sheets:
        page = replace(sheet.page, slug=slugs[sheet.page.file])
        (bound,) = _bound([replace(sheet, page=page)], 0)
        if GLOSSARY not in page.html and bound.page.warnings == page.warnings:
            alone[page.file] = bound
    return alone


def _keys(book: Book, files: Sequence[str]) -> dict[str, str]:
    code = (code_fingerprint(__name__), product_fingerprint())
    shared = fingerprint(("chapter", code, book.fingerprint, book.folder.files("templates/macros")))
    return {file: fingerprint((shared, file)) for file in files}


def _by_itself(part: Chapter) -> Chapter:
    """For a card or a cover, where a link or a term that leads to a chapter is plain text."""
    (bound,) = _bound([part], 0)
    return unmarked(replace(bound, page=replace(bound.page, warnings=part.page.warnings)))


def _with_cards_bound(deck: CardSet) -> CardSet:
    taken: dict[str, Figure] = {}
    cards = (
        replace(card, chapter=_by_itself(_with_own_ids(card.chapter, taken))) for card in deck.cards
    )
    return replace(deck, cards=tuple(cards))


def _key_with_rules(book: Book, key: str, read: Collection[str]) -> str:
    return fingerprint((key, sorted(read), book.rules.values_of(read)))


def _stored(book: Book, key: str, checked: set[object]) -> Chapter | None:
    """One entry lists the rules that the chapter last read, and their values lead to another.

    `checked` gathers the looks at files that still hold, since most chapters make the same ones.
    """
    if (read := cache.load(key)) is cache.MISSING:
        return None
    if (entry := cache.load(_key_with_rules(book, key, read))) is cache.MISSING:
        return None
    seen, chapter = entry
    if not book.folder.still_as(dict(look for look in seen.items() if look not in checked)):
        return None
    checked.update(seen.items())
    return chapter  # type: ignore[no-any-return]


def _write(book: Book, keys: Mapping[str, str], as_decks: bool = False) -> dict[str, Any]:
    from dicepress.manuscript.decks import write_deck
    from dicepress.manuscript.render import write_chapter

    write: Any = write_deck if as_decks else write_chapter
    folder, chapters = BookFolder(book.folder.root), {}
    for file, key in keys.items():
        folder.seen = {}
        chapters[file], read = write(book, folder, file)
        # Code that can read files or the clock may answer differently tomorrow.
        if all(each.pure for each in book.rules.mechanics if each.name in read):
            cache.store(key, read)
            cache.store(_key_with_rules(book, key, read), (folder.seen, chapters[file]))
    return chapters


def _written(book: Book, files: Sequence[str], *, as_decks: bool = False) -> list[Any]:
    """A Chapter for each file, or a CardSet."""
    keys = _keys(book, files)
    if as_decks:
        keys = {file: fingerprint((key, "deck")) for file, key in keys.items()}
    checked: set[object] = set()
    chapters = {file: _stored(book, keys[file], checked) for file in files}
    stale = [file for file in files if chapters[file] is None]
    # A task may list the whole folder, so a task for each of many files would take their square.
    size = 1 + len(stale) // _MOST_TASKS
    batches = [stale[start : start + size] for start in range(0, len(stale), size)]
    tasks = [
        (f"Answering {batch[0]}", partial(_write, book, {f: keys[f] for f in batch}, as_decks))
        for batch in batches
    ]
    for written in in_processes(tasks, from_both_ends=True):
        chapters.update(written)
    return [chapter for file in files if (chapter := chapters[file])]


def _bound(parts: Sequence[Chapter], chapter_count: int) -> list[Chapter]:
    """Give each figure an id of its own in the book, then tie the pages' links together."""
    taken: dict[str, Figure] = {}
    parts = [_with_own_ids(part, taken) for part in parts]
    pages = [part.page for part in parts]
    ids = {part.page.file: [figure.id for figure in part.figures] for part in parts}
    chapters, sheets = bind(pages[:chapter_count], pages[chapter_count:], ids)
    return [replace(part, page=page) for part, page in zip(parts, chapters + sheets, strict=True)]


def _with_own_ids(part: Chapter, taken: dict[str, Figure]) -> Chapter:
    renamed = {}
    for figure in part.figures:
        renamed[figure.id] = free = with_free_id(figure, taken)
        taken[free.id] = free
    if not renamed:
        return part
    first, *rest = part.page.html.split('data-figure="')
    marks = (piece.partition('"') for piece in rest)
    pieces = [f'{renamed[id].id if id in renamed else id}"{after}' for id, _, after in marks]
    page = replace(part.page, html='data-figure="'.join([first, *pieces]))
    return replace(part, page=page, figures=tuple(renamed.values()))


def look_of(book: Book) -> Look:
    def fonts(role: str, names: Sequence[str]) -> tuple[bytes, ...]:
        with at_setting(book, "fonts", role):
            return tuple(data for name in names for data in _font_files(book.folder, name))

    chosen = book.settings.fonts
    own = fonts("text", chosen.text), fonts("sans", chosen.sans)
    return Look(book.settings.accent, False, *own, themes()[book.settings.theme])


def _shows_stock_dice(book: Book, files: Sequence[str]) -> bool:
    """Not beside art of the book's own."""
    settings = book.settings
    if settings.stock_dice is not None or settings.cover_picture:
        return bool(settings.stock_dice)
    for file in files:
        # What is wrong with a file is said when it is answered.
        with suppress(DicepressError), listening():
            if asks_for_art(book.folder.text(file)):
                return False
    return True


def _font_files(folder: BookFolder, name: str) -> list[bytes]:
    paths = [name] if folder.has(name) else folder.files(name)
    if fonts := [folder.read(path) for path in paths if path.casefold().endswith(_FONTS)]:
        return fonts
    raise DicepressError(
        f"The book has no font file or folder of fonts called '{name}'.",
        fix="Copy the .ttf or .otf files into the book, and name them or their folder here.",
    )


def _assets(book: Book) -> dict[str, bytes]:
    folder = book.folder
    assets = {
        path: folder.read(path) for top in ("templates", "site") for path in folder.files(top)
    }
    if cover := book.settings.cover_picture:
        with at_setting(book, "cover_image" if book.settings.cover_image else "cover_art"):
            assets[cover] = folder.read(cover)
    if profile := book.settings.printing.profile:
        with at_setting(book, "printing", "profile"):
            assets[profile] = folder.read(profile)
    return assets


def answered(book: Book, file: str) -> Chapter:
    """One file, before its links are tied to the rest of the book."""
    keys = _keys(book, [file])
    return _stored(book, keys[file], set()) or _write(book, keys)[file]


def needs_a_solver(book: Book, file: str) -> bool:
    """Whether a file must be answered again, and asked a game the last time."""
    read = cache.load(key := _keys(book, [file])[file])
    asks = read is cache.MISSING or not book.rules.games.isdisjoint(read)
    return asks and _stored(book, key, set()) is None
