"""Results go to standard output; progress, warnings and errors to standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from dicepress.core import progress

_QUIET_SECONDS = 1.0


def complain(label: str, message: str) -> None:
    coloured = f"\033[1;{31 if label == 'error' else 33}m{label}\033[0m"
    print(f"{coloured if sys.stderr.isatty() else label}: {message}", file=sys.stderr)


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        complain("warning", warning)


@contextmanager
def showing_progress() -> Iterator[None]:
    """A spinner in a terminal. In a log, a line now and then once the work has proved long."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with (
            Console(stderr=True).status("") as status,
            progress.watching(lambda doing: status.update(Text(doing))),
        ):
            yield
        return

    last = time.monotonic()

    def log(doing: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _QUIET_SECONDS:
            last = time.monotonic()
            print(doing, file=sys.stderr, flush=True)

    with progress.watching(log):
        yield
