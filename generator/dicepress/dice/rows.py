"""A distribution as the rows of a printed table."""

import math
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from dicepress.core import display
from dicepress.core.chance import ExactChance, FloatChance, Number
from dicepress.core.errors import DicepressError
from dicepress.dice.answers import Event
from dicepress.dice.given import a_number

if TYPE_CHECKING:
    from dicepress.dice.distribution import Distribution

_THIN = Fraction(1, 1000)
_LONG = 40


class Row(NamedTuple):
    label: str
    outcome: Any
    chance: ExactChance | FloatChance


def label(outcome: Any) -> str:
    if isinstance(outcome, str):
        return outcome
    if type(outcome) is int and 0 <= outcome < 10_000:
        return str(outcome)
    if outcome == int(outcome):
        return str(display.number(outcome))
    return str(display.number(outcome, 6)).rstrip("0")


def rows(
    roll: "Distribution", lowest: Number | None, highest: Number | None, tail: Number | None
) -> list[Row]:
    low: Any
    high: Any
    low, high = _ends(roll, tail) if None in (lowest, highest) else (-math.inf, -math.inf)
    if lowest is not None:
        low = a_number(lowest)
        high = max(low, high)
    if highest is not None:
        high = a_number(highest)
        low = low if lowest is not None else min(low, high)
    more_below = roll.lowest is None or roll.lowest < low
    more_above = roll.highest is None or roll.highest > high
    if low > high or (low == high and more_below and more_above):
        raise DicepressError(
            "A table's lowest row must be below its highest.", fix="Write it like .rows(2, 12)."
        )
    middle = dict(roll._listing(Event(low, high)))
    first, last = [], []
    if more_below:
        middle.pop(low, None)
        first = [Row(f"{label(low)} or less", low, roll.at_most(low))]
    if more_above:
        middle.pop(high, None)
        last = [Row(f"{label(high)} or more", high, roll.at_least(high))]
    return [*first, *(Row(label(o), o, share) for o, share in middle.items()), *last]


def _ends(roll: "Distribution", tail: Number | None) -> tuple[Any, Any]:
    """The first and last outcomes that deserve a row."""
    share = _THIN if tail is None else a_number(tail, "the chance of a tail")
    if not 0 <= share < Fraction(1, 2):
        raise DicepressError(
            "A tail's chance must be under a half.", fix="For 1%, write tail=0.01."
        )
    ends = roll.lowest, roll.highest
    answers, thin = roll._numbers, Fraction(share) or _THIN
    low, high = answers.quantile(thin), answers.quantile(1 - thin)
    if low == high:
        low, high = low - 1, high + 1
    reach = (low if ends[0] is None else ends[0]), (high if ends[1] is None else ends[1])
    length = reach[1] - reach[0] if roll._tally.doubt else len(roll._tally)
    if not share or (tail is None and length <= _LONG):
        return reach
    return max(low, reach[0]), min(high, reach[1])
