"""Using a private part if it is there, and going on without it otherwise."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pkgutil import resolve_name
from typing import Any

# What a part raises once it has been moved, renamed or given another shape.
CHANGED = (AttributeError, ImportError, LookupError, TypeError, ValueError)


@cache
def go_without(feature: str) -> None:
    logging.getLogger(__name__).warning("With this WeasyPrint, a PDF goes without %s.", feature)


@contextmanager
def optional(feature: str) -> Iterator[None]:
    try:
        yield
    except CHANGED:
        go_without(feature)


@contextmanager
def wrapped(target: str, wrap: Callable[[Any], Any], feature: str) -> Iterator[None]:
    """For a while, put `wrap(it)` in the place of what the dotted name `target` holds."""
    place, _, name = target.rpartition(".")
    with ExitStack() as undo:
        with optional(feature):
            owner = resolve_name(place)
            plain = getattr(owner, name)
            setattr(owner, name, wrap(plain))
            undo.callback(setattr, owner, name, plain)
        yield
