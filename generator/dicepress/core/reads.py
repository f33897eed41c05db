"""Which rules an answer read. Whatever hands out a rule's value says so here."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

_reader: ContextVar[Callable[[str], object]] = ContextVar("reader", default=len)


def read(rule: str) -> None:
    """Say that a rule was read, by its dotted name."""
    _reader.get()(rule)


def unread() -> AbstractContextManager[None]:
    """For our own handling of rules, which no answer depends on."""
    return reading(len)


@contextmanager
def reading(reader: Callable[[str], object]) -> Iterator[None]:
    """Tell `reader`, and no one outside the block, of each rule that is read inside it."""
    token = _reader.set(reader)
    try:
        yield
    finally:
        _reader.reset(token)
