"""`dicepress new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from dicepress.cli.options import BookOption, SetOption
from dicepress.core.errors import DicepressError


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The new book's folder.")],
    source: Annotated[
        str, typer.Option("--from", metavar="BOOK", help="starter, or sparks-and-stakes.")
    ] = "starter",
    book: BookOption = None,
    changes: SetOption = None,
) -> None:
    """Start a book of your own."""
    from dicepress.book.starter import start_book

    if book or changes:
        raise DicepressError(
            "A new book has no rules yet for --book or --set to act on.",
            fix="Make it first, then edit its rules.toml.",
        )
    for name in start_book(folder, source):
        print(folder / name)
    print(f"\nNext: cd {shlex.quote(str(folder))}, then `dicepress build` or `dicepress serve`.")
