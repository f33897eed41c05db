"""What an answer about two sides rests on, in phrases that follow the word "Assumes"."""

from dicepress.games.stakes import sides
from dicepress.games.stakes.rules import Hand, Rules
from dicepress.games.stakes.styles import STYLES
from dicepress.mechanics.interface import Pool, assume, show


def ties(game: Rules) -> str:
    return "ties raise" if game.ties_raise else "ties lose"


def state(game: Rules, hands: tuple[Hand, Hand], ante: int | None, *, conflict: bool) -> None:
    """`ante` is None when play starts after the opening roll."""
    a, b = hands
    later = bool(a.health or b.health)
    if later and ante not in (None, game.ante):
        assume(ante=f"an ante of {ante} and then {game.ante}")
    elif later or ante is not None:
        assume(ante=f"an ante of {game.ante if ante is None else ante}")
    assume(ties=ties(game))
    if any(hand.style == "best" for hand in hands):
        kept = "any number of dice kept" if game.free_dice else "only needed dice kept"
        assume(extra_dice=kept)
    assume(resources=_each(*(sides.counted(hand.resources, "resource point") for hand in hands)))
    if any(hand.style != "simple" for hand in hands):
        assume(personal=_each(*(sides.personal_dice(Pool(hand.personal)) for hand in hands)))
    if a.moves or b.moves:
        assume(moves=_each(sides.special_moves(a.moves), sides.special_moves(b.moves)))
    else:
        assume(moves="")  # Unsaid, but a table that mixes sides with and without must not say it.
    assume(setbacks=_setbacks(game, a, b))
    if conflict:
        assume(health=_each(*(f"{hand.health} health" for hand in hands)))
    assume(give_in=_each(_giving_in(a), _giving_in(b), ""))
    assume(play=_each(STYLES[a.style], STYLES[b.style], ""))


def bound(within: float | None) -> None:
    """Each bound is a topic of its own, so that a table which mixes two drops neither."""
    if within is not None:
        points = show(within * 100, len(f"{within * 100:.9f}".rstrip("0").partition(".")[2]))
        unit = "percentage point" if str(points) == "1" else "percentage points"
        assume(**{f"within {within}": f"chances proven to within {points} {unit}"})


def _each(first: str, second: str, alike: str = " a side") -> str:
    if first != second:
        return f"{first} against {second}"
    return first if first.startswith("no ") else first + alike


def _setbacks(game: Rules, a: Hand, b: Hand) -> str:
    alike = " a side" if a.allowance else ""
    phrase = _each(sides.allowance(a.allowance), sides.allowance(b.allowance), alike)
    gives_dice = any(x.allowance != 0 and y.style != "simple" for x, y in ((a, b), (b, a)))
    return f"{phrase} (a d{game.setback_die} each)" if gives_dice else phrase


def _giving_in(hand: Hand) -> str:
    return "no giving in" if hand.give_in is None else f"giving in worth {hand.give_in:g} of a win"
