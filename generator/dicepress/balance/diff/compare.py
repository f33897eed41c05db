"""What moved between two versions of a book."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from dicepress.balance.diff.context import in_context
from dicepress.balance.diff.pairing import Printed, same_figures
from dicepress.book.book import Book
from dicepress.figures.values import Cell, Chart, Figure, table_of
from dicepress.manuscript.chapters import write_manuscript
from dicepress.manuscript.checks import all_checks
from dicepress.manuscript.manuscript import Chapter, Check, Manuscript
from dicepress.values.chance import Chance, Number

_T = TypeVar("_T")
_NOISE = 1e-9


@dataclass(frozen=True)
class Version:
    """One side of a comparison."""

    label: str
    rules: Mapping[str, Any]
    manuscript: Manuscript
    checks: list[Check]
    sources: Mapping[str, list[str]]
    """The lines of each file that asks a question."""


def version_of(book: Book, label: str) -> Version:
    with book.in_force():
        manuscript = write_manuscript(book)
        files = {answer.file for part in manuscript.parts for answer in part.answers}
        sources = {file: book.folder.text(file).split("\n") for file in files}
        return Version(label, book.rules.flat, manuscript, all_checks(book, manuscript), sources)


@dataclass(frozen=True)
class Move:
    """A figure in the prose, or a cell. `before` is None if it is new, `after` if it is gone."""

    kind: Literal["figure", "table", "chart"]
    chapter: str
    file: str
    what: str
    """The words round a figure, or the title of a table."""
    before: Cell | None
    after: Cell | None
    line: int = 0
    question: str = ""
    row: str = ""
    column: str = ""

    @property
    def size(self) -> float:
        """A chance's difference; for any other number, the share of it that changed."""
        old, new = (cell.value if cell else None for cell in (self.before, self.after))
        if old is None or new is None or old == new:
            return 0.0
        gap = abs(float(new) - float(old))
        return gap if isinstance(new, Chance) else gap / max(abs(float(old)), abs(float(new)))

    @property
    def shows_in_print(self) -> bool:
        return not (self.before and self.after and self.before.text == self.after.text)


@dataclass(frozen=True)
class ExampleChange:
    chapter: str
    title: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class FigureChange:
    chapter: str
    before: Figure | None
    after: Figure | None


@dataclass(frozen=True)
class Diff:
    before: Version
    after: Version
    rules: list[tuple[str, Any, Any]]
    moves: list[Move]
    """Largest first."""
    figures: list[FigureChange]
    examples: list[ExampleChange]
    checks: list[tuple[Check | None, Check | None]]

    def __bool__(self) -> bool:
        return bool(self.rules or self.moves or self.examples or self.checks)


def compare(before: Version, after: Version) -> Diff:
    rules = [
        (name, before.rules.get(name), after.rules.get(name))
        for name in {**after.rules, **before.rules}
        if before.rules.get(name) != after.rules.get(name)
    ]
    moves: list[Move] = []
    examples: list[ExampleChange] = []
    for old, new in _paired_chapters(before.manuscript, after.manuscript):
        moves += _answer_moves(old, new, before, after)
        examples += _example_changes(old, new)
    figures = []
    for chapter, old_figure, new_figure in _paired_figures(before.manuscript, after.manuscript):
        if cells := list(_cell_moves(chapter, old_figure, new_figure)):
            moves += cells
            figures.append(FigureChange(chapter.page.title, old_figure, new_figure))
    named = (_keyed((check.name, check) for check in side.checks) for side in (before, after))
    checks = [(old, new) for _, old, new in _joined(*named) if _check_changed(old, new)]
    moves.sort(key=lambda move: -move.size)
    return Diff(before, after, rules, moves, figures, examples, checks)


def _keyed(items: Iterable[tuple[Hashable, _T]]) -> dict[tuple[Any, int], _T]:
    """Items by their names, with a count to tell apart those that share one."""
    seen: Counter[Hashable] = Counter()
    keyed = {}
    for name, item in items:
        keyed[name, seen[name]] = item
        seen[name] += 1
    return keyed


def _joined(
    old: Mapping[tuple[Any, int], _T], new: Mapping[tuple[Any, int], _T]
) -> Iterator[tuple[Any, _T | None, _T | None]]:
    return ((key[0], old.get(key), new.get(key)) for key in {**new, **old})


