"""Tracing a mistake to its line in a designer's own code."""

import inspect
import reprlib
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from dicepress.core.errors import DicepressError

MECHANIC_PREFIX = "dicepress_mechanic_"

_short = reprlib.Repr()
_short.maxother = _short.maxstring = 160
_short.maxtuple = _short.maxlist = _short.maxfrozenset = 12


def brief(value: object) -> str:
    """A value as a message shows it, however large it is."""
    try:
        return _short.repr(value)
    except ValueError:  # A number too long to print.
        return "(too long to show)"


def at(position: object) -> str:
    return f"position {brief(position)}"


def source_of(function: object) -> tuple[str, int]:
    """The file and line at which a function or method is defined, if they are known."""
    code = getattr(inspect.unwrap(function) if callable(function) else None, "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else ("", 0)


def mistake(function: object, problem: str, fix: str, place: str = "") -> DicepressError:
    """An error about what `function` returned."""
    file, line = source_of(function)
    return DicepressError(problem, fix=fix, file=file, line=line, place=place)


def blame(error: BaseException, file: str, line: int = 0, place: str = "") -> DicepressError:
    """An exception as a mistake, at the last line of the designer's that it passed through."""
    suspect = file
    for frame, number in traceback.walk_tb(error.__traceback__):
        name = frame.f_code.co_filename
        if name == suspect or str(frame.f_globals.get("__name__")).startswith(MECHANIC_PREFIX):
            file, line = name, number
    if not isinstance(error, DicepressError):
        said = str(error)[:300]
        problem = f"{type(error).__name__}: {said}" if said else type(error).__name__
        return DicepressError(problem, file=file, line=line, place=place)
    if file and not error.file:
        error.locate(file=file, line=line, place=place)
    return error


@contextmanager
def locating_errors(file: str, line: int = 0, place: str = "") -> Iterator[None]:
    """Run a designer's code, whose every failure is a mistake to report."""
    try:
        yield
    except (Exception, SystemExit) as error:
        blamed = blame(error, file, line, place)
        if blamed is error:
            raise
        raise blamed from error
