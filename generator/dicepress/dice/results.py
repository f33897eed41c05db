"""What a reading gives: one outcome, a further roll, or a result with several named parts."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from dicepress.core.errors import DicepressError, suggest
from dicepress.dice import arguments
from dicepress.dice.counting.answers import FIRST_DEPTH, Event
from dicepress.dice.distribution import AnyChance, Distribution
from dicepress.dice.mixing import sources
from dicepress.dice.mixing.counts import Count
from dicepress.dice.mixing.parts import Parts
from dicepress.dice.mixing.sources import Cases, Condition, Further, Weighed, cases_at
from dicepress.dice.mixing.vague import ANYTHING, Vague, Within
from dicepress.dice.named_results import check_asked
from dicepress.dice.rows import OutcomeRow, label
from dicepress.values import display
from dicepress.values.chance import Number, chance

_IS_NUMBER = Condition((("", (Event(),)),))


def as_result(value: Any) -> Any:
    """What one case gave, in the form in which it is counted."""
    if isinstance(value, Distribution | Joint):
        return Further(value._source, value._floats)
    if not isinstance(value, Mapping):
        return _outcome(value)
    if not value or not all(isinstance(name, str) and name[:1] != "_" for name in value):
        raise DicepressError("Each part needs a name.", fix="Write {'hits': …, 'harm': …}.")
    rolled = [name for name, part in value.items() if isinstance(part, Distribution)]
    fixed = [(str(name), _outcome(part)) for name, part in value.items() if name not in rolled]
    if not rolled:
        return Parts.of(fixed)

    def at(depth: int) -> Cases:
        cases: Cases = {Parts.of(fixed): 1}
        for name in rolled:
            own = cases_at(value[name]._source, depth)
            shares = [
                ({Parts.of([*parts, (str(name), o)]): w for o, w in own.items()}, weight)
                for parts, weight in cases.items()
            ]
            cases = sources.mixed_cases(shares)
        return cases

    return Further(sources.deepening(at), any(value[name]._floats for name in rolled))


def _outcome(value: Any) -> Any:
    return Vague(value.span) if type(value) is Within else arguments.an_outcome(value)


def answer(source: Weighed, floats: bool = False) -> Any:
    """A `Distribution`, or a `Joint` if the outcomes have parts."""
    outcomes = [each for each in cases_at(source, FIRST_DEPTH) if each != ANYTHING]
    kinds = {each.names if type(each) is Parts else () for each in outcomes}
    if len(kinds) > 1:
        one, other, *_ = (", ".join(kind) or "a single value" for kind in sorted(kinds))
        raise DicepressError(
            f"One case gives {one}, and another gives {other}.",
            fix="Give the same parts in every case.",
        )
    if names := next(iter(kinds), ()):
        return Joint(source, names, floats)
    if isinstance(source, dict) or not any(map(_names_in, outcomes)):
        return Distribution._from(source, floats)
    return _EndlessNames(source, floats)


def is_plain_data(source: Weighed) -> bool:
    """Whether it can be counted to any depth with no reading to go back to."""
    if isinstance(source, Count):
        return all(is_plain_data(each.source) for each in source.exits if type(each) is Further)
    return isinstance(source, dict | sources.Counted)


def _names_in(outcome: Any) -> list[str]:
    if isinstance(outcome, str):
        return [outcome]
    return sorted(outcome.names) if type(outcome) is Vague else []


def _chance(source: Weighed, condition: Condition, floats: bool) -> AnyChance:
    whether = sources.settled(sources.Whether(source, condition))
    return Distribution._from(whether, floats).at_least(1)


def chance_among(roll: Distribution, *outcomes: Any) -> AnyChance:
    return _chance(roll._source, Condition((("", roll._wanted(outcomes)),)), roll._floats)


def numbers_of(roll: Distribution) -> Distribution:
    """The roll, given that it is no name."""
    return Distribution._from(sources.given(roll._source, _IS_NUMBER), roll._floats)


class _EndlessNames(Distribution):
    """Names, or names and numbers, that exploding dice decide. Each chance is counted alone."""

    __slots__ = ("_endless",)

    def __init__(self, source: sources.Source, floats: bool) -> None:
        cases = source.cases(FIRST_DEPTH)
        names = {name: 1 for outcome in cases for name in _names_in(outcome)}
        sure = {o: w for o, w in cases.items() if type(o) is not Vague}
        super().__init__(arguments.in_order({**sure, **names}), floats=floats)
        self._endless = source

    @property
    def _source(self) -> Weighed:
        return self._endless

    @classmethod
    def _from(cls, source: Weighed, floats: bool = False) -> Distribution:
        return answer(source, floats)  # type: ignore[no-any-return]

    def _named_chance(self, outcome: object) -> AnyChance:
        found = arguments.an_outcome(outcome)
        wanted = found if isinstance(found, str) else Event(found, found)
        share = _chance(self._endless, Condition((("", (wanted,)),)), self._floats)
        check_asked(outcome, self._tally.outcomes, is_possible=bool(share))
        return share

    def _numbered(self, listing: Callable[[Distribution], Any]) -> list[Any]:
        if isinstance(self._tally.outcomes[0], str):
            return []
        share, numbers = _chance(self._endless, _IS_NUMBER, self._floats), numbers_of(self)
        return [(*row[:-1], chance(row[-1] * share)) for row in listing(numbers)]

    def _named(self) -> list[tuple[Any, AnyChance]]:
        return [(o, self.exactly(o)) for o in self._tally.outcomes if isinstance(o, str)]

    def items(self) -> list[tuple[Any, AnyChance]]:
        return [*self._numbered(Distribution.items), *self._named()]

    def rows(
        self,
        lowest: Number | None = None,
        highest: Number | None = None,
        tail: Number | None = None,
    ) -> list[OutcomeRow]:
        numbered = self._numbered(lambda numbers: numbers.rows(lowest, highest, tail))
        named = [(label(name), name, share) for name, share in self._named()]
        return [OutcomeRow(*row) for row in (*numbered, *named)]

    def __str__(self) -> str:
        return display.show({row.label: row.chance for row in self.rows()[-12:]})

    def _content(self) -> object:
        return self._endless

    def __reduce__(self) -> tuple[Any, ...]:
        return _EndlessNames, (self._endless, self._floats)


class Joint:
    """A result with several named parts. Each part is a distribution: `result.harm.mean`."""

    def __init__(self, source: Weighed, names: Iterable[str], floats: bool = False) -> None:
        self._whole, self._names, self._floats = source, tuple(names), floats
        self._parts: dict[str, Distribution] = {}

    @property
    def _source(self) -> Weighed:
        return self._whole

    def _only(self, names: Iterable[str]) -> Weighed:
        """The outcomes, with these parts at least."""
        return self._source

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Distribution:
        if name not in self._parts:
            self._require(name)
            self._parts[name] = answer(sources.part_of(self._only([name]), name), self._floats)
        return self._parts[name]

    def __getattr__(self, name: str) -> Distribution:
        if name.startswith("_") or name not in self._names:
            raise AttributeError(name)
        return self[name]

    def __dir__(self) -> list[str]:
        return [*self._names, "exactly", "at_least", "at_most", "given"]

    def _require(self, name: str) -> None:
        if name not in self._names:
            raise DicepressError(f"This has no part '{name}'.", fix=suggest(str(name), self._names))

    def _condition(self, parts: Mapping[str, Any], wanted: Callable[[str, Any], Any]) -> Condition:
        if not parts:
            raise DicepressError("Say which part is meant.", fix=f"Write {self._names[0]}=1.")
        for name in parts:
            self._require(name)
        return Condition(tuple((name, wanted(name, value)) for name, value in parts.items()))

    def _among(self, name: str, value: Any) -> sources.Wanted:
        return self[name]._wanted(value if isinstance(value, list | tuple | range) else [value])

    def _asked(self, parts: Mapping[str, Any], wanted: Callable[[str, Any], Any]) -> AnyChance:
        condition = self._condition(parts, wanted)
        return _chance(self._only(parts), condition, self._floats)

    def exactly(self, /, **parts: Any) -> AnyChance:
        """The chance that each of these parts is this outcome, or in this range or list."""
        return self._asked(parts, self._among)

    def at_least(self, /, **parts: Number) -> AnyChance:
        return self._asked(parts, lambda _, n: (Event(arguments.a_number(n), math.inf),))

    def at_most(self, /, **parts: Number) -> AnyChance:
        return self._asked(parts, lambda _, n: (Event(-math.inf, arguments.a_number(n)),))

    def given(self, /, **parts: Any) -> "Joint":
        kept = sources.given(self._source, self._condition(parts, self._among))
        return Joint(kept, self._names, self._floats)

    def __str__(self) -> str:
        return "; ".join(f"{name}: {self[name]}" for name in self._names)

    def __fingerprint__(self) -> object:
        return self._source, self._floats
