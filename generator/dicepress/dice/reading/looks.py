"""What a reading looks at in a roll, and how to count only that.

State: the dice not yet placed, and what each look has seen so far. Recurrence: the faces are taken
in rising order, and each is dealt to any number of the remaining dice (Liu, "Icepool: Efficient
Computation of Dice Pool Probabilities", 2022). It ends with the last face, which takes them all.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from dicepress.core.errors import DicepressError, suggest
from dicepress.dice.counting.work import spend
from dicepress.dice.limits import ROLLS
from dicepress.dice.reading.roll import ACE, Card, Roll, no_number, without_suit

TESTS: dict[str, Callable[[Any, Any], bool]] = {
    **{name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    "in": lambda face, among: face in among,
    "not in": lambda face, among: face not in among,
}
SUMS = ("total", "result", "size", "count")
FIGURES = (*SUMS[:3], "highest", "lowest", "sets", "largest_set", "longest_straight")
SINGLE_FACES = ("faces", "at", "end")
SMALLER = "Use fewer dice, or look at less of the roll: its total, a count or its highest face."
_STATE_STEPS = 500
_LOOK_STEPS = 700


class Look(NamedTuple):
    name: str
    """One of `FIGURES`, a part's name, 'count', 'at' for one face, 'end' for some, 'faces', or
    'taken' for a hand that a deck is to go without."""
    detail: Any = ()
    """For a count or total, the (test, value) pairs that a face must pass. For 'taken', the
    looks that the deck must still answer. Else a place."""
    of: str = ""
    """'suits' or 'other', to look there in place of the roll's own faces."""

    @property
    def names(self) -> list[str]:
        """The named faces that it counts."""
        tests = self.detail if self.name == "count" else ()
        return [name for test, name in tests if test in ("eq", "ne") and isinstance(name, str)]

    def passes(self, face: Any) -> bool:
        if isinstance(face, str) and any(test[0] in "lg" for test, _ in self.detail):
            raise no_number(face)
        return all(TESTS[test](face, value) for test, value in self.detail)

    def score(self, face: Any) -> Any:
        """What one face adds to a count or total."""
        if self.name in ("count", "size"):
            return int(self.passes(face))
        return _number(face) if self.passes(face) else 0

    def at(self, roll: Roll) -> Any:
        """What it sees in one whole roll."""
        roll = getattr(roll, self.of) if self.of else roll
        if self.name == "taken":
            return Taken(self.detail, tuple(map(kind_of(self.detail), roll)))
        if self.name == "end":
            return roll[self.detail :] if self.detail < 0 else roll[: self.detail]
        if self.name == "at":
            if not -len(roll) <= self.detail < len(roll):
                raise DicepressError(f"There is no item {self.detail} here.")
            return roll[self.detail]
        if self.name == "count" or self.detail:
            return sum(map(self.score, roll))
        if self.name not in (*FIGURES, "faces", "suits"):
            known = (*FIGURES, "count", "count_at_least", "count_at_most")
            raise DicepressError(f"A roll has no '{self.name}'.", fix=suggest(self.name, known))
        value = roll if self.name == "faces" else getattr(roll, self.name)
        return tuple(value) if self.name == "sets" else value


FACES, TOTAL = Look("faces"), Look("total")


class Taken(NamedTuple):
    """A hand, known only as well as some looks tell its cards apart."""

    looks: tuple[Look, ...]
    kinds: tuple[Any, ...]


def kind_of(looks: Sequence[Look]) -> Callable[[Any], Any]:
    """A function that is equal for the faces which these looks cannot tell apart."""
    sees = [_fold(look, repeats=False).sees for look in looks]
    return lambda face: tuple([each(face) for each in sees])


class _Fold(NamedTuple):
    sees: Callable[[Any], Any]
    """What it tells apart in a face."""
    start: Any
    add: Callable[[Any, Any, int], Any]
    """From what was seen, what it sees in a face, and how many dice show that."""
    finish: Callable[[Any], Any]


def _same(value: Any) -> Any:
    return value


def _number(face: Any) -> Any:
    if isinstance(face, str):
        raise no_number(face)
    return without_suit(face)


def _exact(face: Any) -> Any:
    """Cards of one rank are equal, so a whole hand must tell them apart itself."""
    return (face, face.suit) if type(face) is Card else (face,)


def _sets(seen: Any, face: Any, count: int) -> Any:
    sizes, last, size = seen
    if face == last:
        return sizes, last, size + count
    return (tuple(sorted((*sizes, size))) if size else sizes), face, count


def _straight(seen: Any, face: Any, _: int) -> Any:
    best, run, last, from_two = seen
    rank, is_card = face
    if rank == last or (is_card and rank > ACE):
        return seen
    run = run + 1 if last == rank - 1 else 1
    from_two = run if is_card and run == rank - 1 else from_two
    return max(best, run, from_two + 1 if is_card and rank == ACE else 0), run, rank, from_two


