"""Which of several files of one name is meant."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Protocol

from dicepress.prose.page import Files


class SearchedFiles(Files, Protocol):
    def nearest(self, name: str, near: str) -> tuple[str, ...]:
        """The files that `name` may mean in the file `near`. More than one is a tie."""
        ...


def closest(paths: Sequence[str], near: str) -> tuple[str, ...]:
    """Those that share most folders with `near`, or one named after it, then lie least deep."""
    here = near.split("/")[:-1]
    own = [*here, near.rpartition("/")[2].rpartition(".")[0]]

    def distance(path: str) -> tuple[int, int]:
        folders = path.split("/")[:-1]
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(own, folders, strict=False))
        return -len(list(shared)), len(folders)

    least = min(map(distance, paths), default=None)
    return tuple(sorted(path for path in paths if distance(path) == least))


def tie(name: str, paths: Sequence[str]) -> str:
    return f"'{name}' could be {' or '.join(paths[:3])}."
