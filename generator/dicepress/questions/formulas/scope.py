"""What one solve sees and keeps, and how its arguments are told apart."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from jinja2.runtime import Context, new_context

from dicepress.book.rules import RuleTable
from dicepress.core.fingerprint import fingerprint
from dicepress.core.reads import unread
from dicepress.dice.counting.work import spend
from dicepress.dice.mixing.recursion import Position
from dicepress.dice.mixing.sources import Further
from dicepress.dice.mixing.vague import Within
from dicepress.dice.reading.decks import Deck
from dicepress.dice.reading.handful import Handful
from dicepress.dice.reading.looks import Look
from dicepress.dice.reading.roll import Roll
from dicepress.questions.environment import QuestionEnvironment, current, require_defined

_HOLD_STEPS = 30_000
_ITEM_STEPS = 1_000


class Held:
    """An argument in a position. There is one for each distinct value."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value


def identity(value: Any) -> Any:
    """Equal only for values that no question could tell apart, as it can 1, true and 100%."""
    kind = type(value)
    if kind in (int, str):
        return value
    if kind is Within:
        return kind, value.span
    if kind in (list, tuple):
        spend(len(value) * _ITEM_STEPS)
        return kind, *map(identity, value)
    if kind is dict:
        return kind, *map(identity, value.items())
    if kind is Deck:
        return "deck", value.__fingerprint__()
    if isinstance(value, RuleTable):
        return "rules", value._path
    require_defined(value)
    spend(len(value if isinstance(value, Roll) else getattr(value, "_tally", ())) * _ITEM_STEPS * 5)
    try:
        with unread():
            return "value", fingerprint(
                (value, repr(value) if isinstance(value, Roll | int) else "")
            )
    except TypeError:
        return kind, id(value)


class Scope(dict[int, Any]):
    """One solve: the names that it sees, and by number, the values that it has kept."""

    def __init__(
        self,
        environment: QuestionEnvironment,
        names: Mapping[str, Any],
        answer: Callable[[Position], Any],
        pools: Mapping[str, Handful] | None = None,
    ) -> None:
        super().__init__()
        self.environment, self.names, self.answer, self.pools = environment, names, answer, pools
        self.played: Callable[[str, Handful], Handful] = lambda _, dice: dice
        """For a worked example, which chooses the faces."""
        self.card_looks: tuple[Look, ...] = ()
        """All that has been asked so far of decks that lack an earlier hand."""
        self.held: dict[Any, Held] = {}
        self.by_id: dict[int, tuple[Any, Any]] = {}
        self.furthers: dict[int, tuple[Any, Further]] = {}

    @cached_property
    def context(self) -> Context:
        return self.context_with({})

    def context_with(self, own: Mapping[str, Any]) -> Context:
        return new_context(self.environment, None, {}, {**self.names, **own}, shared=True)

    def hold(self, value: Any) -> Any:
        if type(value) in (int, str):
            return value
        if id(value) not in self.by_id:
            spend(_HOLD_STEPS)
            held = self.held.setdefault(identity(value := current(value)), Held(value))
            if held.value is not value:
                return held
            self.by_id[id(value)] = value, held
        return self.by_id[id(value)][1]


def arguments_of(position: Position) -> list[Any]:
    return [each.value if type(each) is Held else each for each in position[1:]]