def _differ(old: Number | None, new: Number | None) -> bool:
    if old is None or new is None:
        return old is not new
    if isinstance(old, float) or isinstance(new, float):
        return not math.isclose(old, new, rel_tol=_NOISE, abs_tol=1e-13)
    return old != new


def moved(old: Cell | None, new: Cell | None) -> bool:
    return not (old and new) or old.text != new.text or _differ(old.value, new.value)


def _check_changed(old: Check | None, new: Check | None) -> bool:
    if not (old and new):
        return True
    return (old.met, old.wanted) != (new.met, new.wanted) or _differ(old.value, new.value)


def _paired_chapters(
    before: Manuscript, after: Manuscript
) -> Iterator[tuple[Chapter | None, Chapter | None]]:
    """By file, and then by title, so that a renamed file is still the same chapter."""
    old = {part.page.file: part for part in before.parts}
    renamed = []
    for part in after.parts:
        if part.page.file in old:
            yield old.pop(part.page.file), part
        else:
            renamed.append(part)
    titled = (_keyed((part.page.title, part) for part in side) for side in (old.values(), renamed))
    yield from ((was, now) for _, was, now in _joined(*titled))


def _answer_moves(
    old: Chapter | None, new: Chapter | None, before: Version, after: Version
) -> Iterator[Move]:
    was, now = (part.answers if part else () for part in (old, new))
    page = (new or old).page  # type: ignore[union-attr]
    sides = Printed(was, before.sources), Printed(now, after.sources)
    for was_at, now_at in same_figures(*sides):
        first = None if was_at is None else was[was_at]
        second = None if now_at is None else now[now_at]
        cells = [Cell(each.text, each.value) if each else None for each in (first, second)]
        answer = second or first
        if answer and moved(*cells) and ((first and second) or answer.value is not None):
            side, at = (sides[1], now_at or 0) if second else (sides[0], was_at or 0)
            words = in_context(side.answers, at, side.source_line(at))
            yield Move(
                "figure",
                page.title,
                answer.file,
                words,
                cells[0],
                cells[1],
                answer.line,
                answer.question,
            )


def _example_changes(old: Chapter | None, new: Chapter | None) -> Iterator[ExampleChange]:
    boxes = (part.page.boxes if part else () for part in (old, new))
    texts = (
        _keyed((box.title, box.text) for box in side if box.kind == "example") for side in boxes
    )
    chapter = (new or old).page.title  # type: ignore[union-attr]
    for title, was, now in _joined(*texts):
        if was != now:
            yield ExampleChange(chapter, title, was, now)


def _paired_figures(
    before: Manuscript, after: Manuscript
) -> Iterator[tuple[Chapter, Figure | None, Figure | None]]:
    """By id, and then by id without its numbers, since a title may quote a rule."""
    old, new = (
        {each.id: (part, each) for part in reversed(side.parts) for each in part.figures}
        for side in (before, after)
    )
    for figure in after.figures:
        if figure.id in old:
            yield new.pop(figure.id)[0], old.pop(figure.id)[1], figure
    rest = (
        _keyed((re.sub(r"\d+", "", id), pair) for id, pair in side.items()) for side in (old, new)
    )
    for _, was, now in _joined(*rest):
        yield (now or was)[0], was and was[1], now and now[1]  # type: ignore[index]


def keyed_cells(figure: Figure | None) -> dict[tuple[Any, int], Cell]:
    """Each cell by its row and column."""
    if figure is None:
        return {}
    table = table_of(figure)
    return _keyed(
        ((row.label, column), cell)
        for row in table.rows
        for column, cell in zip(table.columns, row.cells, strict=True)
    )


def _cell_moves(chapter: Chapter, old: Figure | None, new: Figure | None) -> Iterator[Move]:
    figure = new or old
    assert figure is not None
    kind: Literal["table", "chart"] = "chart" if isinstance(figure, Chart) else "table"
    page, title = chapter.page, figure.title or figure.id
    for (row, column), was, now in _joined(keyed_cells(old), keyed_cells(new)):
        if moved(was, now):
            yield Move(kind, page.title, page.file, title, was, now, row=row, column=column)
