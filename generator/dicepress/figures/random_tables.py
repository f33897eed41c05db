"""Tables to roll on: every result of the roll has exactly one row."""

from collections.abc import Sequence

from dicepress.core.errors import DicepressError
from dicepress.dice import Distribution
from dicepress.dice.bands import Range, check_cover, read_range
from dicepress.figures.distributions import Word
from dicepress.figures.tables.cells import cells
from dicepress.figures.values import Cell, Row, Table
from dicepress.values.display import show


def one_each(roll: Distribution, results: Sequence[str]) -> list[tuple[object, str]]:
    outcomes = [outcome for outcome, _ in roll.items()]
    if len(outcomes) != len(results):
        raise DicepressError(
            f"{roll} has {len(outcomes)} results, and the list has {len(results)}.",
            fix='Give one for each, or give ranges: {"2-4": "Ambush", "5+": "Quiet"}.',
        )
    return list(zip(outcomes, results, strict=True))


def random_table(
    roll: Distribution, entries: Sequence[tuple[object, str]], word: Word, digits: int | None
) -> Table:
    """`entries` are ranges as they were written, each with its result."""
    ranges = [(text, read_range(written, roll)) for written, text in entries]
    check_cover(roll, ranges)
    rows = tuple(
        Row(_label(span, word), (Cell(text), *cells([span.chance(roll)], digits)))
        for text, span in ranges
    )
    return Table("", "", (word("result"), word("chance")), rows, str(roll))


def _label(span: Range, word: Word) -> str:
    if span.high is None:
        return f"{show(span.low)} {word('or_more')}"
    return f"{show(span.high)} {word('or_less')}" if span.low is None else str(span)
