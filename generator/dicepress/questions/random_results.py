"""The results of a random table, from a list, from ranges, or from a roster's rows."""

from collections.abc import Mapping
from typing import Any

from dicepress.core.errors import DicepressError
from dicepress.dice import Distribution
from dicepress.figures.random_tables import Results, is_roll_column
from dicepress.questions.axes import plain
from dicepress.questions.environment import pairs_of
from dicepress.rosters.roster import Entry, headings_of


def results_of(roll: Distribution, given: Any, columns: Any, heading: str) -> Results:
    """`columns` are those of a roster to print. `heading` is for results that bring none."""
    if isinstance(given, str):
        raise DicepressError("The results must be a list, a roster, or ranges with their results.")
    if isinstance(given, Mapping):
        pairs = pairs_of(given)
        rows = [(plain(each),) for _, each in pairs]
        return Results((heading,), rows, [plain(key) for key, _ in pairs])
    listed = list(given)
    if listed and all(isinstance(each, Entry) for each in listed):
        return _from_roster(roll, listed, columns, heading)
    return Results((heading,), [(plain(each),) for each in listed])


def _from_roster(roll: Distribution, entries: list[Entry], columns: Any, heading: str) -> Results:
    def texts(column: str) -> list[str]:
        return [plain(entry[column]) for entry in entries]

    headings = headings_of(entries[0])
    may_be = headings if headings[1:] else ()
    rolled = next((each for each in may_be if is_roll_column(roll, each, texts(each))), None)
    if columns is None and rolled is None:
        return Results((heading,), [(plain(entry),) for entry in entries])
    if columns is None:
        columns = [each for each in headings if each != rolled]
    shown = [columns] if isinstance(columns, str) else list(columns)
    if not shown:
        raise DicepressError("columns is empty.", fix='Name one at least: columns=["Result"].')
    rows = list(zip(*map(texts, shown), strict=True))
    return Results(tuple(shown), rows, None if rolled is None else texts(rolled))
