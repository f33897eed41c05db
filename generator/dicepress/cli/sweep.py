"""`dicepress sweep`."""

import json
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
from dicepress.core.errors import DicepressError

if TYPE_CHECKING:
    from dicepress.balance.sweep import Sweep
    from dicepress.book.book import Book
    from dicepress.figures.values import Table


def sweep(
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="QUESTION... RULE=VALUES...",
            help="In any order. A range or a list: stakes.ante=2..7, ideas.dice=2d6,3d6.",
        ),
    ],
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, unrounded.")] = False,
    as_json: JsonOption = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown tables.")] = False,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw a chart, as .svg or .png.")
    ] = None,
    digits: Annotated[int | None, typer.Option(min=0, max=15, help="Decimal places.")] = None,
    book: BookOption = None,
    changes: SetOption = None,
    no_code: NoCodeOption = False,
    jobs: JobsOption = 0,
) -> None:
    """Ask questions over the values of one or two rules."""
    from dicepress.balance import sweep as sweeps
    from dicepress.figures.tables.formats import markdown_text, table_csv, table_markdown

    at_most_one(csv=as_csv, json=as_json, markdown=markdown)
    if chart:
        require_ending(chart, ".svg", ".png")
    ranges = [each for each in arguments if sweeps.is_rule_range(each)]
    questions = [each for each in arguments if each not in ranges]
    if not questions or len(ranges) not in (1, 2):
        raise DicepressError(
            "A sweep needs at least one question, and the values of one or two rules.",
            fix="Such as: dicepress sweep \"stakes.exchange('4d6', '4d6').win\" stakes.ante=2..7",
        )
    with chosen_book(book, changes, no_code, jobs) as opened:
        with showing_progress():
            swept = sweeps.sweep(
                opened, questions, [sweeps.read_rule_range(each) for each in ranges]
            )
        print_warnings(swept.warnings)
        if chart:
            _draw(swept, opened, chart)
    if as_csv:
        print(
            table_csv(swept.records(), exact=True).decode("utf-8-sig").replace("\r\n", "\n"), end=""
        )
    elif as_json:
        print(json.dumps([swept.point_data(point) for point in swept.points], indent=2))
    else:
        for table in swept.tables(digits):
            if table.title:
                print(f"{markdown_text(table.title)}\n" if markdown else table.title)
            print(table_markdown(table)) if markdown else _print(table)
        print(swept.note, end="\n" if swept.note else "")


def _print(table: "Table") -> None:
    corner = " \\ ".join(filter(None, [table.row_heading, table.column_heading]))
    rows = [(row.label, *(cell.text for cell in row.cells)) for row in table.rows]
    print_columns([(corner, *table.columns), *rows], right=range(1, len(table.columns) + 1))
    print()


def _draw(swept: "Sweep", book: "Book", file: Path) -> None:
    from dicepress.figures.charts.formats import chart_png, standalone_svg
    from dicepress.manuscript.chapters import look_of

    draw = chart_png if file.suffix.lower() == ".png" else standalone_svg
    save(file, draw(swept.chart(), look_of(book)), ".svg", ".png")
