"""Cards, drawn without replacement."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from dicepress.core.errors import DicepressError, TooLargeError, suggest
from dicepress.dice.arguments import a_number, an_outcome
from dicepress.dice.counting.work import spend
from dicepress.dice.limits import DICE, ROLLS
from dicepress.dice.reading.handful import Figures, Found, Handful
from dicepress.dice.reading.looks import (
    FACES,
    SINGLE_FACES,
    SMALLER,
    Look,
    Taken,
    Weights,
    kind_of,
    merged,
    through_faces,
)
from dicepress.dice.reading.roll import ACE, RANKS, SUITS, Card, Roll

_USUAL = tuple((Card(rank, suit), 1) for rank in range(2, ACE + 1) for suit in SUITS)
_FEWER = "Use fewer cards."
_CARD_STEPS = 500
_LOOK_STEPS = 4_000


class TooAlike(TooLargeError):
    """Whoever dealt the earlier hand by its kinds must deal it again, by these looks too."""

    looks: Sequence[Look]

    @classmethod
    def by(cls, looks: Sequence[Look]) -> "TooAlike":
        error = cls("A rare case reads this deck in a way of its own.", fix="Leave that case out.")
        error.looks = looks
        return error


def _whole(value: Any, what: str) -> int:
    number = a_number(value, what)
    if type(number) is not int or number < 0:
        raise DicepressError(f"{value} cannot be {what}.", fix="Give a whole number, 0 or more.")
    DICE.check(number, what.capitalize(), _FEWER)
    return number


def deck(cards: Mapping[Any, int] | Iterable[Any] | None = None, *, jokers: int = 0) -> "Deck":
    """A deck from each card's number of copies, or from a list. With neither, the usual 52."""
    extra = _whole(jokers, "a number of jokers")
    if cards is None:
        return Deck((*_USUAL, *([(Card(RANKS["joker"]), extra)] if extra else [])))
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise DicepressError(
            "A deck needs its cards.", fix="Write deck({'ace': 4, 'other': 48}), or deck() for 52."
        )
    pairs = getattr(cards, "pairs", None) or (
        cards.items() if isinstance(cards, Mapping) else ((card, 1) for card in cards)
    )
    copies = merged(
        (an_outcome(card), _whole(n, "a number of copies"))
        for card, n in (*pairs, *[("joker", extra)] * bool(extra))
    )
    numbers = sorted(each for each in copies if not isinstance(each[0], str))
    return Deck((*numbers, *(each for each in copies if isinstance(each[0], str))))


class Deck:
    """An earlier hand may be taken out by its kinds of card alone, such as aces and others.

    Any cards of those kinds then stand in for it, which is exact for the `looks` that made them.
    """

    def __init__(
        self, cards: tuple[tuple[Any, int], ...], looks: tuple[Look, ...] | None = None
    ) -> None:
        self._cards, self._looks = cards, looks
        spend(len(cards) * _CARD_STEPS)
        DICE.check(self.size, "This deck", _FEWER)

    @property
    def size(self) -> int:
        return sum(copies for _, copies in self._cards)

    def draw(self, number: int = 1) -> "Draw":
        if (wanted := _whole(number, "a number of cards")) > self.size:
            raise DicepressError(
                f"Cannot draw {wanted} cards from a deck of {self.size}.", fix="Draw fewer."
            )
        return Draw(self, wanted)

    def without(self, cards: Any) -> "Deck":
        """The deck less some cards, such as a hand that was drawn from it."""
        left = [copies for _, copies in self._cards]
        faces = kinds = [card for card, _ in self._cards]
        looks = cards.looks if type(cards) is Taken else None
        self._tell_apart((FACES,) if looks is None else looks)
        if looks is not None:
            spend(len(faces) * len(looks) * _LOOK_STEPS / 2)
            kinds, cards = list(map(kind_of(looks), faces)), cards.kinds
        for card in cards if isinstance(cards, list | tuple) else [cards]:
            spend(len(faces) * _CARD_STEPS)
            wanted = card.name if type(card) is Card else card
            place = next((p for p, kind in enumerate(kinds) if left[p] and kind == wanted), None)
            if place is None:
                raise DicepressError(f"The deck has no {wanted!r} left to take out.")
            left[place] -= 1
        return Deck(tuple(zip(faces, left, strict=True)), looks)

    def _tell_apart(self, looks: Iterable[Look]) -> None:
        asked = [each for x in looks for each in (x.detail if x.name == "taken" else (x,))]
        if self._looks is not None and not set(asked) <= set(self._looks):
            raise TooAlike.by(asked)

    def _require(self, name: str) -> None:
        cards = [card for card, _ in self._cards]
        if name not in cards:
            known = [each for each in cards if isinstance(each, str)] or [*RANKS, *SUITS]
            raise DicepressError(f"The deck has no '{name[:60]}'.", fix=suggest(name, known))

    def __str__(self) -> str:
        return f"a deck of {self.size}"

    def __fingerprint__(self) -> object:
        spend(len(self._cards) * _CARD_STEPS * 3)
        return repr((self._cards, self._looks))


class Draw(Handful, Figures):
    def __init__(self, cards: Deck, number: int) -> None:
        Handful.__init__(self)
        Figures.__init__(self, self)
        self._deck, self._number = cards, number

    @property
    def suits(self) -> Figures:
        return Figures(self, "suits")

    def _found(self, looks: tuple[Look, ...], depth: int) -> Found:
        for name in (name for look in looks for name in look.names):
            self._deck._require(name)
        self._deck._tell_apart(looks)
        faces = [(card, (copies,)) for card, copies in self._deck._cards if copies]
        if FACES in looks:
            ROLLS.check(math.comb(len(faces), self._number), "Reading these cards", SMALLER)
        if self._number == 1:
            spend(len(faces) * len(looks) * _LOOK_STEPS)
            seen = [(tuple(look.at(Roll((card,))) for look in looks), n) for card, (n,) in faces]
            return seen if any(look.name in SINGLE_FACES for look in looks) else merged(seen)
        return through_faces(faces, (self._number,), _deal, looks)

    def __str__(self) -> str:
        return f"{self._number} from {self._deck}"

    def __fingerprint__(self) -> object:
        return self._deck, self._number


def _deal(left: Any, copies: Weights, later: Weights) -> Iterator[tuple[Any, int, int, int]]:
    for drawn in range(max(0, left[0] - later[0]), min(left[0], copies[0]) + 1):
        yield (left[0] - drawn,), drawn, 0, math.comb(copies[0], drawn)
