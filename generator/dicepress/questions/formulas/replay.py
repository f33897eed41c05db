"""Worked examples: a formula is given its faces, and tells what the rules make of them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from jinja2 import nodes, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from dicepress.core.errors import DicepressError, suggest
from dicepress.core.remarks import warn
from dicepress.dice import Distribution
from dicepress.dice.counting.work import one_allowance
from dicepress.dice.mixing.counts import NOTHING, Carry
from dicepress.dice.mixing.parts import Parts
from dicepress.dice.mixing.recursion import Position, Then
from dicepress.dice.mixing.sources import Further, NoSuchRoll
from dicepress.dice.reading.dice_hands import handful
from dicepress.dice.reading.handful import Handful
from dicepress.dice.reading.played import Played, Script
from dicepress.dice.reading.roll import Roll
from dicepress.prose.marks import die
from dicepress.questions.formulas.calling import Formulas
from dicepress.questions.formulas.expressions import bind
from dicepress.questions.formulas.scope import arguments_of
from dicepress.questions.formulas.syntax import expression
from dicepress.values.display import show, unshown

THEN = "then"
"""The name of a further roll that a formula gives."""


class _Drawn:
    _played: Played

    @property
    def dice(self) -> list[Any]:
        return self._played.dice

    @property
    def drawn(self) -> Markup:
        """The dice as pictures, or else what came up in words."""
        if not self.dice:
            return Markup.escape(str(self))
        return Markup(" ").join(
            die(sides, str(show(face)), state) for sides, face, state in self.dice
        )


class _ShownRoll(_Drawn, Roll):
    @property
    def total(self) -> Any:
        return super().total if self._played.total is None else self._played.total

    def __str__(self) -> str:
        faces = [each.face for each in self.dice] or self
        return show([getattr(face, "name", face) for face in faces])


class _ShownParts(_Drawn, dict[str, Any]):
    def __str__(self) -> str:
        return show([each.face for each in self.dice] or dict(self))


def _shown(played: Played) -> Any:
    shown = _ShownRoll(played.roll) if played.parts is None else _ShownParts(played.parts)
    shown._played = played
    vars(shown).update(getattr(played.roll, "__dict__", {}))
    return shown


class Step:
    """One time through a formula: its arguments, and its rolls. A roll not made is none."""

    def __init__(self, **values: Any) -> None:
        vars(self).update(values)

    def __str__(self) -> str:
        return show({name: value for name, value in vars(self).items() if value is not None})


class Replay(Step):
    """The first step, with all the `steps` and the `result`, which is none until it is settled."""

    result: Any

    def __str__(self) -> str:
        return show(self.result)


class _Faces:
    """What an example gives for one roll: faces in order, or a list of them for each time."""

    def __init__(self, name: str, given: Any) -> None:
        given = list(given) if isinstance(given, list | tuple | range) else [given]
        is_grouped = bool(given) and all(isinstance(each, list | tuple) for each in given)
        self._name, self._is_grouped = name, is_grouped
        self._scripts = [Script(name, map(unshown, g)) for g in (given if is_grouped else [given])]

    def __bool__(self) -> bool:
        return any(script.faces for script in self._scripts)

    def play(self, dice: Handful) -> Played:
        played = Played(dice, self._scripts[0] if self._scripts else Script(self._name, ()))
        if self._is_grouped and self._scripts:
            self._scripts.pop(0).finish()
        return played

    def finish(self) -> None:
        Script(self._name, (face for each in self._scripts for face in each.faces)).finish()


class _NoMoreFaces(BaseException):
    """The example stops here, part of the way through."""


class Replays:
    def __init__(self, formulas: Formulas, ask: Any) -> None:
        self._formulas, self._ask = formulas, ask

    def _start(self, context: Context, question: str) -> Position:
        readings = self._formulas.readings
        tree = expression(context.environment, question)
        name = getattr(tree.node if isinstance(tree, nodes.Call) else tree, "name", "")
        if name not in readings or not readings[name].rolls:
            raise DicepressError(
                "replay() takes one formula that has rolls, in quotes.",
                fix=f"Write replay('attack(5, 15)', hit=17). {suggest(name, readings)}".strip(),
            )

        def capture(*given: Any, **named: Any) -> Position:
            found.append((name, *bind(name, readings[name].text.takes, given, named)))
            return ()

        found: list[Position] = []
        if isinstance(tree, nodes.Call):
            self._ask(question, {**context.get_all(), name: capture})
        else:
            capture()
        return found[-1]

    @pass_context
    def replay(self, context: Context, question: str, /, **given: Any) -> Replay:
        position = self._start(context, question)
        readings = self._formulas.readings
        reading = readings[position[0]]
        rolls = [roll for name in (*reading.circle, position[0]) for roll in readings[name].rolls]
        for name in given:
            if name not in (*rolls, THEN):
                raise DicepressError(
                    f"{position[0]} has no roll '{name}'.", fix=suggest(name, (*rolls, THEN))
                )
        faces = {name: _Faces(name, given.get(name, [])) for name in (*rolls, THEN)}
        steps: list[Step] = []
        result = None
        with one_allowance():
            try:
                for step, result in self._steps(position, faces):  # noqa: B007
                    steps.append(step)
            except NoSuchRoll:
                warn(f"The example's faces no longer meet what {position[0]} is given.")
                steps.append(Step())
            except _NoMoreFaces:
                pass
        for each in faces.values():
            each.finish()
        made = [each for each in steps if any(vars(each).get(roll) is not None for roll in faces)]
        return Replay(**{**vars(steps[0]), "steps": made, "result": result})

    def _steps(self, position: Position, faces: dict[str, _Faces]) -> Iterator[tuple[Step, Any]]:
        carry, is_first = NOTHING, True

        def play(made: dict[str, Played], roll: str, dice: Handful) -> Played:
            if not (is_first or made or any(faces.values())):
                raise _NoMoreFaces
            if roll not in made:
                made[roll] = faces[roll].play(dice)
            return made[roll]

        while True:
            reading, made = self._formulas.readings[position[0]], dict[str, Played]()
            solve = self._formulas.solve(self._formulas.names, self._formulas.readings)
            solve.scope.played = partial(play, made)
            result: Any
            [result] = solve.cases(position, 0)
            is_first = is_first and not made
            further = result.added if type(result) is Then else result
            if type(further) is Further:
                rolled = next(
                    (roll for roll, each in solve.scope.furthers.values() if each is further), None
                ) or Distribution._from(further.source)
                if faces[THEN] or type(result) is Then or carry != NOTHING:
                    last = made[THEN] = faces[THEN].play(handful(rolled))
                    rolled = last.total if last.parts is None else Parts.of(last.parts.items())
                result = result._replace(added=rolled) if type(result) is Then else rolled
            values = dict(zip(reading.text.takes, arguments_of(position), strict=True))
            values |= {r: _shown(made[r]) if r in made else None for r in (THEN, *reading.rolls)}
            if type(result) not in (tuple, Then):
                result = carry.of(result) if carry != NOTHING else result
                yield Step(**values), dict(result) if type(result) is Parts else result
                return
            yield Step(**values), None
            if isinstance(result, Then):
                result, carry = result.position, carry.then(Carry(result.added, result.times))
            position = result
