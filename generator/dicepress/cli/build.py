"""`dicepress build`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from dicepress.cli.options import BookOption, JobsOption, NoCodeOption, SetOption, chosen_book
from dicepress.cli.printing import complain, print_columns, print_warnings, showing_progress
from dicepress.core.errors import DicepressError, suggest
from dicepress.core.remarks import Note

if TYPE_CHECKING:
    from dicepress.book.book import Book
    from dicepress.manuscript.manuscript import Manuscript
    from dicepress.publish.output import Output
    from dicepress.publish.output_folder import Installed

_ALSO_CALLED = {"quick-reference": "quickref", "website": "site", "covers": "cover"}
StrictOption = Annotated[
    bool, typer.Option("--strict", help="Write nothing and exit with 1 if there is any warning.")
]
NoPdfOption = Annotated[
    bool, typer.Option("--no-pdf", help="Make no PDF, which is far quicker. The site offers none.")
]


def build(
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            help="rulebook, quickref, handouts, site, charts or tables, which are all made by "
            "default; or cover, cards or epub."
        ),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("build"),
    edition: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="screen, greyscale, print, drivethru or booklet. May be repeated."
        ),
    ] = None,
    page_size: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Such as A5, letter, 6x9 or 148x210mm.")
    ] = None,
    sheet_size: Annotated[
        str | None, typer.Option(metavar="SIZE", help="A4 or letter, for the sheets.")
    ] = None,
    no_pdf: NoPdfOption = False,
    strict: StrictOption = False,
    book: BookOption = None,
    changes: SetOption = None,
    no_code: NoCodeOption = False,
    jobs: JobsOption = 0,
) -> None:
    """Make the rulebook, quick reference, handouts, site, charts, tables, cover, cards or EPUB."""
    from dicepress.publish.build import PDF_TARGETS
    from dicepress.publish.out_of_date import left_behind
    from dicepress.publish.output_folder import check_place, install

    wanted = _targets(targets)
    if no_pdf and set(wanted) <= set(PDF_TARGETS):
        raise DicepressError("With --no-pdf there is nothing to make.", fix="Leave it out.")
    flags = {"editions": edition, "page_size": page_size, "sheet_size": sheet_size}
    settings = [f"book.{key}={value!r}" for key, value in flags.items() if value]
    with chosen_book(book, [*(changes or []), *settings], no_code, jobs) as opened:
        check_place(out, opened.folder.root)
        wanted += [] if targets else opened.settings.also_build
        manuscript, outputs = made_outputs(opened, wanted, strict=strict, no_pdf=no_pdf)
        if wanted == ["quickref"] and not outputs["quickref"].files:
            raise DicepressError(
                "The book has no quick reference.",
                fix="Write it as quick-reference.md, beside book.toml.",
            )
        if wanted == ["cards"] and not manuscript.decks:
            raise DicepressError(
                "The book has no cards.",
                fix="Write one card's design as cards/NAME.md, as docs/cards.md shows.",
            )
        # An edition asked for by name is made beside the others, not in their place.
        complete = [target for target in outputs if not (edition and target in PDF_TARGETS)]
        installed = install(out, outputs, complete)
        _list(out, outputs, installed)
        for name, copy in installed.edited.items():
            complain("warning", f"{out / name} had been edited. That version is now at {copy}.")
        for remark in left_behind(out, opened, manuscript, outputs, installed.targets):
            complain("note", remark)


def made_outputs(
    book: "Book", wanted: list[str], *, strict: bool, no_pdf: bool = False
) -> tuple["Manuscript", dict[str, "Output"]]:
    """Make the outputs in memory, with progress and warnings on standard error."""
    from dicepress.manuscript.chapters import write_manuscript
    from dicepress.manuscript.checks import all_checks, miss
    from dicepress.publish.build import make

    no_pdfs = [] if no_pdf else _pdf_problem(wanted)
    with showing_progress():
        manuscript = write_manuscript(book, only=wanted)
        # An aim may take as long as the chapters that were skipped.
        claims = [claim for sheet in manuscript.sheets for claim in sheet.claims]
        checks = all_checks(book, manuscript) if manuscript.chapters else claims
        checks = [*checks, *(claim for part in manuscript.extras for claim in part.claims)]
        misses = [miss(check) for check in checks if not check.met]
        outputs = make(manuscript, wanted, with_pdfs=not (no_pdf or no_pdfs))
    made = [warning for each in outputs.values() for warning in each.warnings]
    warnings = [*manuscript.warnings, *made, *misses, *no_pdfs]
    print_warnings(warnings)
    if strict and not all(isinstance(each, Note) for each in warnings):
        complain("error", "--strict allows no warnings, so nothing was written.")
        raise typer.Exit(1)
    return manuscript, outputs


def _targets(names: list[str] | None) -> list[str]:
    from dicepress.book.settings import Edition
    from dicepress.publish.build import TARGETS, USUAL_TARGETS

    wanted = [_ALSO_CALLED.get(name.lower(), name.lower()) for name in names or USUAL_TARGETS]
    for name in wanted:
        if name not in TARGETS:
            fix = "To build a book in a folder, write --book DIR." if Path(name).is_dir() else ""
            if name in get_args(Edition):
                fix = f"It is an edition of the rulebook: write --edition {name}."
            raise DicepressError(f"There is no output '{name}'.", fix=fix or suggest(name, TARGETS))
    return wanted


def _pdf_problem(wanted: list[str]) -> list[str]:
    """A warning if PDFs must be left out, or an error if nothing else was asked for."""
    from dicepress.publish.build import PDF_TARGETS
    from dicepress.publish.pdf import harfbuzz_note, pango_problem

    if not {*PDF_TARGETS, "site"} & set(wanted):
        return []
    problem = pango_problem()
    if not problem and (advice := harfbuzz_note()):
        complain("note", advice)
    if problem and set(wanted) <= set(PDF_TARGETS):
        raise DicepressError(problem)
    return [f"No PDF was made or brought up to date. {problem}"] if problem else []


def _list(out: Path, outputs: Mapping[str, "Output"], installed: "Installed") -> None:
    lines = []
    for target, made in outputs.items():
        names = list(made.files)
        if names and names[0].startswith(f"{target}/"):
            fresh = len(installed.changed.intersection(names))
            state = f"{fresh} written" if fresh else "unchanged"
            lines.append(
                (f"{out / target}/", f"{len(names)} file{'s' * (len(names) > 1)}, {state}")
            )
        else:
            lines += [
                (str(out / n), "written" if n in installed.changed else "unchanged") for n in names
            ]
    lines += [(str(out / name), "removed") for name in installed.removed]
    print_columns(lines or [("The book has none of those to make.", "")])
