"""Hands by number, and what the rules do to them, as arrays.

A *pair* is one number for two hands: the mover's in its high half and the other's in its low half.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from dicepress.games.stakes import limits, rules, styles
from dicepress.games.stakes.rules import Dice, Hand, Rules
from dicepress.games.stakes.solver.kernels import Ints
from dicepress.games.stakes.solver.offers import Keeping

_HALF = 32
_FALLEN = Hand((), minions=0, style="simple")
_HEALTH_STAGE = 1 << 20


class Options(NamedTuple):
    """The options of many pairs: those of pair i lie between bounds[i] and bounds[i + 1]."""

    bounds: Ints
    pairs: Ints
    details: Ints


def pair(mover: Ints, other: Ints) -> Ints:
    pairs: Ints = mover.astype(np.int64) << _HALF | other
    return pairs


def unpair(pairs: Ints) -> tuple[Ints, Ints]:
    return pairs >> _HALF, pairs & ((1 << _HALF) - 1)


def distinct(numbers: Ints) -> Ints:
    """Sorted, without repeats. On these arrays sorting is much faster than `np.unique`."""
    ordered = np.sort(numbers)
    return ordered[np.flatnonzero(np.diff(ordered, prepend=ordered[:1] - 1))]


@lru_cache(maxsize=4096)
def _splits(pool: Dice) -> tuple[tuple[int, Dice], ...]:
    """For each handful that might be kept, the number of dice and the pool left."""
    return tuple((len(kept), rules.keep(Hand(pool), kept).pool) for kept in rules.handfuls(pool))


class HandArrays:
    def __init__(self, game: Rules) -> None:
        self.rules = game
        self.hands: list[Hand] = []
        self._numbers: dict[tuple[object, ...], int] = {}
        self._additions: dict[int, Ints] = {}
        self._raises: dict[int, Ints] = {}
        self._suffered = np.full((0, 0), -1)

    def number(self, hand: Hand) -> int:
        number = self._numbers.get(hand)
        if number is None:
            if rules.has_fallen(hand) and hand != _FALLEN:
                return self.number(_FALLEN)
            if hand.style == "simple" and hand.personal:  # It will never use them.
                return self.number(hand._replace(personal=()))
            choices = rules.selection_count(hand.pool) * rules.selection_count(hand.personal)
            limits.CHOICES.check(choices, "This question", limits.SMALLER)
            number = self._numbers[hand] = len(self.hands)
            self.hands.append(hand)
        return number

    def pair(self, mover: Hand, other: Hand) -> Ints:
        return pair(np.array([self.number(mover)]), np.array([self.number(other)]))

    def each(self, numbers: Ints, fact: Callable[[Hand], float]) -> Ints:
        """A fact about each of many hands, worked out once for each different one."""
        known = distinct(numbers)
        facts = np.array([fact(self.hands[number]) for number in known.tolist()])
        return facts[np.searchsorted(known, numbers)]

    def stages(self, pairs: Ints) -> Ints:
        """A number that each raise and lost exchange lowers, and adding dice leaves alone."""

        def stage(hand: Hand) -> int:
            return hand.health * _HEALTH_STAGE + len(hand.pool) + len(hand.personal)

        movers, others = unpair(pairs)
        stages: Ints = self.each(movers, stage) + self.each(others, stage)
        return stages

    def keeping(self, mover: Hand, other_plays_best: bool) -> Keeping:
        if mover.style != "best":
            return Keeping.FIRST
        if not self.rules.free_dice:
            return Keeping.FEWEST
        return Keeping.HIGHEST if other_plays_best else Keeping.ANY

    def additions(self, pairs: Ints) -> tuple[Ints, Ints]:
        """The bounds of each pair's additions, and the pairs that they lead to."""
        bounds, added, others = _spread(pairs, self._additions_of)
        return bounds, pair(added, others)

    def raises(self, pairs: Ints) -> Options:
        """Details: the handful kept, the setbacks taken and the resource points paid."""
        bounds, table, others = _spread(pairs, self._raises_of)
        return Options(bounds, pair(self._suffer(others, table[:, 2]), table[:, 0]), table[:, 1:])

    def raise_count(self, pairs: Ints) -> int:
        movers, counts = np.unique(unpair(pairs)[0], return_counts=True)
        return int(counts @ [len(self._raises_of(mover)) for mover in movers.tolist()])

    def losses(self, pairs: Ints) -> tuple[Ints, Ints]:
        """Which movers play on after losing this exchange, and the pairs that open the next."""

        def beaten(hand: Hand) -> int:
            loser = rules.lose_exchange(hand)
            return -1 if loser is None else self.number(loser)

        movers, others = unpair(pairs)
        losers = self.each(movers, beaten)
        alive = np.flatnonzero(losers >= 0)
        winners = self.each(others[alive], lambda hand: self.number(rules.refill(hand)))
        return alive, pair(losers[alive], winners.astype(np.int64))

    def _additions_of(self, number: int) -> Ints:
        if number not in self._additions:
            hand = self.hands[number]
            table = [self.number(rules.add(hand, dice)) for dice in styles.additions(hand)]
            self._additions[number] = np.array(table, np.int32)
        return self._additions[number]

    def _raises_of(self, number: int) -> Ints:
        if number not in self._raises:
            hand = self.hands[number]
            table = []
            for handful, (count, left) in enumerate(_splits(hand.pool)):
                for rest, setbacks, points in _paid(hand[1:], count) if count else ():
                    after = self._numbers.get((left, *rest))  # Most are known, and this is hot.
                    after = self.number(Hand(left, *rest)) if after is None else after
                    table.append((after, handful, setbacks, points))
            self._raises[number] = np.array(table, np.int32).reshape(-1, 4)
        return self._raises[number]

    def _suffer(self, numbers: Ints, setbacks: Ints) -> Ints:
        height, width = self._suffered.shape
        more = max(len(self.hands) - height, 0), max(int(setbacks.max(initial=0)) + 1 - width, 0)
        if any(more):
            padding = (0, 2 * more[0]), (0, more[1])
            self._suffered = np.pad(self._suffered, padding, constant_values=-1)
        missing = np.flatnonzero(self._suffered[numbers, setbacks] < 0)
        for number, count in zip(
            *unpair(distinct(pair(numbers[missing], setbacks[missing]))), strict=True
        ):
            hand = rules.suffer_raise(self.rules, self.hands[number], int(count))
            self._suffered[number, count] = self.number(hand)
        return self._suffered[numbers, setbacks]


@lru_cache(maxsize=16384)
def _paid(rest: tuple[Any, ...], count: int) -> list[tuple[tuple[Any, ...], int, int]]:
    """All of a hand but its pool after each way to pay, with the setbacks and points it took."""
    hand = Hand((), *rest)
    return [
        (rules.pay(hand, payment)[1:], payment.setbacks, payment.resources)
        for payment in styles.payments(hand, count)
    ]


def _spread(pairs: Ints, options_of: Callable[[int], Ints]) -> tuple[Ints, Ints, Ints]:
    """The bounds of each pair's options, the options, and the other hand beside each."""
    movers, others = unpair(pairs)
    known = distinct(movers)
    tables = [options_of(number) for number in known.tolist()]
    sizes = np.array([len(table) for table in tables])
    which = np.searchsorted(known, movers)
    counts = sizes[which]
    bounds = np.r_[0, np.cumsum(counts)]
    shifts = (np.cumsum(sizes) - sizes)[which] - bounds[:-1]
    rows = np.arange(bounds[-1]) + np.repeat(shifts, counts)
    return bounds, np.concatenate(tables).take(rows, axis=0), np.repeat(others, counts)
