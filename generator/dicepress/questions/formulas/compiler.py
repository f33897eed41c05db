"""From a reading to a plan, which makes each roll only where it is needed and sees each distinct
case of it once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from jinja2 import nodes

from dicepress.book.formulas import FILE
from dicepress.core.errors import located
from dicepress.dice.reading.looks import SINGLE_FACES
from dicepress.dice.reading.plan import LEFT_OUT, Choice, Frame, Give, Plan, Throw
from dicepress.questions.errors import explained
from dicepress.questions.formulas.expressions import FIRST_ARGUMENT, Bound, Expressions
from dicepress.questions.formulas.slips import names_tested
from dicepress.questions.formulas.syntax import Reading, names_in
from dicepress.questions.formulas.uses import Use, comparisons, is_only_added, uses_of

_CASE_STEPS = 400
_NODE_STEPS = 25


@dataclass(frozen=True)
class Compiled:
    plan: Plan
    value: Callable[[Frame], Any] | None
    """For a formula that rolls nothing: its answer as it is."""
    throws: list[tuple[str, Throw]]


class Care(Enum):
    QUICK = auto()
    CAREFUL = auto()
    """Works out nothing ahead of its turn. It runs where the quick plan fails, to find that the
    failure was in a branch not taken, or else its line and faces."""
    WHOLE_ROLLS = auto()
    """Not even a total: some cards may be names, which only another branch reads."""


class Compiler:
    def __init__(
        self,
        reading: Reading,
        takes_of: Mapping[str, tuple[str, ...]],
        operations: Mapping[str, Any],
        care: Care,
    ) -> None:
        self._reading, self._care = reading, care
        self._careful = care is not Care.QUICK
        self._text = Expressions(reading, takes_of)
        self._operations = {
            **operations,
            "__builtins__": {"type": type, "int": int, "slice": slice},
        }
        self._throws: list[tuple[str, Throw]] = []

    def compiled(self) -> Compiled:
        reading = self._reading
        if not (reading.rolls or reading.circle or reading.given):
            value = self._function(self._text.value(reading.gives, {}), reading.text.gives.number)
            return Compiled(Give(value), value, [])
        if not reading.given:
            return Compiled(self._plan(reading.gives, {}, ()), None, self._throws)
        given, line = reading.given, reading.text.given.number if reading.text.given else 0

        def choice(bound: Bound, made: tuple[str, ...]) -> Plan:
            test = self._function(self._text.test(given, bound), line)
            return Choice(test, self._plan(reading.gives, bound, made), Give(lambda _: LEFT_OUT))

        return Compiled(self._rolling([given], [reading.gives], {}, (), choice), None, self._throws)

    def _function(self, text: str, line: int) -> Callable[[Frame], Any]:
        self._operations.update(self._text.constants)
        function: Callable[[Frame], Any] = eval(f"lambda v: {text}", self._operations)
        if not self._careful:
            return function
        file = FILE if self._reading.text.name else ""

        def with_its_line(frame: Frame) -> Any:
            try:
                return function(frame)
            except Exception:
                own = dict.fromkeys([*self._reading.text.takes, *self._reading.rolls])
                with located(file=file, line=line), explained({**frame[0].names, **own}):
                    raise

        return with_its_line

    def _needed(self, trees: list[Any], made: tuple[str, ...]) -> list[str]:
        """The rolls not yet made that these trees read, or that those rolls do."""
        names, rolls = names_in(trees), self._reading.rolls
        for place, roll in reversed(list(enumerate(rolls))):
            if roll in names and roll not in made:
                names |= names_in(rolls[roll]).intersection(list(rolls)[:place])
        return [roll for roll in rolls if roll in names and roll not in made]

    def _plan(self, node: Any, bound: Bound, made: tuple[str, ...]) -> Plan:
        line = self._reading.text.gives.number
        is_choice = isinstance(node, nodes.CondExpr) and node.expr2
        if is_choice and self._needed([node.test], made) != self._needed([node], made):

            def choice(bound: Bound, made: tuple[str, ...]) -> Plan:
                test = self._function(self._text.test(node.test, bound), line)
                return Choice(test, *(self._plan(n, bound, made) for n in (node.expr1, node.expr2)))

            return self._rolling([node.test], [node.expr1, node.expr2], bound, made, choice)

        def give(bound: Bound, _: object) -> Plan:
            return Give(self._function(self._text.result(node, bound), line))

        return self._rolling([node], [], bound, made, give)

    def _rolling(
        self,
        now: list[Any],
        later: list[Any],
        bound: Bound,
        made: tuple[str, ...],
        then: Callable[[Bound, tuple[str, ...]], Plan],
    ) -> Plan:
        """Make the rolls that `now` needs, looking at all that `later` will need of them too."""
        if not (needed := self._needed(now, made)):
            return then(bound, made)
        rolls, text = self._reading.rolls, self._text
        waiting = self._needed([*now, *later], made)

        def is_known(use: Use) -> bool:
            if self._careful:
                is_fixed = all(isinstance(each, nodes.Const) for each in use.arguments)
                is_figure = not use.place and use.name != "taken"
                return is_fixed and is_figure and self._care is Care.CAREFUL
            return not self._needed(use.arguments, made)

        def readers(roll: str) -> list[Any]:
            after = waiting[waiting.index(roll) + 1 :]
            return [*now, *later, *(piece for each in after for piece in rolls[each])]

        def is_ready(roll: str) -> bool:
            uses = uses_of(roll, readers(roll), lambda _: True)
            earlier = names_in(rolls[roll]).intersection(needed[: needed.index(roll)])
            return not earlier and all(map(is_known, uses))

        roll = next(filter(is_ready, needed), needed[0])
        trees, slot = readers(roll), self._slot(roll)
        uses = list(uses_of(roll, trees, is_known))
        keys = {use.key: use for use in uses}
        looks = "".join(f"{self._look(use, bound)}, " for use in keys.values())
        looks = f"({looks})"
        if all(use.name != "taken" for use in uses):  # That one may grow finer during a solve.
            looks = text.kept(looks, [each for use in uses for each in use.arguments])
        seen = {id(u.node): f"(v[{slot}][{list(keys).index(u.key)}]{u.compared})" for u in uses}
        narrowed, inside = self._narrowed(roll, trees, uses, {**bound, **seen})
        line = self._reading.text.rolls[roll].number
        pieces = "".join(f"{text.value(piece, bound)}, " for piece in rolls[roll])
        dice = f"handful(v[0], {text.constant(roll)}, [{pieces}])"
        if tested := names_tested(roll, trees):
            name = self._reading.text.name
            formula = text.constant(f"The formula '{name}'" if name else "read_roll")
            dice = f"with_names_checked({dice}, {text.constant(tested)}, {formula})"
        size = sum(1 for tree in now for _ in tree.find_all(nodes.Expr))
        is_added = len(uses) == 1 and not later and is_only_added(now[0], uses[0])
        throw = Throw(
            slot,
            self._function(text.kept(dice, rolls[roll]), line),
            self._function(looks, self._reading.text.gives.number),
            self._rolling(now, later, inside, (*made, roll), then),
            _CASE_STEPS + size * _NODE_STEPS,
            narrowed,
            is_added and not text.goes_on(now[0]),
        )
        self._throws.append((roll, throw))
        return throw

    def _slot(self, roll: str) -> int:
        place = list(self._reading.rolls).index(roll)
        return FIRST_ARGUMENT + len(self._reading.text.takes) + place

    def _look(self, use: Use, bound: Bound) -> str:
        text = self._text
        if use.name == "taken":
            return "look_taken(v[0])"
        if use.place:
            return f"look_at('{use.name}', {text.value(use.place, bound)}, {use.sign}, '{use.of}')"
        tests = "".join(f"('{test}', {text.value(each, bound)}), " for test, each in use.tests)
        return f"look({text.constant(use.name)}, [{tests}], '{use.of}')"

    def _narrowed(
        self, roll: str, trees: list[Any], uses: list[Use], bound: Bound
    ) -> tuple[Callable[[Frame], Any] | None, Bound]:
        """Where a figure is only compared, all of its values that compare alike are one case."""

        def is_alone(node: nodes.Node) -> bool:
            return names_in([node]).intersection(self._reading.rolls) == {roll}

        compared = list(comparisons(trees, uses, is_alone))
        plain = [use for use in uses if not any(use in inner for _, inner in compared)]
        are_simple = all(use.name not in ("sets", *SINGLE_FACES) for use in plain)
        if self._careful or not are_simple or {u.key for u in plain} == {u.key for u in uses}:
            return None, bound
        kept = [*(node for node, _ in compared), *(use.node for use in plain)]
        values = "".join(f"{self._text.value(node, bound)}, " for node in kept)
        seen = {id(node): f"v[{self._slot(roll)}][{place}]" for place, node in enumerate(kept)}
        return self._function(f"({values})", 0), {**bound, **seen}
