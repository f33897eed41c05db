"""Which rules each name in a chapter came from, so that none goes stale without a word.

Every rule that is read goes on a log. When a name is given a value, the rules logged while that
value was worked out are its origin; using the name logs them again. A name that is used where one
of those rules is changed, as under a rule axis, is reported.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from jinja2.runtime import Macro
from jinja2.utils import Namespace

from dicepress.book.rules import Rules, is_among
from dicepress.mechanics.stored_answers import StandIn

JOINED = "~"
"""Stands for the name of text that was joined with ~."""
_Key = tuple[str, int]
_CHANGEABLE = (list, dict, Namespace)


@dataclass
class Reads:
    """The rules that were read from some place in the log onward."""

    start: int
    rules: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Stale:
    name: str
    rule: str
    sure: bool
    """False where the name may only have come by the rule on its way, as a loop's count does."""


@dataclass(frozen=True)
class _Origin:
    value: Any
    """Held so that no other value can take its id."""
    read: frozenset[str]
    rules: Rules
    was_set: bool


class Origins:
    def __init__(self, rules_now: Callable[[], Rules]) -> None:
        self._rules_now = rules_now
        self._log: list[str] = []
        self._origins: dict[_Key, _Origin] = {}
        self._passed: dict[int, tuple[Any, set[str]]] = {}
        self._differences: dict[tuple[int, int], list[str]] = {}
        self.ever_read: set[str] = set()
        """Rules, and the whole table of each game that was asked anything."""
        self.stale: list[Stale] = []
        self.read_directly: set[str] = set()

    def read(self, rule: str) -> None:
        self._log.append(rule)
        self.ever_read.add(rule)
        self.read_directly.add(rule)

    def touch(self, game: str) -> None:
        self._log.append(game)
        self.ever_read.add(game)

    def open(self, _: object = None) -> Reads:
        return Reads(len(self._log))

    def close(self, value: Any, reads: Reads) -> Any:
        found = set(self._log[reads.start :])
        self._log[reads.start :] = found
        reads.rules |= found
        return value

    def forget(self, reads: Reads, value: Any = None, only: Iterable[str] | None = None) -> Any:
        """The value does not follow these rules, or any, although it read them."""
        kept = set(self._log[reads.start :]).difference(only) if only is not None else ()
        self._log[reads.start :] = kept
        return value

    def passing(self, reads: Reads, value: Any) -> Any:
        """An argument on its way to a macro or a figure."""
        self._passed[id(self.close(value, reads))] = value, reads.rules
        return value

    def joining(self, reads: Reads, text: Any) -> Any:
        """The text may become a question, with a rule's value already in it."""
        self.keep({JOINED: self.close(text, reads)}, reads, was_set=True)
        return text

    def passed(self, value: Any) -> set[str]:
        return self._passed.get(id(value), (None, set()))[1]

    def keep(
        self,
        names: Mapping[str, Any],
        reads: Reads | None,
        was_set: bool = False,
        also: bool = False,
    ) -> None:
        """Note where these names' values came from: `reads`, or else the call that passed them.

        With `also`, that adds to what is known of them.
        """
        for name, value in names.items():
            read = self.passed(value) if reads is None else reads.rules
            # A game's answers have read their rules. Its questions may yet read any.
            if not (
                isinstance(value, StandIn) or (callable(value) and not isinstance(value, Macro))
            ):
                read = {rule for rule in read if rule not in self._rules_now().games}
            key = _key(name, value)
            if read:
                earlier = self._origins.get(key)
                read = read | earlier.read if earlier and (also or not key[0]) else read
                self._origins[key] = _Origin(value, frozenset(read), self._rules_now(), was_set)

    def rename(self, value: Any, old: str, new: str) -> None:
        if origin := self._origins.get(_key(old, value)):
            self._origins[_key(new, value)] = origin

    @contextmanager
    def hiding(self, names: Mapping[str, Any]) -> Iterator[None]:
        """For names that stand in for the chapter's own, as an axis does."""
        keys = [(name, id(value)) for name, value in names.items()]
        hidden = {key: self._origins.pop(key) for key in keys if key in self._origins}
        try:
            yield
        finally:
            for key in keys:
                self._origins.pop(key, None)
            self._origins.update(hidden)

    def recall(self, value: Any, name: str) -> Any:
        if origin := self._origins.get(_key(name, value)):
            self._log += origin.read
            for rule in self._changed_since(origin.rules):
                if is_among(rule, origin.read):
                    is_plain = isinstance(value, int | str) and value != origin.rules.flat[rule]
                    self.stale.append(Stale(name, rule, origin.was_set or not is_plain))
        return self._rules_now().rebound(value)

    def _changed_since(self, then: Rules) -> list[str]:
        now = self._rules_now()
        if now is then:
            return []
        if (key := (id(then), id(now))) not in self._differences:
            changed = [rule for rule, value in then.flat.items() if now.flat.get(rule) != value]
            self._differences[key] = changed
        return self._differences[key]


def _key(name: str, value: Any) -> _Key:
    """A list may be changed under one name and read under another."""
    return "" if isinstance(value, _CHANGEABLE) else name, id(value)
