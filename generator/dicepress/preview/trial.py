"""What a trial moves, by the comparison that `diff` makes, with the quick answers first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from dicepress.balance.diff.changes import Place
from dicepress.balance.diff.compare import (
    ChapterDiff,
    Version,
    changed_checks,
    compare,
    compare_chapters,
)
from dicepress.balance.diff.html_report import chapter_view
from dicepress.book.book import Book
from dicepress.core import progress
from dicepress.figures.charts.formats import chart_wide
from dicepress.figures.values import Chart, table_of
from dicepress.manuscript.chapters import answered, needs_a_solver, write_manuscript
from dicepress.manuscript.checks import aim_checks, all_checks
from dicepress.manuscript.manuscript import Check, Manuscript
from dicepress.publish.templates import render


def piece(name: str, book: Book, **values: object) -> str:
    """A layout of the workbench's, which no book can replace."""
    return render(f"preview/pieces/{name}.html", Manuscript(book.settings, ()), **values).strip()


def what_moved(saved: Book, before: Version, book: Book) -> Iterator[dict[str, Any]]:
    """Each piece of news replaces the last of its name: `aims`, `figures` or `sentences`."""
    if book is saved:
        aims = _aims(book, before.checks, before.checks)
        yield {"aims": aims, "figures": [], "sentences": [], "warnings": []}
        return
    texts = (each.page.file for each in before.manuscript.texts)
    files = [file for file in texts if book.folder.has(file)]
    slow = [file for file in files if needs_a_solver(book, file)]
    shown, so_far = _Shown(book, before.manuscript), {}

    def one_by_one(chosen: Sequence[str]) -> Iterator[dict[str, Any]]:
        for file in chosen:
            progress.report(f"Answering {file}")
            so_far[file] = compare_chapters(answered(saved, file), answered(book, file))
            yield {"share": len(so_far) / (len(files) + 1)}
            if so_far[file].shows_in_print:
                yield from shown.news([so_far[each] for each in files if each in so_far])

    if slow:
        yield from one_by_one([file for file in files if file not in slow])
    progress.report("Checking the aims")
    aims_now = aim_checks(book)
    yield {"aims": _aims(book, before.checks[: len(aims_now)], aims_now)}
    yield from one_by_one(slow)

    manuscript = write_manuscript(book)
    after = Version("on trial", book.rules.flat, manuscript, all_checks(book, manuscript))
    warnings = [each for each in manuscript.warnings if each not in before.manuscript.warnings]
    yield {"aims": _aims(book, before.checks, after.checks), "warnings": warnings}
    yield from shown.news(compare(before, after).chapters)


def _aims(book: Book, before: Sequence[Check], after: Sequence[Check]) -> list[str]:
    """Every aim, and the claims that moved or are missed. Those missed come first."""
    was = {new: old for old, new in changed_checks(before, after) if new}
    aims = {aim.name: aim for aim in book.settings.aims}
    listed = [each for each in after if each.name in aims or each in was or not each.met]
    pieces = []
    for check in sorted(listed, key=lambda each: (each.met, each not in was)):
        aim, old = aims.get(check.name), was.get(check)
        gauge = _gauge(aim.at_least, aim.at_most, old or check, check) if aim else None
        pieces.append(piece("aim", book, check=check, old=old, gauge=gauge))
    return pieces


def _gauge(low: float | None, high: float | None, old: Check, new: Check) -> list[float] | None:
    """The range's ends and the two values, in hundredths of a line that has room for them all."""
    if old.value is None or new.value is None:
        return None
    marks = [low, high, float(old.value), float(new.value)]
    known = [each for each in marks if each is not None]
    least, span = min(known), max(known) - min(known) or 1
    return [
        100.0 * at if each is None else round(15 + 70 * (each - least) / span, 1)
        for at, each in enumerate(marks)
    ]


class _Shown:
    """Chapters as HTML, each made once."""

    def __init__(self, book: Book, manuscript: Manuscript) -> None:
        self._book, self._manuscript = book, manuscript
        self._made: dict[tuple[int, str], tuple[ChapterDiff, list[str]]] = {}

    def news(self, chapters: Sequence[ChapterDiff]) -> Iterator[dict[str, Any]]:
        for name, make in (("sentences", self._sentences), ("figures", self._figures)):
            for chapter in chapters:
                if (id(chapter), name) not in self._made:
                    self._made[id(chapter), name] = chapter, make(chapter)
            pieces = (html for each in chapters for html in self._made[id(each), name][1])
            # A table that a chapter and a sheet share is shown once.
            yield {name: list(dict.fromkeys(pieces))}

    def _view(self, chapter: ChapterDiff, places: Sequence[Place]) -> dict[str, Any]:
        return chapter_view(replace(chapter, places=places), self._manuscript)

    def _sentences(self, chapter: ChapterDiff) -> list[str]:
        view = self._view(chapter, [e for e in chapter.places if not e.head.passage.figure])
        return [piece("sentences", self._book, view=view)] if view["places"] else []

    def _figures(self, chapter: ChapterDiff) -> list[str]:
        return [self._figure(chapter, each) for each in chapter.places if each.head.passage.figure]

    def _figure(self, chapter: ChapterDiff, place: Place) -> str:
        """A chart is compared as its table, and drawn in the site's inks to suit a dark screen."""
        sides, charts = {}, {}
        for name, side in (("before", place.head.before), ("after", place.head.after)):
            if side and isinstance(side.figure, Chart):
                progress.report(f"Drawing {side.figure.title or 'a chart'}")
                charts[name] = chart_wide(side.figure, self._manuscript.look)
                sides[name] = replace(side, figure=table_of(side.figure))
        head = replace(place.head, before=sides.get("before", place.head.before))
        head = replace(head, after=sides.get("after", place.head.after))
        (view,) = self._view(chapter, [replace(place, head=head)])["figures"]
        return piece("figure", self._book, view=view, charts=charts)
