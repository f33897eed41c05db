"""What an answer says besides its value: what it assumes, and what deserves a warning.

Make remarks outside cached functions, or a stored answer would come back without them.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


class Note(str):
    """A remark on a book that may well be right. It goes with the warnings, but fails no build."""

    __slots__ = ()


@dataclass
class Remarks:
    assumptions: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    whereabouts: Callable[[], str] = str
    reads: set[str] = field(default_factory=set)
    """The rules that a mechanic read, kept with its stored answer."""
    arguments: set[str] = field(default_factory=set)
    """What it was given by name. An argument stands in for the rule of the same name."""
    results: dict[object, str] = field(default_factory=dict)
    """For each result met, a note on asking for it, or "" once any roll has given it."""

    @property
    def said(self) -> tuple[str, ...]:
        """All to tell the designer, once the last question has been asked."""
        return tuple(dict.fromkeys([*self.warnings, *filter(None, self.results.values())]))

    def note(self, opening: str) -> str:
        """The sentence under a table: each topic on which all of its answers agree."""
        agreed = [said[0] for said in self.assumptions.values() if len(said) == 1 and said[0]]
        return f"{opening} {', '.join(agreed)}." if agreed else ""

    def hear(self, topic: str, phrase: str) -> None:
        if phrase not in (said := self.assumptions.setdefault(topic, [])):
            said.append(phrase)

    @classmethod
    def together(cls, parts: Iterable["Remarks"]) -> "Remarks":
        whole = cls()
        for part in parts:
            whole.warnings += part.warnings
            whole.reads |= part.reads
            whole.arguments |= part.arguments
            for result, doubt in part.results.items():
                whole.results[result] = doubt and whole.results.get(result, doubt)
            for topic, said in part.assumptions.items():
                for phrase in said:
                    whole.hear(topic, phrase)
        return whole


_listeners: ContextVar[tuple[Remarks, ...]] = ContextVar("listeners", default=())


def assume(**phrases: str) -> None:
    """Say what an answer rests on, by topic: `assume(ante="ante 4", play="best play")`.

    A table prints the phrase of each topic on which all of its cells agree.
    """
    for remarks in _listeners.get():
        for topic, phrase in phrases.items():
            remarks.hear(topic, phrase)


def is_heard() -> bool:
    """Whether anything listens, for a remark that is costly to work out."""
    return bool(_listeners.get())


def given(arguments: Iterable[str]) -> None:
    if listeners := _listeners.get():
        listeners[-1].arguments.update(arguments)


def warn(message: str) -> None:
    """Tell the designer, without stopping. The asker adds the file and line."""
    for remarks in _listeners.get():
        remarks.warnings.append(": ".join(filter(None, [remarks.whereabouts(), message])))


def note(message: str, place: str = "") -> None:
    """As `warn`, for what does not fail --strict. `place` stands in for the asker's."""
    for remarks in _listeners.get():
        parts = [place or remarks.whereabouts(), message]
        remarks.warnings.append(Note(": ".join(filter(None, parts))))


def note_rolled(results: Iterable[object]) -> None:
    rolled = dict.fromkeys(results, "")
    for remarks in _listeners.get():
        remarks.results |= rolled


def note_unless_rolled(result: object, message: str) -> None:
    """A note that any roll of this result withdraws: one pool may give what another cannot."""
    for remarks in _listeners.get():
        text = ": ".join(filter(None, [remarks.whereabouts(), message]))
        remarks.results.setdefault(result, Note(text))


@contextmanager
def listening(whereabouts: Callable[[], str] = str) -> Iterator[Remarks]:
    remarks = Remarks(whereabouts=whereabouts)
    token = _listeners.set((*_listeners.get(), remarks))
    try:
        yield remarks
    finally:
        _listeners.reset(token)


@contextmanager
def unheard() -> Iterator[None]:
    """For a question of our own, whose assumptions belong under no table."""
    token = _listeners.set(())
    try:
        yield
    finally:
        _listeners.reset(token)
