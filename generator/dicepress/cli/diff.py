"""`dicepress diff`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicepress.cli.options import (
    BookOption,
    JobsOption,
    JsonOption,
    NoCodeOption,
    SetOption,
    at_most_one,
    chosen_book,
)
from dicepress.cli.printing import (
    print_columns,
    print_warnings,
    require_ending,
    save,
    showing_progress,
)
from dicepress.core.errors import located

if TYPE_CHECKING:
    from dicepress.balance.diff.compare import Diff
    from dicepress.book.book import Book, BookSource


def diff(
    ref: Annotated[
        str | None,
        typer.Argument(help="A git commit, tag or branch. By default, the last commit."),
    ] = None,
    as_json: JsonOption = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print errata to post.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a report with charts.")
    ] = None,
    book: BookOption = None,
    changes: SetOption = None,
    no_code: NoCodeOption = False,
    jobs: JobsOption = 0,
) -> None:
    """Show what moved since a git ref, or what --set would move."""
    from dicepress.balance.diff import reports
    from dicepress.balance.diff.compare import compare, version_of

    at_most_one(json=as_json, markdown=markdown)
    if html:
        require_ending(html, ".html", ".htm")
    with chosen_book(book, changes, no_code, jobs) as opened, showing_progress():
        source = opened.source
        limits = tuple(each for each in source.changes if each.lower().startswith("limits."))
        edits = [each for each in source.changes if each not in limits]
        ref = ref or (None if edits else "HEAD")
        with _earlier(replace(source, changes=limits), ref) as earlier:
            before = version_of(earlier.open(), ref or "the book as it is")
        after = version_of(opened, ", ".join(edits) or "the book as it is")
        moved = compare(before, after)
        posted = _errata(moved, opened) if markdown else ""
    print_warnings(after.manuscript.warnings)
    if html:
        from dicepress.balance.diff.html_report import html_report

        save(html, html_report(moved).encode(), ".html", ".htm")
    if as_json:
        print(json.dumps(reports.diff_data(moved), indent=2))
    elif markdown:
        print(posted, end="")
    else:
        _print(moved, html)


def _errata(moved: "Diff", book: "Book") -> str:
    from dicepress.balance.diff.errata import errata
    from dicepress.balance.diff.page_numbers import page_numbers

    return errata(moved, page_numbers(book, moved.after.manuscript, Path("build")))


@contextmanager
def _earlier(source: "BookSource", ref: str | None) -> Iterator["BookSource"]:
    from dicepress.balance.diff.history import book_at

    if ref is None:
        yield source
        return
    with book_at(source.root, ref) as copy, located(place=f"as it was at {ref}"):
        yield replace(source, root=copy)


def _print(moved: "Diff", html: Path | None) -> None:
    from dicepress.balance.diff.reports import text_sections

    print(f"From {moved.before.label} to {moved.after.label}{':' if moved else ', nothing moved.'}")
    for heading, rows in text_sections(moved).items():
        print(f"\n{heading} ({len(rows)})")
        print_columns([("", *row) for row in rows], right=() if heading == "Passages" else {1})
    if html:
        print(f"\nWrote {html}")
