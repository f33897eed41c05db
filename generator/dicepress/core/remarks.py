"""What an answer says besides its value: what it assumes, and what deserves a warning.

Make remarks outside cached functions, or a stored answer would come back without them.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass
class Remarks:
    assumptions: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    whereabouts: Callable[[], str] = str


_listeners: ContextVar[tuple[Remarks, ...]] = ContextVar("listeners", default=())


def assume(**phrases: str) -> None:
    """Say what an answer rests on, by topic: `assume(ante="ante 4", play="best play")`.

    A table prints the phrase of each topic on which all of its cells agree.
    """
    for remarks in _listeners.get():
        for topic, phrase in phrases.items():
            said = remarks.assumptions.setdefault(topic, [])
            if phrase not in said:
                said.append(phrase)


def warn(message: str) -> None:
    """Tell the designer, without stopping. The asker adds the file and line."""
    for remarks in _listeners.get():
        remarks.warnings.append(": ".join(filter(None, [remarks.whereabouts(), message])))


@contextmanager
def listening(whereabouts: Callable[[], str] = str) -> Iterator[Remarks]:
    remarks = Remarks(whereabouts=whereabouts)
    token = _listeners.set((*_listeners.get(), remarks))
    try:
        yield remarks
    finally:
        _listeners.reset(token)
