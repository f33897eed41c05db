"""The options that commands share, and the book that they choose."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicepress.core.errors import DicepressError
from dicepress.core.resources import SHIPPED_BOOK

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


def chosen_book(
    folder: Path | None, changes: list[str] | None, no_code: bool = False, jobs: int = 0
) -> "Book":
    """Open the book that the options name, with the cache and the workers ready."""
    from dicepress.book.book import find_book, open_book
    from dicepress.core import cache, workers

    cache.use_cache(cache.default_folder())
    workers.use_jobs(jobs)
    root = find_book(folder)
    if folder is None and root is SHIPPED_BOOK and sys.stderr.isatty():
        print("There is no book in this folder, so this is the shipped one.", file=sys.stderr)
    return open_book(root, changes or (), allow_code=not no_code)


def at_most_one(**flags: bool) -> None:
    if len(chosen := [f"--{name.replace('_', '-')}" for name, on in flags.items() if on]) > 1:
        raise DicepressError(f"{' and '.join(chosen)} do not go together.", fix="Choose one.")
