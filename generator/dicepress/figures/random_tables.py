"""Tables to roll on: every result of the roll has exactly one row."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dicepress.core.errors import DicepressError
from dicepress.dice import Distribution
from dicepress.dice.bands import Range, check_cover, read_range
from dicepress.figures.distributions import Word
from dicepress.figures.tables.cells import cells
from dicepress.figures.values import Cell, Row, Table
from dicepress.values.display import show

_ROLL_HEADING = re.compile(r"(rolls?|range|dic?e|#|[0-9]*d[0-9%]\S*)( .*)?", re.IGNORECASE)


class Results(NamedTuple):
    headings: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    ranges: Sequence[str] | None = None
    """For each row, as it was written. None gives each row one result of the roll."""


def is_roll_column(roll: Distribution, heading: str, texts: Sequence[str]) -> bool:
    """Whether a sheet's column says what was rolled, by its heading or by what it holds."""
    try:
        ranges = [("", _range(text, roll)) for text in texts]
        if not _ROLL_HEADING.fullmatch(heading):
            check_cover(roll, ranges)
    except DicepressError:
        # With such a heading and some numbers, the rest are slips that must be reported.
        return bool(_ROLL_HEADING.fullmatch(heading) and re.fullmatch(r"[\d\W]+", texts[0]))
    return True


def random_table(
    roll: Distribution, results: Results, word: Word, digits: int | None, *, chances: bool
) -> Table:
    written = _one_each(roll, results) if results.ranges is None else results.ranges
    spans = [_range(each, roll) for each in written]
    check_cover(roll, [(row[0], span) for row, span in zip(results.rows, spans, strict=True)])
    odds = [span.chance(roll) for span in spans]
    rows = tuple(
        Row(_label(span, word), (*map(Cell, texts), *cells([share] * chances, digits)))
        for span, texts, share in zip(spans, results.rows, odds, strict=True)
    )
    headings = (*results.headings, *[word("chance")] * chances)
    rolling = f"{word('roll')} {roll}", tuple(map(float, odds))
    return Table("", "", headings, rows, str(roll), rolling=rolling)


def _one_each(roll: Distribution, results: Results) -> list[object]:
    outcomes = [outcome for outcome, _ in roll.items()]
    if len(outcomes) != len(results.rows):
        raise DicepressError(
            f"{roll} has {len(outcomes)} results, and the list has {len(results.rows)}.",
            fix='Give one for each, or give ranges: {"2-4": "Ambush", "5+": "Quiet"}. '
            "In a roster, put them in a column headed Roll.",
        )
    return outcomes


def _range(written: object, roll: Distribution) -> Range:
    """Also '1, 2, 3', which a spreadsheet may have taken for 1.2."""
    if isinstance(written, str) and re.fullmatch(r"[0-9]{1,9}([,.] ?[0-9]{1,9})+", written):
        first, *rest = map(int, re.findall("[0-9]+", written))
        if rest == list(range(first + 1, first + 1 + len(rest))):
            return Range(first, rest[-1])
    return read_range(written, roll)


def _label(span: Range, word: Word) -> str:
    if span.high is None:
        return f"{show(span.low)} {word('or_more')}"
    return f"{show(span.high)} {word('or_less')}" if span.low is None else str(span)
