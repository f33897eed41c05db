"""`dicepress check`."""

import json
from dataclasses import asdict

import typer

from dicepress.cli.options import (
    BookOption,
    JobsOption,
    JsonOption,
    NoCodeOption,
    SetOption,
    chosen_book,
)
from dicepress.cli.printing import print_columns, print_warnings, showing_progress


def check(
    as_json: JsonOption = False,
    book: BookOption = None,
    changes: SetOption = None,
    no_code: NoCodeOption = False,
    jobs: JobsOption = 0,
) -> None:
    """Test the book's aims and claims. Exits with 1 if any is missed."""
    from dicepress.manuscript.chapters import write_manuscript
    from dicepress.manuscript.checks import all_checks

    with chosen_book(book, changes, no_code, jobs) as opened, showing_progress():
        manuscript = write_manuscript(opened)
        checks = all_checks(opened, manuscript)
    print_warnings(manuscript.warnings)
    missed = sum(not each.met for each in checks)
    if as_json:
        print(json.dumps([asdict(each) for each in checks], default=float, indent=2))
    elif checks:
        print_columns(
            [
                (
                    "ok" if c.met else "MISSED",
                    c.text,
                    f"(wanted {c.wanted})",
                    f"{c.name}  [{c.where}]",
                )
                for c in checks
            ],
            right={1},
        )
        print(f"\n{len(checks) - missed} met, {missed} missed.")
    else:
        print(
            "The book has no aims or claims. Add [[aims]] to book.toml, as docs/balance.md shows."
        )
    raise typer.Exit(1 if missed else 0)
