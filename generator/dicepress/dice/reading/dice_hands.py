"""Dice notation, pools and distributions as handfuls to read."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import Any

from dicepress.core.errors import DicepressError
from dicepress.dice.counting import spans, terms
from dicepress.dice.counting.count import count
from dicepress.dice.counting.keeping import Hand
from dicepress.dice.counting.nodes import Chain, Dice, Modifiers, Node, PooledDice, Totals
from dicepress.dice.counting.tally import Tally, constant
from dicepress.dice.counting.work import foresee
from dicepress.dice.distribution import Distribution, dice
from dicepress.dice.limits import DICE, ROLLS
from dicepress.dice.mixing.parts import Parts
from dicepress.dice.mixing.sources import cases_at, tally_cases
from dicepress.dice.mixing.vague import ANYTHING, Vague, vagues_in
from dicepress.dice.notation.reading import read
from dicepress.dice.pool import Pool
from dicepress.dice.reading.handful import Found, Handful
from dicepress.dice.reading.looks import (
    FACES,
    SMALLER,
    SUMS,
    TOTAL,
    Look,
    Weights,
    merged,
    through_faces,
)
from dicepress.dice.reading.roll import Roll
from dicepress.dice.results import Joint
from dicepress.values.display import show

_TOTALS = (TOTAL, Look("result"))


def handful(given: object) -> Handful:
    if isinstance(given, Handful):
        return given
    if isinstance(given, Distribution):
        return OneDie(given)
    if isinstance(given, Joint):
        return PartsRoll(given)
    if isinstance(given, str | Pool):
        return Notation(str(given) or "0d6")
    raise DicepressError(
        f"{show(given)[:60]} is not dice.",
        fix="Write them like '3d6', or draw cards with deck().draw(5).",
    )


class OneDie(Handful):
    """A distribution, whose outcome is the one face."""

    def __init__(self, roll: Distribution) -> None:
        super().__init__()
        self.roll, self._source, self._floats = roll, roll._source, roll._floats
        self._is_endless = not isinstance(self._source, dict)

    def _found(self, looks: tuple[Look, ...], depth: int) -> Found:
        def seen(face: Any) -> Any:
            if all(look in _TOTALS for look in looks) and not isinstance(face, str):
                return (face,) * len(looks)
            if type(face) is Vague:
                return ANYTHING
            return tuple(face if look == TOTAL else look.at(Roll((face,))) for look in looks)

        return merged((seen(face), w) for face, w in cases_at(self._source, depth).items())


class PartsRoll(Handful):
    def __init__(self, joint: Joint) -> None:
        super().__init__()
        self._joint, self._floats = joint, joint._floats
        self._is_endless = not isinstance(joint._whole, dict)

    def _found(self, looks: tuple[Look, ...], depth: int) -> Found:
        joint = self._joint
        if FACES in looks:
            names: Sequence[str] = joint._names
        else:
            names = [part_name(look) for look in looks]
        for look in looks:
            if look != FACES:
                joint._require(part_name(look))

        def seen(parts: Any) -> Any:
            if type(parts) is not Parts or (FACES in looks and vagues_in(parts)):
                return ANYTHING
            values = dict(parts)
            return tuple(parts if look == FACES else values[part_name(look)] for look in looks)

        found = merged((seen(o), w) for o, w in cases_at(joint._only(names), depth).items())
        return [
            (v if v is ANYTHING else tuple(dict(x) if type(x) is Parts else x for x in v), w)
            for v, w in found
        ]


def part_name(look: Look) -> str:
    return str(look.detail[0][1]) if look.name == "count" and look.detail else look.name


class Notation(Handful):
    """Any notation has a total. Only dice that are added up or kept have faces."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text, self.node = text, read(text)
        self._members, self.modifiers = _members(self.node)
        self._is_endless = _explodes(self.node)

    @property
    def roll(self) -> Distribution:
        return dice(self.text)

    def require_faces(self) -> list[Node]:
        if self._members is None:
            raise DicepressError(
                f"'{self.text[:60]}' is not a fixed number of dice whose faces can be read.",
                fix="Give dice like '3d6', '2d6+d8' or '4d6kh3', and add any bonus as you read "
                "them. To read a total as one die, give dice('2d6+1').",
            )
        DICE.check(sum(map(self._size, self._members)), "This roll", "Roll fewer dice.")
        return self._members

    def _size(self, member: Node) -> int:
        is_term = isinstance(member, Dice) and not isinstance(self.node, Totals)
        return member.count if is_term else 1  # type: ignore[union-attr, return-value]

    def hands(self, depth: int) -> Iterator[tuple[Any, Hand, list[Tally]]]:
        """Each hand of single dice with its chance, and the dice of which it may have more."""
        picks = self.modifiers.picks
        enough = sum(p.count for p in picks) if any(p.keep for p in picks) else math.inf
        options: list[list[tuple[Any, Hand, list[Tally]]]] = []
        for member in self.require_faces():
            if isinstance(self.node, Totals) or not isinstance(member, Dice):
                options.append([(1, [(count(member, depth), 1)], [])])
                continue
            grown = terms.hands(member, constant(member.count), depth, enough)
            options.append(
                [
                    (share, hand, [*grown.endless] if grown.doubt and hand[-1][1] == depth else [])
                    for share, hand in grown.cases
                ]
            )
        foresee(math.prod(map(len, options)) * 200_000)
        for choice in product(*options):
            hand = [kind for _, part, _ in choice for kind in part if kind[1]]
            yield math.prod(c[0] for c in choice), hand, [die for c in choice for die in c[2]]

    def check_whole_rolls(self, hand: Hand) -> int:
        ways = math.prod(math.comb(len(die) + number - 1, number) for die, number in hand)
        ROLLS.check(ways, "Reading these dice", SMALLER)
        size = sum(number for _, number in hand)
        foresee(ways * size * (300 + size))
        return ways

    def _found(self, looks: tuple[Look, ...], depth: int) -> Found:
        if all(look in _TOTALS for look in looks):
            cases = tally_cases(count(self.node, depth))
            return merged(((total,) * len(looks), weight) for total, weight in cases.items())
        if any(look.of == "other" for look in looks):
            raise DicepressError("Only cancel(…) has an other side.", fix="Leave out .other.")
        for name in (name for look in looks for name in look.names):
            raise DicepressError(
                f"These dice show numbers, and '{name[:60]}' is text.",
                fix="Write a face without quotes: roll.count(6), or roll.count_at_least(5).",
            )
        shares = []
        for share, hand, more in self.hands(depth):
            if FACES in looks:
                self.check_whole_rolls(hand)
            found = self._of_hand(hand, looks)
            if more:
                found = [(self._with_more(values, looks, more), w) for values, w in found]
            shares.append((found, share, share.denominator * sum(w for _, w in found)))
        if len(shares) == 1:
            return shares[0][0]
        whole = math.lcm(*(parts for _, _, parts in shares))
        return merged(
            (values, weight * share.numerator * (whole // parts))
            for found, share, parts in shares
            for values, weight in found
        )

    def _of_hand(self, hand: Hand, looks: tuple[Look, ...]) -> Found:
        """A die with no highest face has its whole tail filed under the face where that starts."""
        if not (doubts := [die.doubt.span for die, _ in hand if die.doubt]):
            return dealt([(dict(iter(die)), n) for die, n in hand], self.modifiers, looks)
        tail, top = spans.hull(*doubts)
        if tail == -math.inf:
            return [(ANYTHING, 1)]
        kinds = [(dict(merged((min(o, tail), w) for o, w in die)), n) for die, n in hand]
        found = dealt(kinds, self.modifiers, (*looks, Look("count", (("ge", tail),))))

        def widened(look: Look, value: Any) -> Any:
            if look in _TOTALS or (look.name in ("highest", "lowest", "at") and value == tail):
                return Vague((value, math.inf if look in _TOTALS else top))
            is_sure = look.name == "count" and all(
                isinstance(bound, int) and bound < tail for _, bound in look.detail
            )
            return value if is_sure or look.name in ("highest", "lowest", "at") else ANYTHING

        return merged(
            (_or_anything(list(map(widened, looks, values))) if values[-1] else values[:-1], weight)
            for values, weight in found
        )

    def _with_more(self, values: Any, looks: tuple[Look, ...], more: list[Tally]) -> Any:
        """What the looks see, if any number of these dice may be added to the hand."""
        if values is ANYTHING or self.modifiers.picks or any(map(vagues_in, values)):
            return ANYTHING
        faces = [face for die in more for face in die.outcomes]

        def widened(look: Look, value: Any) -> Any:
            low = high = value
            if look.name in SUMS:
                scores = [look.score(face) for face in faces]
                low = -math.inf if min(scores) < 0 else value
                high = math.inf if max(scores) > 0 else value
            elif look.name in ("highest", "lowest"):
                pick = max if look.name == "highest" else min
                low, high = sorted((value, pick(value, *faces)))
            elif look.name == "largest_set":
                high = math.inf
            else:
                return ANYTHING
            return value if low == high else Vague((low, high))

        return _or_anything(list(map(widened, looks, values)))


def _or_anything(values: list[Any]) -> Any:
    return ANYTHING if any(each is ANYTHING for each in values) else tuple(values)


def faces_of(dice: Sequence[dict[Any, int]]) -> list[tuple[Any, Weights]]:
    """Every face in rising order, with its weight on each die."""
    faces = sorted({face for die in dice for face in die})
    return [(face, tuple(die.get(face, 0) for die in dice)) for face in faces]


@lru_cache(maxsize=20_000)
def ways_to_deal(
    left: tuple[int, ...], weights: Weights, later: Weights
) -> list[tuple[tuple[int, ...], int, int]]:
    """The dice then left, how many show the face, and the weight of that."""
    options = [
        [(n - k, math.comb(n, k) * w**k) for k in (range(n + 1 if w else 1) if more else (n,))]
        for n, w, more in zip(left, weights, later, strict=True)
    ]
    foresee(math.prod(map(len, options)) * 5000)
    ways = (tuple(zip(*choice, strict=True)) or ((), ()) for choice in product(*options))
    return [(rest, sum(left) - sum(rest), math.prod(each)) for rest, each in ways]


def dealt(
    kinds: Sequence[tuple[dict[Any, int], int]], modifiers: Modifiers, looks: Sequence[Look]
) -> Found:
    size = sum(number for _, number in kinds)
    ranks = modifiers.ranks(size)

    def deal(left: Any, weights: Weights, later: Weights) -> Iterator[tuple[Any, int, int, int]]:
        above = sum(left)
        for rest, number, ways in ways_to_deal(left, weights, later):
            yield rest, max(0, min(above, ranks.stop) - max(above - number, ranks.start)), 0, ways

    start = tuple(number for _, number in kinds)
    faces = faces_of([die for die, _ in kinds])
    return through_faces(faces, start, deal, looks, merges=lambda _: len(ranks) == size)


def _members(node: Node) -> tuple[list[Node] | None, Modifiers]:
    """The dice of a formula and which of them are kept, if they are all that it has."""
    parts: tuple[Node, ...] = (node,)
    modifiers = node.modifiers if isinstance(node, Dice | PooledDice | Totals) else Modifiers()
    if isinstance(node, Totals):
        return None if modifiers.counting else list(node.members), modifiers
    if isinstance(node, PooledDice):
        parts = node.terms
    elif isinstance(node, Chain) and all(sign == "+" for sign, _ in node.rest):
        parts = (node.first, *(part for _, part in node.rest))
    are_dice = all(
        isinstance(part, Dice)
        and isinstance(part.count, int)
        and part.count >= 0
        and not part.modifiers.counting
        and (part is node or not part.modifiers.picks)
        for part in parts
    )
    return list(parts) if are_dice and not modifiers.counting else None, modifiers


def _explodes(node: Any) -> bool:
    if isinstance(node, Dice):
        explosion = node.modifiers.explosion
        return bool(explosion and explosion.kind != "once") or _explodes(node.count)
    if isinstance(node, tuple):
        return any(map(_explodes, node))
    inner = ("terms", "members", "first", "rest", "arguments")
    return any(_explodes(getattr(node, name)) for name in inner if hasattr(node, name))
