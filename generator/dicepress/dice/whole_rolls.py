"""Mechanics that read a roll twice: a function is given every roll, with its faces in order."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, groupby, product
from typing import Any

from dicepress.core.errors import DicepressError
from dicepress.dice import arguments
from dicepress.dice.counting import terms
from dicepress.dice.counting.nodes import Chain, Dice, Modifiers, Node, PooledDice
from dicepress.dice.counting.scoring import clamped
from dicepress.dice.counting.tally import Tally
from dicepress.dice.counting.work import metered, spend
from dicepress.dice.distribution import Distribution
from dicepress.dice.limits import DICE, ROLLS
from dicepress.dice.notation.reading import read
from dicepress.dice.pool import Pool

_SMALLER = "Use fewer dice, or dice with fewer different faces, such as d{0,0,0,1,1,2}."


class Roll(tuple[Any, ...]):
    """The faces of one roll, lowest first. With no dice, every figure is 0."""

    __slots__ = ()

    @property
    def total(self) -> Any:
        return sum(self)

    @property
    def highest(self) -> Any:
        return self[-1] if self else 0

    @property
    def lowest(self) -> Any:
        return self[0] if self else 0

    @property
    def sets(self) -> list[int]:
        """How many dice show each face that came up, most first. A full house is [3, 2]."""
        return sorted(Counter(self).values(), reverse=True)

    @property
    def largest_set(self) -> int:
        return self.sets[0] if self else 0

    @property
    def longest_straight(self) -> int:
        runs = groupby(face - place for place, face in enumerate(dict.fromkeys(self)))
        return max((len(list(run)) for _, run in runs), default=0)

    def count_at_least(self, face: int) -> int:
        least = arguments.a_number(face, "a face")
        return sum(each >= least for each in self)

    def count_at_most(self, face: int) -> int:
        most = arguments.a_number(face, "a face")
        return sum(each <= most for each in self)


@dataclass(frozen=True)
class _Hand:
    kinds: tuple[tuple[Tally, int], ...]
    modifiers: Modifiers

    @property
    def size(self) -> int:
        return sum(count for _, count in self.kinds)

    @property
    def ways(self) -> int:
        """How many rolls there are to go through."""
        return math.prod(math.comb(len(die) + count - 1, count) for die, count in self.kinds)

    def rolls(self) -> list[tuple[Roll, int]]:
        ranks = self.modifiers.ranks(self.size)
        kept = slice(self.size - ranks.stop, self.size - ranks.start)
        weights: dict[Roll, int] = defaultdict(int)
        for parts in product(*(_alike(die, count) for die, count in self.kinds)):
            faces = sorted(face for part, _ in parts for face in part)
            weights[Roll(faces[kept])] += math.prod(weight for _, weight in parts)
        return sorted(weights.items())


def _alike(die: Tally, count: int) -> Iterator[tuple[tuple[Any, ...], int]]:
    weights, orders = dict(iter(die)), math.factorial(count)
    for faces in combinations_with_replacement(die.outcomes, count):
        ways = orders
        for face, same in groupby(faces):
            showing = len(list(same))
            ways = ways // math.factorial(showing) * weights[face] ** showing
        yield faces, ways


class Rolls:
    """Every way that some handfuls of dice can fall."""

    def __init__(self, hands: list[_Hand]) -> None:
        self._hands = hands

    def map(self, function: Callable[..., Any]) -> Distribution:
        """The distribution of a function's result. It gets one `Roll` for each handful."""
        if not callable(function):
            raise DicepressError(
                "map() needs a Python function.",
                fix="In a chapter, write read_roll(\"roll.highest\", roll='3d6').",
            )
        weights: dict[Any, int] = defaultdict(int)
        for parts in product(*(hand.rolls() for hand in self._hands)):
            faces, ways = zip(*parts, strict=True)
            result = function(*faces)
            if type(result) not in (int, str):
                try:
                    result = arguments.an_outcome(result)
                except DicepressError as error:
                    error.locate(place=f"on a roll of {' and '.join(str(list(f)) for f in faces)}")
                    raise
            weights[result] += math.prod(ways)
        return Distribution(arguments.in_order(weights))


def rolls(*handfuls: str | Pool | Distribution) -> Rolls:
    """Dice to be read face by face, as in rolls('d6', '2d10').map(function)."""
    if not handfuls:
        raise DicepressError("No dice are given to read.", fix="Name some, such as '3d6'.")
    with metered():
        hands = [_hand(handful) for handful in handfuls]
        ROLLS.check(math.prod(hand.ways for hand in hands), "Reading these dice", _SMALLER)
        spend(sum(hand.ways * hand.size * (300 + hand.size) for hand in hands))
    return Rolls(hands)


def _hand(handful: object) -> _Hand:
    if isinstance(handful, Distribution):
        if handful._tally.doubt or handful._floats or handful._has_names:
            raise DicepressError(
                f"The outcomes of '{handful}' cannot be read one by one.",
                fix="Use dice that do not explode.",
            )
        return _Hand(((handful._tally, 1),), Modifiers())
    if not isinstance(handful, str | Pool):
        raise DicepressError(f"{repr(handful)[:60]} is not dice.", fix="Write them like '3d6'.")
    found = _terms(read(str(handful) or "0d6"))
    if not found:
        raise DicepressError(
            f"'{str(handful)[:60]}' is not a fixed number of dice whose faces can be read.",
            fix="Give dice like '3d6', '2d6+d8' or '4d6kh3', and add any bonus as you read them. "
            "To read a total as one die, give dice('2d6+1').",
        )
    kinds = [(clamped(terms.rerolled(term), term.modifiers), count) for term, count in found[0]]
    DICE.check(sum(count for _, count in kinds), "This roll", "Roll fewer dice.")
    return _Hand(tuple(kinds), found[1])


def _terms(node: Node) -> tuple[list[tuple[Dice, int]], Modifiers] | None:
    """The dice of a formula and which of them are kept, if they are all that it has."""
    parts: tuple[Node, ...] = (node,)
    modifiers = node.modifiers if isinstance(node, Dice | PooledDice) else Modifiers()
    if isinstance(node, PooledDice):
        parts = node.terms
    elif isinstance(node, Chain) and all(sign == "+" for sign, _ in node.rest):
        parts = (node.first, *(part for _, part in node.rest))
    found = [
        (part, part.count)
        for part in parts
        if isinstance(part, Dice) and isinstance(part.count, int) and part.count >= 0
        if not (part.modifiers.explosion or part.modifiers.counting)
        if part is node or not part.modifiers.picks
    ]
    return (found, modifiers) if len(found) == len(parts) and not modifiers.counting else None
