"""Arguments as chapters pass them, checked and put in the form that the rules use."""

import re
from fractions import Fraction
from typing import cast

from dicepress.games.stakes import limits
from dicepress.games.stakes.rules import SPECIAL_MOVES, SpecialMoves, Style
from dicepress.games.stakes.styles import STYLES
from dicepress.mechanics.interface import DicepressError, Pool, suggest

DIE_SIZES = range(2, 21)
_LARGEST = 1_000_000
_FINEST_BOUND = 1e-9


def shown(value: object) -> str:
    return repr(value)[:60] if isinstance(value, str | list | tuple | dict) else str(value)[:60]


def whole(value: object, name: str, least: int = 0) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, Fraction) and value.denominator == 1:
        value = int(value)
    if isinstance(value, int) and abs(value) > _LARGEST:
        raise DicepressError(f"{name} is out of range.", fix=f"Use {least} to {_LARGEST:,}.")
    if not isinstance(value, int) or isinstance(value, bool) or value < least:
        raise DicepressError(
            f"{name} is {shown(value)}.", fix=f"Use a whole number, {least} or more."
        )
    return value


def _is_number(value: object) -> bool:
    return isinstance(value, int | Fraction | float) and not isinstance(value, bool)


def switch(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise DicepressError(f"{name} is {shown(value)}.", fix="Use true or false.")
    return value


def pool(value: object, name: str = "The pool") -> Pool:
    if not isinstance(value, str | Pool):
        raise DicepressError(
            f"{name} is {shown(value)}, which is not dice.",
            fix="Write them in quotes, like '4d6+d8', or '' for none.",
        )
    dice = Pool.parse(value)
    for size in dice.sizes:
        if size not in DIE_SIZES:
            raise DicepressError(
                f"Raising stakes has no d{size}.",
                fix=f"Use dice from d{DIE_SIZES[0]} to d{DIE_SIZES[-1]}.",
            )
    limits.DICE.check(len(dice), str(dice), "Use fewer dice.")
    return dice


def both(value: object, name: str) -> tuple[object, object]:
    """One value for both sides, or one each."""
    if not isinstance(value, list | tuple):
        return value, value
    if len(value) != 2:
        raise DicepressError(
            f"{name} is {shown(value)}.", fix="Give one value, or a list of two: one for each side."
        )
    return value[0], value[1]


def style(value: object) -> Style:
    name = value.strip().lower() if isinstance(value, str) else None
    if name not in STYLES:
        raise DicepressError(
            f"{shown(value)} is not a style of play.", fix=suggest(str(value), STYLES)
        )
    return name


def moves(value: object) -> SpecialMoves:
    """A list of names, or text such as a spreadsheet's cell: 'reroll; free die'."""
    if isinstance(value, str):
        value = [name for name in re.split(r"[,;+\n]", value) if name.strip()]
    if not isinstance(value, list | tuple | None):
        raise DicepressError(
            f"moves is {shown(value)}.", fix="Give a list of names, like ['reroll', 'match']."
        )
    found = []
    for given in value or ():
        name = "_".join(given.lower().replace("-", " ").split()) if isinstance(given, str) else None
        if name not in SPECIAL_MOVES:
            raise DicepressError(
                f"{shown(given)} is not a special move.", fix=suggest(str(given), SPECIAL_MOVES)
            )
        found.append(name)
    limits.MOVES.check(len(found), "This side", "Give it fewer special moves.")
    return tuple(sorted(found, key=SPECIAL_MOVES.index))


def within(value: object) -> float | None:
    if value is None:
        return None
    if not _is_number(value) or not _FINEST_BOUND <= cast("float", value) < 0.5:
        raise DicepressError(
            f"within is {shown(value)}.",
            fix="Give a chance from 0.000000001 to under 0.5: 0.0005 is a twentieth of a "
            "percentage point. For an exact answer, leave it out.",
        )
    return float(cast("float", value))


def give_in(value: object) -> float | None:
    if value is None:
        return None
    if not _is_number(value) or not 0 <= cast("float", value) <= 1:
        raise DicepressError(
            f"give_in is {shown(value)}.",
            fix="Give its worth from 0 (as bad as losing) to 1 (as good as winning), such as 0.3.",
        )
    return float(cast("float", value))
