"""Two pools that cancel, or that are compared in pairs, without listing every whole roll."""

import math
from collections.abc import Iterator
from typing import Any

from dicepress.core.errors import DicepressError
from dicepress.dice.counting.packing import Packing
from dicepress.dice.counting.work import metered, spend
from dicepress.dice.distribution import Distribution
from dicepress.dice.mixing.parts import Parts
from dicepress.dice.reading.dice_hands import Notation, faces_of, ways_to_deal
from dicepress.dice.reading.handful import Figures, Found, Handful
from dicepress.dice.reading.looks import FACES, Look, Weights, through_faces
from dicepress.dice.reading.roll import Leftover
from dicepress.dice.results import Joint


class _Side:
    def __init__(self, given: Any) -> None:
        is_dice = isinstance(given, str | Distribution) or hasattr(given, "sizes")
        if not is_dice:
            raise DicepressError(f"{repr(given)[:60]} is not dice.", fix="Write them like '3d6'.")
        notation = Notation(str(given) or "0d6")
        (_, hand, _), *others = notation.hands(1)
        if others or notation._is_endless:
            raise DicepressError(
                f"'{notation.text[:60]}' explodes, so it has no fixed dice to pair.",
                fix="Use dice that do not explode.",
            )
        self.text = notation.text
        self.dice = [dict(iter(die)) for die, _ in hand]
        self.counts = tuple(number for _, number in hand)
        self.ranks = notation.modifiers.ranks(sum(self.counts))

    def kept(self, above: int, number: int) -> int:
        """How many are kept of the lowest `number` among the highest `above` dice."""
        return max(0, min(above, self.ranks.stop) - max(above - number, self.ranks.start))


def cancel(first: Any, second: Any) -> "Cancelled":
    """The first side's dice, after equal dice of the two sides cancel one for one."""
    return Cancelled(_Side(first), _Side(second))


class Cancelled(Handful, Figures):
    def __init__(self, first: _Side, second: _Side) -> None:
        Handful.__init__(self)
        Figures.__init__(self, self)
        self._sides = first, second

    @property
    def other(self) -> Figures:
        return Figures(self, "other")

    def _found(self, looks: tuple[Look, ...], depth: int) -> Found:
        first, second = self._sides
        cut = len(first.counts)

        def deal(left: Any, own: Weights, later: Weights) -> Iterator[tuple[Any, int, int, int]]:
            theirs = ways_to_deal(left[cut:], own[cut:], later[cut:])
            for rest, number, ways in ways_to_deal(left[:cut], own[:cut], later[:cut]):
                shown = first.kept(sum(left[:cut]), number)
                for other_rest, other_number, other_ways in theirs:
                    lead = shown - second.kept(sum(left[cut:]), other_number)
                    yield rest + other_rest, max(lead, 0), max(-lead, 0), ways * other_ways

        keeps_all = all(len(side.ranks) == sum(side.counts) for side in self._sides)
        asked = (*looks, FACES._replace(of="other")) if FACES in looks else looks
        faces, start = faces_of(first.dice + second.dice), first.counts + second.counts
        found = through_faces(faces, start, deal, asked, merges=lambda unseen: unseen and keeps_all)
        if FACES not in looks:
            return found

        def with_other(values: tuple[Any, ...]) -> tuple[Any, ...]:
            whole = Leftover(values[looks.index(FACES)])
            whole.other = values[-1]
            return tuple(whole if a == FACES else b for a, b in zip(looks, values, strict=False))

        return [(with_other(values), weight) for values, weight in found]

    def __str__(self) -> str:
        return "{} less {}".format(*(side.text for side in self._sides))

    def __fingerprint__(self) -> object:
        return str(self)


def pair_off(first: Any, second: Any) -> Joint:
    """The first side's `wins`, `ties` and `losses`, highest against highest. Spare dice sit out.

    State: each side's dice not yet placed, with the weight of each count of wins and ties packed
    into one number. Recurrence: from the highest face down, each side places any number of dice.
    A pair is decided when its first die is placed, and tied if both are placed on the same face.
    """
    one, other = _Side(first), _Side(second)
    pairs, cut = min(len(one.ranks), len(other.ranks)), len(one.counts)
    faces = faces_of(one.dice + other.dice)[::-1]
    later = tuple(sum(die.values()) for die in one.dice + other.dice)
    start = one.counts + other.counts

    def placed(side: _Side, left: tuple[int, ...]) -> int:
        return min(max(sum(side.counts) - sum(left) - side.ranks.start, 0), pairs)

    with metered():
        packing = Packing((pairs + 1) ** 2, math.prod(map(pow, later, start)).bit_length())
        win, tie = 8 * packing.width, 8 * packing.width * (pairs + 1)
        states = {start: 1}
        for _, weights in faces:
            later = tuple(before - weight for before, weight in zip(later, weights, strict=True))
            after: dict[tuple[int, ...], int] = {}
            for left, packed in states.items():
                a, b = placed(one, left[:cut]), placed(other, left[cut:])
                mine = ways_to_deal(left[:cut], weights[:cut], later[:cut])
                theirs = [
                    (rest, placed(other, rest), ways)
                    for rest, _, ways in ways_to_deal(left[cut:], weights[cut:], later[cut:])
                ]
                spend(len(mine) * len(theirs) * (900 + packed.bit_length() / 6))
                decided = a if a > b else b
                for rest, _, ways in mine:
                    now = placed(one, rest)
                    for other_rest, other_now, other_ways in theirs:
                        wins = now - (other_now if other_now > a else a)
                        ties = (now if now < other_now else other_now) - decided
                        shift = (wins * win if wins > 0 else 0) + (ties * tie if ties > 0 else 0)
                        key = rest + other_rest
                        after[key] = after.get(key, 0) + (packed * (ways * other_ways) << shift)
            states = after
        slots = packing.unpack(sum(states.values()))
    counts = ((*divmod(slot, pairs + 1), weight) for slot, weight in enumerate(slots) if weight)
    cases = {
        Parts((("losses", pairs - wins - ties), ("ties", ties), ("wins", wins))): weight
        for ties, wins, weight in counts
    }
    return Joint(cases, ("wins", "ties", "losses"))