def _fold(look: Look, *, repeats: bool) -> _Fold:
    """`repeats` says that one face may be dealt several times, as a rank is in its four suits."""
    name, place = look.name, look.detail
    if look.of == "suits" or name == "suits":
        return _Fold(
            lambda card: Roll((card,)).suits[:],
            (),
            lambda seen, suit, n: tuple(sorted(seen + suit * n)),
            lambda seen: look._replace(of="").at(Roll(seen)) if look.of else Roll(seen),
        )
    if name == "taken":
        return _Fold(kind_of(place), (), lambda seen, x, n: seen + (x,) * n, partial(Taken, place))
    if name in SUMS:
        return _Fold(look.score, 0, lambda seen, score, n: seen + score * n, _same)
    if name == "highest":
        return _Fold(_number, 0, lambda _, face, n: face, _same)
    if name == "lowest":
        return _Fold(_number, (), lambda seen, face, n: seen or (face,), lambda x: (*x, 0)[0])
    if name == "largest_set" and not repeats:
        return _Fold(_same, 0, lambda seen, _, n: max(seen, n), _same)
    if name in ("sets", "largest_set"):
        pick: Callable[[Any], Any] = (
            _same if name == "sets" else lambda sizes: sizes[0] if sizes else 0
        )
        add = _sets if repeats else lambda seen, _, n: (tuple(sorted((*seen[0], n))), None, 0)
        return _Fold(_same, ((), None, 0), add, lambda seen: pick(_sets(seen, (), 0)[0][::-1]))
    if name == "longest_straight":
        sees = lambda face: (_number(face), type(face) is Card)  # noqa: E731
        return _Fold(sees, (0, 0, None, 0), _straight, operator.itemgetter(0))
    look._replace(of="").at(Roll((0,) * (abs(place) + 1 if name == "at" else 0)))  # Refuses a slip.
    kept = slice(None) if name == "faces" else slice(place, None) if place < 0 else slice(place + 1)
    return _Fold(
        _exact,
        (),
        lambda seen, face, n: (seen + (face,) * n)[kept],
        lambda seen: look._replace(of="").at(Roll([face[0] for face in seen])),
    )


Weights: TypeAlias = tuple[int, ...]
Deal: TypeAlias = Callable[[Any, Weights, Weights], Iterable[tuple[Any, int, int, int]]]
"""From the dice left, a face's weights, and those of all later faces: each way to deal that face,
as the dice then left, how many show it, how many of the other side's do, and the weight."""


def through_faces(
    faces: Sequence[tuple[Any, Weights]],
    start: Any,
    deal: Deal,
    looks: Sequence[Look],
    *,
    merges: Callable[[bool], bool] = lambda unseen: True,
) -> list[tuple[tuple[Any, ...], int]]:
    """What the looks see, with its weight. Faces that they cannot tell apart are dealt as one,
    wherever `merges` allows that for a face that none of them sees, or for one that some do."""
    kind = kind_of(looks)
    spend(len(faces) * (1 + len(looks)) * 2500)
    groups: dict[Any, tuple[Any, tuple[Any, ...], Weights]] = {}
    for place, (face, weights) in enumerate(faces):
        seen = kind(face)
        unseen = all(look.name in SUMS and not x for look, x in zip(looks, seen, strict=True))
        key = seen if merges(unseen) else place
        if key in groups:
            weights = tuple(map(operator.add, weights, groups[key][2]))
        groups[key] = face, seen, weights
    repeats = len({face for face, _, _ in groups.values()}) < len(groups)
    folds = [_fold(look, repeats=repeats) for look in looks]
    adds = [(fold.add, look.of == "other") for fold, look in zip(folds, looks, strict=True)]
    later = tuple(map(sum, zip(*(weights for _, weights in faces), strict=True)))
    states = {start: {tuple(fold.start for fold in folds): 1}}
    done: dict[tuple[Any, ...], int] = {}
    for _, seen, weights in groups.values():
        later = tuple(map(operator.sub, later, weights))
        after: dict[Any, dict[tuple[Any, ...], int]] = {}
        moved: dict[tuple[int, int], dict[tuple[Any, ...], tuple[Any, ...]]] = {}
        for left, sofar in states.items():
            bits = next(iter(sofar.values())).bit_length()
            for rest, own, other, ways in deal(left, weights, later):
                spend(2500 + len(sofar) * (_STATE_STEPS + _LOOK_STEPS * len(looks) + bits / 4))
                into = after.setdefault(rest, {}) if any(rest) else done
                known = moved.setdefault((own, other), {})
                for state, weight in sofar.items():
                    if (new := known.get(state) if own or other else state) is None:
                        new = known[state] = tuple(
                            [
                                add(before, sight, n) if (n := other if theirs else own) else before
                                for (add, theirs), before, sight in zip(
                                    adds, state, seen, strict=True
                                )
                            ]
                        )
                    into[new] = into.get(new, 0) + weight * ways
                ROLLS.check(len(into), "Reading these dice", SMALLER)
        states = after
    for sofar in states.values():  # There were no faces to deal.
        done.update(sofar)
    spend(len(done) * len(looks) * 1500)
    found = [
        (tuple([fold.finish(each) for fold, each in zip(folds, state, strict=True)]), weight)
        for state, weight in done.items()
    ]
    return found if any(look.name in SINGLE_FACES for look in looks) else merged(found)


def merged(found: Iterable[tuple[Any, int]]) -> list[tuple[Any, int]]:
    weights: dict[Any, int] = {}
    for values, weight in found:
        weights[values] = weights.get(values, 0) + weight
    return list(weights.items())
