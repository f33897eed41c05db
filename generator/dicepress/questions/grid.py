"""One question, or several, asked over rows and columns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from dicepress.book.limits import TABLE_CELLS
from dicepress.core.chance import Chance
from dicepress.core.errors import DicepressError, located
from dicepress.figures.tables.cells import cells, number_in, require_number
from dicepress.figures.values import Row, Table
from dicepress.questions.asking import Questions
from dicepress.questions.axes import Axis, Step, plain


@dataclass(frozen=True)
class Grid:
    rows: Axis
    columns: Axis | None
    """None where each column is a question of its own."""
    headings: tuple[str, ...]
    answers: list[list[Any]]
    """By row, then by column."""

    @classmethod
    def of(
        cls, rows: Axis, columns: Axis | None, headings: tuple[str, ...], answers: list[Any]
    ) -> "Grid":
        """A grid from its answers in reading order."""
        width = len(headings)
        by_row = [answers[i : i + width] for i in range(0, len(answers), width)]
        return cls(rows, columns, headings, by_row)

    def require_numbers(self) -> None:
        for answer in self._all():
            if answer is not None:
                require_number(answer)

    def _all(self) -> list[Any]:
        return [answer for row in self.answers for answer in row]

    def table(self, digits: int | None = None, shade: bool | None = None) -> Table:
        width = len(self.headings)
        if self.columns:
            if shade is None:
                given = [each for each in self._all() if each is not None]
                shade = all(isinstance(number_in(each), Chance) for each in given)
            made = cells(self._all(), digits, shade)
            by_row = [tuple(made[i : i + width]) for i in range(0, len(made), width)]
        else:
            by_column = zip(*self.answers, strict=True)
            by_row = list(
                zip(*(cells(each, digits, bool(shade)) for each in by_column), strict=True)
            )
        steps = zip(self.rows.steps, by_row, strict=True)
        rows = tuple(Row(step.label, row, step.at) for step, row in steps)
        column_heading = self.columns.heading if self.columns else ""
        return Table("", "", self.headings, rows, self.rows.heading, column_heading)


@dataclass(frozen=True)
class CellQuestion:
    """What one cell asks."""

    question: str
    values: dict[str, Any]
    place: str

    def ask(self, questions: Questions, names: Mapping[str, Any]) -> Any:
        changes = {name: value for name, value in self.values.items() if "." in name}
        own = {name: value for name, value in self.values.items() if "." not in name}
        with located(place=self.place):
            answer = questions.ask(self.question, {**names, **own}, changes)
        return plain(answer) if isinstance(answer, Markup) else answer


def plan(
    question: Any, rows: Axis, columns: Axis | None
) -> tuple[tuple[str, ...], list[CellQuestion]]:
    """The column headings, and every cell in reading order."""
    if isinstance(question, Mapping) and (columns or not question):
        raise DicepressError(
            "Columns are either several questions or the values of one name.",
            fix="Give one question with columns, or headings with their questions and no columns.",
        )
    if columns and columns.name == rows.name:
        raise DicepressError(f"Rows and columns are both '{rows.name}'.", fix="Rename one.")
    across: list[tuple[str, Any, Step | None]]
    if isinstance(question, Mapping):
        across = [(plain(heading), each, None) for heading, each in question.items()]
    elif columns:
        across = [(step.label, question, step) for step in columns.steps]
    else:
        across = [("", question, None)]
    TABLE_CELLS.check(len(rows.steps) * len(across), "This table", "Use fewer rows or columns.")

    def spots() -> Iterator[CellQuestion]:
        for row in rows.steps:
            for _, asked, column in across:
                steps = {rows.name: row} | ({columns.name: column} if columns and column else {})
                place = "at " + ", ".join(f"{name} = {step.label}" for name, step in steps.items())
                yield CellQuestion(asked, {name: step.value for name, step in steps.items()}, place)

    return tuple(heading for heading, _, _ in across), list(spots())


def ask_grid(
    questions: Questions, question: Any, rows: Axis, columns: Axis | None, names: Mapping[str, Any]
) -> Grid:
    headings, spots = plan(question, rows, columns)
    # The last cell is usually the largest: its solve serves the others, or is refused first.
    answers = [spot.ask(questions, names) for spot in reversed(spots)][::-1]
    grid = Grid.of(rows, columns, headings, answers)
    by_column = [list(column) for column in zip(*grid.answers, strict=True)]
    for axis, lines in ((rows, grid.answers), (columns, by_column)):
        if axis and axis.is_rule and len(lines) > 1 and lines.count(lines[0]) == len(lines):
            questions.warn_of_frozen_names(axis.name, spots[0].question, names, spots[0].values)
    return grid
