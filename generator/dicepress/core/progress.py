"""Long work says what it is doing. The command decides whether and how to show it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_watchers: list[Callable[[str], None]] = []


def report(doing: str) -> None:
    for watcher in _watchers:
        watcher(doing)


@contextmanager
def watching(watcher: Callable[[str], None]) -> Iterator[None]:
    _watchers.append(watcher)
    try:
        yield
    finally:
        _watchers.remove(watcher)
