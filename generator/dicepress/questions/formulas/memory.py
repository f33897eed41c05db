"""Answers that are remembered for a run, and stored between runs, by the rules that they read."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from dicepress.book.book import Book
from dicepress.book.rules import Rules
from dicepress.core import cache
from dicepress.core.fingerprint import code_fingerprint, fingerprint
from dicepress.core.reads import read
from dicepress.core.remarks import (
    Note,
    Remarks,
    assume,
    listening,
    note,
    note_rolled,
    note_unless_rolled,
    unheard,
    warn,
)
from dicepress.core.run import this_run
from dicepress.dice import Distribution
from dicepress.dice.counting.work import spent
from dicepress.dice.results import Joint, is_plain_data
from dicepress.questions.origins import Origins

# Below this many steps, counting again is as quick as a file.
_WORTH_STORING = 2e7
_MOST_VARIANTS = 50


@dataclass(frozen=True)
class _Entry:
    value: Any
    reads: frozenset[str]
    remarks: Remarks
    rules: Rules
    values: str
    """The fingerprint of what those rules were, or '' if the answer holds for `rules` alone."""


class Memory:
    def __init__(self, book: Book, origins: Origins, rules_now: Callable[[], Rules]) -> None:
        self._book, self._origins, self._rules_now = book, origins, rules_now
        self._entries: dict[Any, list[tuple[_Entry, Any]]] = {}

    def find(self, key: Any) -> _Entry | None:
        rules, values = self._rules_now(), {}
        for entry, _ in self._entries.get(key, ()):
            if entry.rules is rules:
                return entry
            if entry.values and entry.reads not in values:
                values[entry.reads] = self._values(entry.reads)
            if entry.values and entry.values == values[entry.reads]:
                return entry
        return None

    def repeat(self, entry: _Entry) -> Any:
        """The answer, with all that working it out read and said."""
        for rule in entry.reads:
            (self._origins.touch if rule in entry.rules.games else read)(rule)
        for topic, phrases in entry.remarks.assumptions.items():
            for phrase in phrases:
                assume(**{topic: phrase})
        for warning in dict.fromkeys(entry.remarks.warnings):
            (note if isinstance(warning, Note) else warn)(warning)
        for result, doubt in entry.remarks.results.items():
            if doubt:
                note_unless_rolled(result, doubt)
            else:
                note_rolled([result])
        return entry.value

    def work_out(self, key: Any, arguments: Any, work: Callable[[], Any], store: bool) -> _Entry:
        """`arguments` are kept, as the key may know them only by their ids."""
        stored = self._stored_key(key) if store and this_run().cache_folder else ""
        if not (entry := stored and self._load(stored)):
            reads, before = self._origins.open(), spent()
            with unheard(), listening() as remarks:
                value = work()
            self._origins.close(None, reads)
            rules, read = self._rules_now(), frozenset(reads.rules)
            # An endless roll may read more when it is counted deeper, and a table when it is used.
            is_roll = isinstance(value, Distribution | Joint)
            is_final = is_plain_data(value._source) if is_roll else isinstance(value, int | str)
            entry = _Entry(value, read, remarks, rules, self._values(read) if is_final else "")
            if stored and entry.values and spent() - before > _WORTH_STORING:
                self._store(stored, entry)
        entries = self._entries.setdefault(key, [])
        entries[:] = [(entry, arguments), *entries[:_MOST_VARIANTS]]
        return entry

    def _values(self, reads: frozenset[str]) -> str:
        if not reads:
            return "none"
        try:
            values = self._rules_now().values_of(reads)
            return fingerprint({rule: _plain(value) for rule, value in values.items()})
        except TypeError:
            return ""

    def _stored_key(self, key: Any) -> str:
        """By its text, the formulas it may call, its arguments and the rest of the book."""
        formulas, texts, waiting = self._book.formulas, {}, [key[0]]
        while waiting:
            if (name := waiting.pop()) in formulas and name not in texts:
                texts[name] = formulas[name]
                waiting += re.findall(r"\w+", " ".join(line.text for line in texts[name].lines))
            elif name == "under" or name in self._book.rules.games:
                return ""  # What these read is not all in the log. A game stores its own answers.
        try:
            return fingerprint(
                (code_fingerprint(__name__), self._book.surroundings, texts, _by_value(key))
            )
        except TypeError:
            return ""

    def _load(self, key: str) -> _Entry | None:
        if (reads := cache.load(key)) is cache.MISSING or not (values := self._values(reads)):
            return None
        if (found := cache.load(fingerprint((key, reads, values)))) is cache.MISSING:
            return None
        return _Entry(found[0], reads, found[1], self._rules_now(), values)

    def _store(self, key: str, entry: _Entry) -> None:
        if entry.reads.isdisjoint(entry.rules.games):
            cache.store(key, entry.reads)
            cache.store(fingerprint((key, entry.reads, entry.values)), (entry.value, entry.remarks))


def _plain(value: Any) -> Any:
    """Without reading it, as looking into a table of rules would."""
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in getattr(value, "_values", value).items()}
    return tuple(map(_plain, value)) if type(value) is tuple else value


def _by_value(key: Any) -> Any:
    """An argument that is known only by its id has no place in a stored key."""
    if isinstance(key, tuple):
        return [_by_value(each) for each in key]
    if isinstance(key, type) and key not in (list, tuple, dict):
        raise TypeError
    return key.__name__ if isinstance(key, type) else key
