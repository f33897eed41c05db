"""The options that commands share, and the book that they choose."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicepress.cli.printing import print_warnings
from dicepress.core import cache
from dicepress.core.errors import DicepressError
from dicepress.core.resources import SHIPPED_BOOK
from dicepress.core.run import using

if TYPE_CHECKING:
    from dicepress.book.book import Book

BookOption = Annotated[
    Path | None,
    typer.Option(
        "--book",
        metavar="DIR",
        help="The book's folder. By default: this folder, ./content, or the shipped book.",
    ),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a rule for this run: stakes.ante=5."),
]
JobsOption = Annotated[
    int, typer.Option("--jobs", "-j", min=0, metavar="N", help="Cores to use; 0 means all.")
]
NoCodeOption = Annotated[
    bool,
    typer.Option(
        "--no-code", envvar="DICEPRESS_NO_CODE", help="Refuse a book that brings code of its own."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, with unrounded values.")]


@contextmanager
def chosen_book(
    folder: Path | None, changes: list[str] | None, no_code: bool = False, jobs: int = 0
) -> Iterator["Book"]:
    """Open the book that the options name, and run the block with its limits and the cache."""
    from dicepress.book.book import find_book, open_book

    root = find_book(folder)
    if folder is None and root is SHIPPED_BOOK and sys.stderr.isatty():
        print("There is no book in this folder, so this is the shipped one.", file=sys.stderr)
    book = open_book(root, changes or (), allow_code=not no_code)
    print_warnings(book.notes)
    with book.in_force(), using(cache_folder=cache.default_folder(), jobs=jobs):
        try:
            yield book
        finally:
            cache.trim()


def at_most_one(**flags: bool) -> None:
    if len(chosen := [f"--{name.replace('_', '-')}" for name, on in flags.items() if on]) > 1:
        raise DicepressError(f"{' and '.join(chosen)} do not go together.", fix="Choose one.")
