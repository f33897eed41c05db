"""The calls that make a table or chart from a chapter. docs/figures.md describes them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from dicepress.core import progress
from dicepress.core.errors import DicepressError, located
from dicepress.core.remarks import Remarks, listening
from dicepress.core.text import slug
from dicepress.dice import Distribution, dice
from dicepress.dice.results import Joint
from dicepress.figures import distributions
from dicepress.figures.random_tables import random_table
from dicepress.figures.tables.cells import described
from dicepress.figures.values import Chart, Figure, Table, with_free_id
from dicepress.prose.marks import figure_mark
from dicepress.questions.anydice_programs import columns_of
from dicepress.questions.asking import Questions
from dicepress.questions.axes import Axis, labelled_once, plain, read_axis
from dicepress.questions.grid import Grid, ask_grid
from dicepress.questions.matchups import Matchups
from dicepress.questions.random_results import results_of

Kind = Literal["lines", "bars", "heatmap"]
NAMES = (
    *("table", "curves", "bars", "heatmap"),
    *("distribution", "distribution_table", "parts_table", "random_table"),
)


class FigureCalls:
    def __init__(self, questions: Questions) -> None:
        self._questions = questions
        self._word = questions.book.settings.word
        self.made: dict[str, Figure] = {}
        questions.environment.globals["_matchups"] = Matchups(questions).matchups
        names = (name for name in NAMES if name not in questions.book.own_names)
        questions.environment.globals.update({name: getattr(self, name) for name in names})

    @contextmanager
    def _making(self, kind: str, title: Any) -> Iterator[Remarks]:
        place = f'{kind} "{plain(title)}"' if title else kind
        progress.report(place.capitalize()[0] + place[1:])
        with located(place=place), listening() as remarks:
            yield remarks

    def _captioned(
        self, table: Table, remarks: Remarks, kind: str, title: Any, id: Any, note: Any
    ) -> Table:
        assumes = remarks.note(self._word("assumes"))
        return replace(
            table,
            id=slug(plain(id or title)) or kind,
            title=plain(title),
            note=" ".join(filter(None, [plain(note), assumes])),
        )

    def _placed(self, figure: Figure) -> Markup:
        figure = with_free_id(figure, self.made)
        self.made[figure.id] = figure
        return figure_mark(figure.id)

    def _grid(
        self, context: Context, question: Any, across: tuple[str, Any], down: tuple[str, Any]
    ) -> Grid:
        rows = self._axis(*down)
        columns = None if across[1] is None else self._axis(*across)
        return ask_grid(self._questions, question, rows, columns, context.get_all())

    def _axis(self, argument: str, given: Any) -> Axis:
        axis = read_axis(given, argument)
        if all(step.is_as_labelled for step in axis.steps):
            return axis
        return replace(axis, read=frozenset(self._questions.origins.passed(given)))

    @pass_context
    def table(
        self,
        context: Context,
        question: Any,
        rows: Any,
        columns: Any = None,
        *,
        title: str = "",
        id: str = "",
        note: str = "",
        digits: int | None = None,
        shade: bool | None = None,
        row_heading: str | None = None,
        column_heading: str | None = None,
    ) -> Markup:
        with self._making("table", title) as remarks:
            grid = self._grid(context, question, ("columns", columns), ("rows", rows))
            table = _headed(grid.table(digits, shade), row_heading, column_heading)
        return self._placed(self._captioned(table, remarks, "table", title, id, note))

    def _chart(
        self,
        kind: Kind,
        context: Context,
        question: Any,
        axes: tuple[tuple[str, Any], tuple[str, Any]],
        headings: tuple[str | None, str | None, str],
        caption: tuple[str, str, str, str],
        digits: int | None,
    ) -> Markup:
        title, id, note, alt = caption
        with self._making("chart", title) as remarks:
            grid = self._grid(context, question, *axes)
            grid.require_numbers()
            table = _headed(grid.table(digits, kind == "heatmap"), *headings[:2])
        table = self._captioned(table, remarks, "chart", title, id, note)
        return self._placed(Chart(kind, table, plain(headings[2]), plain(alt) or described(table)))

    @pass_context
    def curves(
        self,
        context: Context,
        question: Any,
        x: Any,
        lines: Any = None,
        *,
        title: str = "",
        id: str = "",
        note: str = "",
        alt: str = "",
        digits: int | None = None,
        x_heading: str | None = None,
        value_heading: str = "",
    ) -> Markup:
        axes, headings = (("lines", lines), ("x", x)), (x_heading, None, value_heading)
        return self._chart(
            "lines", context, question, axes, headings, (title, id, note, alt), digits
        )

    @pass_context
    def bars(
        self,
        context: Context,
        question: Any,
        x: Any,
        groups: Any = None,
        *,
        title: str = "",
        id: str = "",
        note: str = "",
        alt: str = "",
        digits: int | None = None,
        x_heading: str | None = None,
        value_heading: str = "",
    ) -> Markup:
        axes, headings = (("groups", groups), ("x", x)), (x_heading, None, value_heading)
        return self._chart(
            "bars", context, question, axes, headings, (title, id, note, alt), digits
        )

    @pass_context
    def heatmap(
        self,
        context: Context,
        question: Any,
        rows: Any,
        columns: Any = None,
        *,
        title: str = "",
        id: str = "",
        note: str = "",
        alt: str = "",
        digits: int | None = None,
        row_heading: str | None = None,
        column_heading: str | None = None,
        value_heading: str = "",
    ) -> Markup:
        axes = (("columns", columns), ("rows", rows))
        headings = (row_heading, column_heading, value_heading)
        caption = (title, id, note, alt)
        return self._chart("heatmap", context, question, axes, headings, caption, digits)

    def _is_question(self, given: Any) -> bool:
        if not isinstance(given, str):
            return False
        is_formula = given.partition("(")[0].strip() in self._questions.book.formulas
        return is_formula or any(sign in given for sign in (".", "dice(", "read_roll("))

    def _distributions(self, given: Any, context: Context) -> dict[str, Distribution]:
        if isinstance(given, Mapping):
            pairs = [(plain(label), each) for label, each in labelled_once(given)]
        elif self._is_question(given):
            # Readers would otherwise meet the question itself, in the alternative text.
            pairs = [(self._word("chance"), given)]
        else:
            listed = given if isinstance(given, list | tuple) else [given]
            pairs = [(plain(each), each) for each in listed]
        if not pairs:
            raise DicepressError("There is nothing to show.", fix='Give some dice: "2d6".')
        answers = ((label, self._answer(each, context)) for label, each in pairs)
        return columns_of(answers, labelled=isinstance(given, Mapping))

    def _answer(self, given: Any, context: Context) -> Any:
        """Dice, a distribution, or a question in quotes whose assumptions can then be heard."""
        if self._is_question(given):
            given = self._questions.ask(given, context.get_all())
        if isinstance(given, Joint):
            raise DicepressError(
                "This result has several parts.",
                fix=f"Show one of them, such as .{given._names[0]}, or two with parts_table.",
            )
        return given

    @pass_context
    def distribution(
        self,
        context: Context,
        of: Any,
        *,
        show: str = "exactly",
        up_to: int | None = None,
        title: str = "",
        id: str = "",
        note: str = "",
        alt: str = "",
        digits: int | None = None,
        x_heading: str | None = None,
        value_heading: str | None = None,
    ) -> Markup:
        with self._making("chart", title) as remarks:
            named = self._distributions(of, context)
            chart = distributions.chart(named, show, self._word, up_to, digits)
        table = _headed(chart.data, x_heading, None)
        table = self._captioned(table, remarks, "chart", title, id, note)
        heading = chart.value_heading if value_heading is None else plain(value_heading)
        return self._placed(Chart(chart.kind, table, heading, plain(alt) or described(table)))

    @pass_context
    def distribution_table(
        self,
        context: Context,
        of: Any,
        *,
        show: str | None = None,
        up_to: int | None = None,
        title: str = "",
        id: str = "",
        note: str = "",
        digits: int | None = None,
        shade: bool = False,
        row_heading: str | None = None,
        column_heading: str | None = None,
    ) -> Markup:
        with self._making("table", title) as remarks:
            named = self._distributions(of, context)
            table = distributions.table(named, show, self._word, up_to, digits, shade)
        table = _headed(table, row_heading, column_heading)
        return self._placed(self._captioned(table, remarks, "table", title, id, note))

    def parts_table(
        self,
        of: Any,
        rows: str,
        columns: str,
        *,
        title: str = "",
        id: str = "",
        note: str = "",
        digits: int | None = None,
        shade: bool = True,
        row_heading: str | None = None,
        column_heading: str | None = None,
    ) -> Markup:
        with self._making("table", title) as remarks:
            table = distributions.two_parts(of, rows, columns, self._word, digits, shade)
        table = _headed(table, row_heading, column_heading)
        return self._placed(self._captioned(table, remarks, "table", title, id, note))

    def random_table(
        self,
        roll: Any,
        results: Any,
        *,
        columns: Any = None,
        chances: bool = True,
        title: str = "",
        id: str = "",
        note: str = "",
        digits: int | None = None,
        row_heading: str | None = None,
        column_heading: str | None = None,
    ) -> Markup:
        with self._making("table", title) as remarks:
            rolled = dice(roll)
            found = results_of(rolled, results, columns, self._word("result"))
            table = random_table(rolled, found, self._word, digits, chances=bool(chances))
        table = _headed(table, row_heading, None)
        if column_heading is not None:
            table = replace(table, columns=(plain(column_heading), *table.columns[1:]))
        return self._placed(self._captioned(table, remarks, "table", title, id, note))


def _headed(table: Table, rows: Any, columns: Any) -> Table:
    return replace(
        table,
        row_heading=table.row_heading if rows is None else plain(rows),
        column_heading=table.column_heading if columns is None else plain(columns),
    )
