"""Which of several files of one name is meant."""

from collections.abc import Sequence
from typing import Protocol

from dicepress.prose.names import nearness
from dicepress.prose.page import Files


class SearchedFiles(Files, Protocol):
    def nearest(self, name: str, near: str) -> tuple[str, ...]:
        """The files that `name` may mean in the file `near`. More than one is a tie."""
        ...


def closest(paths: Sequence[str], near: str) -> tuple[str, ...]:
    best = max((nearness(near, path) for path in paths), default=None)
    return tuple(sorted(path for path in paths if nearness(near, path) == best))


def tie(name: str, paths: Sequence[str]) -> str:
    return f"'{name}' could be {' or '.join(paths[:3])}."
