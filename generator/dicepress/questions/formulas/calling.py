"""A book's formulas as the names that questions call, and `read_roll`."""

import re
from collections import ChainMap
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context

from dicepress.book.book import Book
from dicepress.book.formulas import FILE, FormulaText, Line
from dicepress.book.rules import Rules
from dicepress.core.errors import DicepressError, TooLargeError
from dicepress.dice.counting.work import one_allowance, spend
from dicepress.dice.mixing.recursion import Position
from dicepress.dice.reading.decks import deck
from dicepress.dice.reading.handful import Handful
from dicepress.dice.reading.symbols import symbols
from dicepress.dice.reading.two_pools import cancel, pair_off
from dicepress.dice.until import fight, progress_clock
from dicepress.questions.environment import Computed, QuestionEnvironment, current
from dicepress.questions.formulas.expressions import bind
from dicepress.questions.formulas.memory import Memory
from dicepress.questions.formulas.operations import Operations
from dicepress.questions.formulas.scope import Scope, arguments_of, identity
from dicepress.questions.formulas.solving import Solve, called
from dicepress.questions.formulas.syntax import Reading, bare_question, parse
from dicepress.questions.origins import JOINED, Origins

READY_MADE = {
    each.__name__: each for each in (deck, symbols, cancel, pair_off, fight, progress_clock)
}
# Calls inside calls use Python's own stack, so past this many the innermost is worked out first.
_MOST_NESTED = 12
_DEEPEST = 10_000
_CALL_STEPS = 80_000


class _Deeper(BaseException):
    """Carries a call out to where there is room for it. No handler of mistakes may catch it."""


class _Formula:
    """A formula with arguments, as a question sees it."""

    def __init__(self, reading: Reading, answer: Callable[[Reading, list[Any]], Any]) -> None:
        self._reading, self._answer = reading, answer
        self.__name__ = reading.text.name

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        arguments = bind(self.__name__, self._reading.text.takes, given, named)
        return self._answer(self._reading, arguments)


class Formulas:
    def __init__(
        self,
        book: Book,
        environment: QuestionEnvironment,
        origins: Origins,
        rules_now: Callable[[], Rules],
        with_rules: Callable[[Rules], AbstractContextManager[None]],
    ) -> None:
        self._environment, self._origins = environment, origins
        self._rules_now, self._with_rules = rules_now, with_rules
        self._operations = Operations(environment)
        self._memory = Memory(book, origins, rules_now)
        self._nameless: dict[Any, Reading] = {}
        self._open: dict[Any, None] = {}
        self._nested = 0
        self.readings = {name: parse(environment, text) for name, text in book.formulas.items()}
        _find_circles(self.readings)
        self.by_name = {
            name: _Formula(each, self.answer)
            if each.text.takes
            else Computed(partial(self.answer, each, []))
            for name, each in self.readings.items()
        }
        self.names: Mapping[str, Any] = {}
        """What a formula sees: the book, but nothing of the chapter that asks."""

    def solve(
        self,
        names: Mapping[str, Any],
        readings: Mapping[str, Reading],
        pools: Mapping[str, Handful] | None = None,
    ) -> Solve:
        scope = Scope(self._environment, names, self._answer_at, pools)
        return Solve(
            readings, self._operations, scope, partial(self._with_rules, self._rules_now())
        )

    @pass_context
    def read_roll(self, context: Context, question: str, /, **pools: Any) -> Any:
        given = pools.get("given")
        # A roll may be called `given` too, but no dice mention another roll.
        if isinstance(given, str) and set(re.findall(r"\w+", given)) & set(pools):
            given = pools.pop("given")
            self._origins.recall(given, JOINED)
        else:
            given = None
        if not pools:
            raise DicepressError(
                "read_roll() needs dice to roll.", fix="Write read_roll('roll | max', roll='3d6')."
            )
        self._origins.recall(question, JOINED)
        key = bare_question(question), given and bare_question(given), tuple(pools)
        if key not in self._nameless:
            rolls, condition = dict.fromkeys(pools, Line("")), Line(key[1]) if key[1] else None
            text = FormulaText("", (), rolls, Line(key[0]), condition)
            self._nameless[key] = parse(self._environment, text)
        reading = self._nameless[key]
        with one_allowance():
            hands = {name: self._operations.handful_of(each) for name, each in pools.items()}
            names = ChainMap(context.get_all(), self._environment.globals)
            return self.solve(names, {"": reading}, hands).answer(reading, [])

    def _answer_at(self, position: Position) -> Any:
        return self.answer(self.readings[position[0]], arguments_of(position))

    def answer(self, reading: Reading, arguments: list[Any]) -> Any:
        arguments = [current(each) for each in arguments]
        key = (reading.text.name, *map(identity, arguments))
        if entry := self._memory.find(key):
            return self._memory.repeat(entry)
        call = reading, arguments, key, self._rules_now()
        if (key, id(call[3])) in self._open:
            raise DicepressError(
                f"{called(reading, arguments)} needs its own answer in order to work that out.",
                fix="A formula that comes back to the same arguments must roll dice, and give the "
                "call as its result, alone or added to: 1 + again(…).",
            )
        if self._nested >= _MOST_NESTED:
            raise _Deeper(call)
        with one_allowance():
            return self._worked_out(*call) if self._nested else self._outermost(call)

    def _outermost(self, call: Any) -> Any:
        waiting = [call]
        try:
            while True:
                try:
                    with self._with_rules(waiting[-1][3]):
                        value = self._worked_out(*waiting[-1])
                except _Deeper as deeper:
                    self._open[waiting[-1][2], id(waiting[-1][3])] = None
                    waiting.append(deeper.args[0])
                    if len(waiting) * _MOST_NESTED > _DEEPEST:
                        raise _too_deep(*call[:2]) from None
                    continue
                waiting.pop()
                if not waiting:
                    return value
        finally:
            self._open.clear()

    def _worked_out(self, reading: Reading, arguments: list[Any], key: Any, rules: Rules) -> Any:
        spend(_CALL_STEPS)
        self._open[key, id(rules)] = None
        self._nested += 1
        try:
            work = partial(self.solve(self.names, self.readings).answer, reading, arguments)
            stores = bool(reading.rolls) and self._nested <= 2
            return self._memory.repeat(self._memory.work_out(key, arguments, work, stores))
        finally:
            self._nested -= 1
            del self._open[key, id(rules)]


def _too_deep(reading: Reading, arguments: list[Any]) -> TooLargeError:
    return TooLargeError(
        f"This calls itself more than {_DEEPEST:,} deep without coming to an end.",
        fix="Give it a case that does not call it again, and check that the arguments reach it.",
        file=FILE,
        line=reading.text.gives.number,
        place=called(reading, arguments),
    )


def _find_circles(readings: Mapping[str, Reading]) -> None:
    calls = {name: each.names.intersection(readings) for name, each in readings.items()}
    reach: dict[str, set[str]] = {}
    for name in readings:
        found, waiting = reach.setdefault(name, set()), [name]
        while waiting:
            waiting += (new := calls[waiting.pop()] - found)
            found |= new
    for name, reading in readings.items():
        circle = frozenset(other for other in reach[name] if name in reach[other])
        if any(readings[other].rolls for other in circle):
            reading.circle = circle
