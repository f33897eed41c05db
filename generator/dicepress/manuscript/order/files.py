"""The files that are chapters, and the settings that name them."""

from collections.abc import Sequence
from typing import Any

from dicepress.book.book import Book
from dicepress.book.folder import BookFolder, is_dropping
from dicepress.book.toml_file import read_toml
from dicepress.core.errors import DicepressError, located, suggest

_MARKDOWN = (".md", ".markdown")


def markdown_in(folder: BookFolder, under: str) -> list[str]:
    return [
        path
        for path in folder.files(under)
        if path.casefold().endswith(_MARKDOWN) and "/_" not in path
    ]


def at_setting(book: Book, *key: str) -> Any:
    line = read_toml(book.folder.text("book.toml"), "book.toml").line_of(key)
    return located(file="book.toml", line=line)


def chapter_files(book: Book) -> dict[str, int]:
    """Each file, with the place in the `chapters` setting of the name that brought it in.

    Addresses and anchors are handed out in this order, so no other source of order moves them.
    """
    found = markdown_in(book.folder, "chapters")
    if not found and book.folder.has("mkdocs.yml"):
        found = markdown_in(book.folder, "docs")
    listed: dict[str, int] = {}
    with at_setting(book, "chapters"):
        for place, name in enumerate(book.settings.chapters):
            if not (paths := named(book, name)):
                raise no_such_chapter(name, [path.removeprefix("chapters/") for path in found])
            listed |= {path: place for path in paths if path not in listed}
    with at_setting(book, "leave_out"):
        unwanted = {path for name in book.settings.leave_out for path in all_named(book, name)}
    files = listed or dict.fromkeys(found, 0)
    if files := {path: place for path, place in files.items() if path.casefold() not in unwanted}:
        return files
    raise no_chapters(book)


def named(book: Book, name: str) -> list[str]:
    """A file, with or without its ending, or a whole folder."""
    for spelling in (name, f"{name}.md"):
        if not is_dropping(spelling) and (path := book.folder.find(spelling, "chapters/")):
            return [path]
    return _in_folder(book, name)


def all_named(book: Book, name: str) -> set[str]:
    """In lower case. `guide` is both guide.md and the folder that it opens."""
    return {path.casefold() for path in (*named(book, name), *_in_folder(book, name))}


def _in_folder(book: Book, name: str) -> list[str]:
    return markdown_in(book.folder, f"chapters/{name}") or markdown_in(book.folder, name)


def no_such_chapter(name: str, known: Sequence[str]) -> DicepressError:
    return DicepressError(f"There is no chapter '{name}'.", fix=suggest(name, known))


def no_chapters(book: Book) -> DicepressError:
    return DicepressError(
        "The book has no chapters.",
        file=str(book.folder.root),
        fix="Write one as chapters/1-introduction.md.",
    )
