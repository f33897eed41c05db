"""Remarks on a named result that a roll does not give.

One that was misspelt or renamed would otherwise have a chance of 0, in silence.
"""

from collections.abc import Sequence
from difflib import get_close_matches

from dicepress.core.remarks import note_rolled, note_unless_rolled, warn

_ANY_NUMBER = None
_LISTED = 6


def check_asked(outcome: object, outcomes: Sequence[object], *, is_possible: bool) -> None:
    """For a question such as `.exactly('hit')`."""
    names = _names(outcomes)
    if is_possible:
        return
    is_name = isinstance(outcome, str)
    asked = f"'{outcome}'" if is_name else "a number"
    said = f"No roll gives {asked}, so its chance is 0."
    known = {each.lower(): each for each in names}
    if is_name and (near := get_close_matches(str(outcome)[:100].lower(), known, 1, cutoff=0.8)):
        warn(f"{said} Did you mean '{known[near[0]]}'?")
    else:
        note_unless_rolled(outcome if is_name else _ANY_NUMBER, f"{said} {_choice(names)}")


def check_tested(name: str, outcomes: Sequence[object], formula: str) -> None:
    """For a formula's test such as `blow.result == 'hit'`."""
    if (names := _names(outcomes)) and name not in names:
        said = f"{formula} tests for '{name}', which its roll never gives."
        note_unless_rolled(name, f"{said} {_choice(names)}")


def _names(outcomes: Sequence[object]) -> list[str]:
    names = sorted(each for each in outcomes if isinstance(each, str))
    note_rolled(names if len(names) == len(outcomes) else [*names, _ANY_NUMBER])
    return names


def _choice(names: Sequence[str]) -> str:
    listed = ", ".join(f"'{each}'" for each in names[:_LISTED]) + ", …" * (len(names) > _LISTED)
    return f"Choose from: {listed}." if names else "Its results are numbers."
