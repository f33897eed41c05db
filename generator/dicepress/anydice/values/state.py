"""What one run of a program keeps besides its variables: settings, work, and what it cut short."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple, TypeVar

from dicepress.dice.counting.work import Meter

_T = TypeVar("_T")
_MOST_REMEMBERED = 200_000


class Cut(NamedTuple):
    """One way in which an answer falls short of the endless or exact one."""

    kind: Literal["explode", "function", "floats"]
    depth: int = 0


class State:
    __slots__ = (
        "cuts",
        "depth",
        "explode_depth",
        "function_depth",
        "highest_first",
        "known_cuts",
        "memory",
        "meter",
    )

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.explode_depth, self.function_depth, self.highest_first = 2, 10, True
        self.depth = 0
        self.known_cuts: dict[Cut, int] = {}
        self.cuts = 0
        """Those made in the value now being worked out, with one bit for each known one."""
        self.memory: dict[Any, tuple[Any, int]] = {}
        """Results with their cuts. It is emptied when a setting or a definition changes."""

    def cut(self, cut: Cut) -> None:
        self.cuts |= self.known_cuts.setdefault(cut, 1 << len(self.known_cuts))

    def keep(self, key: Any, result: Any, earlier_cuts: int) -> None:
        """Remember a result that was worked out from no cuts, and restore the earlier ones."""
        if len(self.memory) > _MOST_REMEMBERED:
            self.memory.clear()
        self.memory[key] = result, self.cuts
        self.cuts |= earlier_cuts


STATE: ContextVar[State] = ContextVar("anydice")


def remembered(function: Callable[..., _T], *arguments: Any) -> _T:
    """For work on dice, which a body is apt to repeat in every case."""
    state, key = STATE.get(), (function, arguments)
    state.meter.spent += 1200
    for each in arguments:
        if type(each) is tuple:
            state.meter.spent += 30 * len(each)
    result: _T
    if found := state.memory.get(key):
        result, cuts = found
        state.cuts |= cuts
        return result
    earlier, state.cuts = state.cuts, 0
    state.keep(key, result := function(*arguments), earlier)
    return result
