"""A designer's questions as chapters see them: cached, and with every failure traced to its line.

A question such as `pig.play(20).advice(position).best` is a chain of steps: attributes and calls.
Each step has a key, made from the key before it. A step that gives plain data stores the data. One
that gives an object, such as a solution, stores an outline of it and hands out a stand-in, which
makes the real object only if a later step is not stored.
"""

import contextlib
import inspect
import operator
import sys
from collections.abc import Callable, Iterator, Mapping, ValuesView
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice
from typing import Any

from dicepress.core import cache
from dicepress.core.errors import DicepressError
from dicepress.core.fingerprint import fingerprint
from dicepress.core.reads import read, reading
from dicepress.core.remarks import Note, Remarks, assume, given, listening, note, unheard, warn
from dicepress.dice.distribution import Distribution
from dicepress.dice.pool import Pool
from dicepress.solver.advice import Advice, RankedMove
from dicepress.solver.error_location import MECHANIC_PREFIX, locating_errors, source_of
from dicepress.solver.limits import BRANCHES
from dicepress.solver.replay import Replay, Step

_UNSTORED = "This answer is not stored in the cache"
_DATA = (type(None), int, float, Fraction, str, range, Distribution, Pool, Advice, RankedMove)


@contextlib.contextmanager
def running(file: str = "") -> Iterator[None]:
    """Run a designer's code. What it prints must not land among a command's results."""
    with contextlib.redirect_stdout(sys.stderr), locating_errors(file):
        yield


@dataclass(frozen=True)
class _Outline:
    """What can be asked of an object, known without making it."""

    kind: str
    names: tuple[str, ...] = ()
    items: tuple[Any, ...] | None = None
    """The indices or keys of a list, tuple or dict."""
    fields: tuple[str, ...] | None = None
    """Those of a dataclass."""


@dataclass(frozen=True)
class _Assumed:
    """What a chain of steps rests on so far."""

    phrases: Mapping[str, str]
    """For each of the mechanic's rules, by its dotted name."""
    before: tuple[Remarks, ...] = ()


class _Step:
    def __init__(
        self, file: str, key: str | None, make: Callable[[], Any], assumed: _Assumed
    ) -> None:
        self.file, self.key, self.make, self.assumed = file, key, make, assumed

    @cached_property
    def made(self) -> tuple[Any, Remarks]:
        # Unheard, so that remarks reach the asker only once, from `answer`.
        with unheard(), running(), listening() as remarks, reading(remarks.reads.add):
            return _tidied(self.make()), remarks

    @cached_property
    def stored(self) -> tuple[Any, Remarks]:
        stored: Any = cache.load(self.key) if self.key else cache.MISSING
        if stored is cache.MISSING:
            value, remarks = self.made
            with running(self.file):
                stored = value if _is_data(value) else _outline(value), remarks
            if self.key:
                try:
                    cache.store(self.key, stored)
                except Exception:  # Not everything can be pickled.
                    note(f"{_UNSTORED}: its class must be made at the top level of {self.file}.")
        return stored[0], stored[1]

    def then(self, what: object, action: Callable[[Any], Any]) -> Any:
        """The answer to one more step, which `what` describes in full."""
        try:
            key = self.key and fingerprint((self.key, what))
        except (TypeError, RecursionError):
            key = None
            if isinstance(what, tuple) and what[0] == "call":
                note(f"{_UNSTORED}: give it only numbers, text, dice, rows, or lists of those.")
        assumed = _Assumed(self.assumed.phrases, (*self.assumed.before, self.stored[1]))
        return _Step(self.file, key, lambda: action(self.made[0]), assumed).answer()

    def answer(self) -> Any:
        value, own = self.stored
        whole = Remarks.together([*self.assumed.before, own])
        for rule in whole.reads:
            read(rule)
        # Only a finished answer knows all that it rests on.
        if not isinstance(value, _Outline):
            for rule, said in self.assumed.phrases.items():
                if rule in whole.reads and rule.partition(".")[2] not in whole.arguments:
                    assume(**{rule: said})
        for topic, phrases in whole.assumptions.items():
            for said in phrases:
                assume(**{topic: said})
        for warning in own.warnings:
            (note if isinstance(warning, Note) else warn)(warning)
        if not isinstance(value, _Outline):
            return _real(value)
        if value.items is None:
            return {"question": Question, "record": Record}.get(value.kind, StandIn)(self)
        items = [self.then(("item", each), operator.itemgetter(each)) for each in value.items]
        if value.kind == "dict":
            return dict(zip(value.items, items, strict=True))
        return items if value.kind == "list" else tuple(items)


class StandIn:
    """Stands in for an object of a designer's, or for a solution."""

    def __init__(self, step: _Step) -> None:
        self._step = step

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._step.stored[0].names:
            raise AttributeError(name)
        return self._step.then(("attribute", name), operator.attrgetter(name))

    def __dir__(self) -> list[str]:
        return list(self._step.stored[0].names)

    def __str__(self) -> str:
        return str(self._step.then("text", _text))

    def __eq__(self, other: object) -> bool:
        return bool(self._step.then(("equals", other), lambda value: value == _real(other)))

    def __hash__(self) -> int:
        return hash(self._step.file)

    def __bool__(self) -> bool:
        return bool(self._step.then("truth", bool))

    def __fingerprint__(self) -> str:
        if self._step.key is None:
            raise TypeError("An answer that is never stored has no fingerprint")
        return self._step.key


