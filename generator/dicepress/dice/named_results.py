"""Remarks on a question about a named result that the roll does not give."""

from collections.abc import Sequence
from difflib import get_close_matches

from dicepress.core.remarks import note_rolled, note_unless_rolled, warn

_ANY_NUMBER = None
_LISTED = 6


def check_asked(outcome: object, outcomes: Sequence[object], *, is_possible: bool) -> None:
    """A result that was misspelt or renamed would otherwise print as 0% in silence."""
    names = sorted(each for each in outcomes if isinstance(each, str))
    note_rolled(names if len(names) == len(outcomes) else [*names, _ANY_NUMBER])
    if is_possible:
        return
    is_name = isinstance(outcome, str)
    asked = f"'{outcome}'" if is_name else "a number"
    said = f"No roll gives {asked}, so its chance is 0."
    known = {each.lower(): each for each in names}
    if is_name and (near := get_close_matches(str(outcome)[:100].lower(), known, 1, cutoff=0.8)):
        warn(f"{said} Did you mean '{known[near[0]]}'?")
        return
    listed = ", ".join(f"'{each}'" for each in names[:_LISTED]) + ", …" * (len(names) > _LISTED)
    choice = f"Choose from: {listed}." if names else "Its results are numbers."
    note_unless_rolled(outcome if is_name else _ANY_NUMBER, f"{said} {choice}")