class Question(StandIn):
    """Stands in for a method or function."""

    @property
    def __name__(self) -> str:
        return str(self._step.then("name", lambda function: getattr(function, "__name__", "this")))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._step.then(("call", args, kwargs), partial(_call, args, kwargs))


class Record(StandIn):
    """Stands in for a named tuple that has methods of its own, or anything else to loop over."""

    def __iter__(self) -> Iterator[Any]:
        yield from self._step.then("parts", tuple)

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __getitem__(self, index: int) -> Any:
        return list(iter(self))[index]


def questions(
    file: str, key: str | None, make: Callable[[], Any], rules: dict[str, str]
) -> StandIn:
    """A mechanic's questions, with a phrase for each rule. With no key, nothing is stored."""
    return StandIn(_Step(file, key, make, _Assumed(rules)))


def fields_of(value: Any) -> tuple[str, ...] | None:
    """The names of a dataclass's fields, also where a stand-in takes its place."""
    if isinstance(value, StandIn):
        return value._step.stored[0].fields  # type: ignore[no-any-return]
    return tuple(each.name for each in fields(value)) if is_dataclass(value) else None


def _call(args: tuple[Any, ...], kwargs: dict[str, Any], function: Callable[..., Any]) -> Any:
    with contextlib.suppress(ValueError):  # Not every callable has a signature.
        signature = inspect.signature(function)
        try:
            bound = signature.bind(*args, **kwargs).arguments
            given(name for name, value in (bound | kwargs).items() if value is not None)
        except TypeError as error:
            name = getattr(function, "__name__", "question")
            raise DicepressError(
                f"{name}() cannot be asked that way: {error}.",
                fix=f"Ask {name}({', '.join(signature.parameters)}).",
            ) from None
    file, line = source_of(function)
    designers = str(getattr(function, "__module__", "")).startswith(MECHANIC_PREFIX)
    with locating_errors(file, line) if designers else contextlib.nullcontext():
        return function(*_real(args), **_real(kwargs))


def _real(value: Any) -> Any:
    """A value without stand-ins. Lists are copied, as whoever gets them may change them."""
    if isinstance(value, StandIn):
        return value._step.made[0]
    if type(value) in (list, tuple):
        return type(value)(map(_real, value))
    if type(value) is dict:
        return {key: _real(item) for key, item in value.items()}
    return value


def _tidied(value: Any) -> Any:
    """Collections that can be read only once, or in no set order, as lists and dicts."""
    if type(value).__module__ == "numpy":
        return value.tolist()
    if isinstance(value, set | frozenset):
        try:
            return sorted(value)
        except TypeError:
            return sorted(value, key=repr)
    if isinstance(value, Iterator | AbstractSet | ValuesView):
        listed = list(islice(value, BRANCHES.value + 1))
        BRANCHES.check(len(listed), "This answer", "Give a shorter list.")
        return listed
    return dict(value) if isinstance(value, Mapping) else value


def _is_data(value: Any) -> bool:
    """Whether a value can be handed to a chapter as it is, with no code of the designer's in it."""
    kind = type(value)
    if any(_has_code(each) for each in kind.__mro__):
        return False
    if isinstance(value, list | tuple):
        return all(map(_is_data, value))
    if kind in (Replay, Step):
        return all(map(_is_data, vars(value).values()))
    if kind is dict:
        return all(map(_is_data, value.items()))
    return isinstance(value, (*_DATA, Enum))


def _has_code(kind: type) -> bool:
    return kind.__module__.startswith(MECHANIC_PREFIX) and any(
        isinstance(member, property | cached_property)
        or getattr(member, "__module__", None) == kind.__module__
        for member in vars(kind).values()
        if not isinstance(member, Enum | type)
    )


def _outline(value: Any) -> _Outline:
    kind = type(value)
    if kind in (list, tuple):
        return _Outline(kind.__name__, items=tuple(range(len(value))))
    if kind is dict:
        return _Outline("dict", items=tuple(value))
    if callable(value) and not isinstance(value, type):
        return _Outline("question")
    if not kind.__module__.startswith("dicepress"):
        raise DicepressError(
            f"A chapter cannot use a {kind.__name__} as an answer.",
            fix="Return a number, text, a distribution, a solution, or a list or dict of those.",
        )
    # As in the sandbox, what a library's class adds is out of reach.
    names = {*getattr(value, "__dict__", ())}
    names.update(*(vars(each) for each in kind.__mro__ if each.__module__.startswith("dicepress")))
    public = tuple(sorted(name for name in names if not name.startswith("_")))
    own = tuple(each.name for each in fields(kind)) if is_dataclass(kind) else None
    return _Outline("record" if hasattr(kind, "__iter__") else "object", public, fields=own)


def _text(value: Any) -> str:
    kind: Any = type(value)
    if callable(value):
        name = getattr(value, "__name__", "it")
        raise DicepressError(f"'{name}' is a question, not an answer.", fix=f"Ask it: {name}().")
    if kind.__str__ is object.__str__ and kind.__repr__ is object.__repr__:
        choices = ", ".join(_outline(value).names)
        raise DicepressError(f"A {kind.__name__} cannot be printed.", fix=f"Ask for: {choices}.")
    return str(value)
