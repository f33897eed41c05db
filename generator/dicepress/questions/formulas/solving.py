"""One call of a formula, worked out. A mistake gets its line, its arguments and its faces."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from typing import Any

from dicepress.book.formulas import FILE
from dicepress.core.errors import DicepressError, TooLargeError, located
from dicepress.core.run import this_run, using
from dicepress.dice.counting.work import metered
from dicepress.dice.limits import ROLLS
from dicepress.dice.mixing.recursion import NeverEnds, Position, solve
from dicepress.dice.mixing.sources import Cases, Further
from dicepress.dice.mixing.vague import Within
from dicepress.dice.reading.decks import TooAlike
from dicepress.dice.reading.looks import FACES
from dicepress.dice.reading.plan import Frame, Results, Throw
from dicepress.dice.reading.roll import NoNumber
from dicepress.dice.results import answer
from dicepress.questions.errors import explained
from dicepress.questions.formulas.compiler import Care, Compiled, Compiler
from dicepress.questions.formulas.operations import Operations
from dicepress.questions.formulas.scope import Scope, arguments_of
from dicepress.questions.formulas.syntax import Reading
from dicepress.values.display import show

_FEW_ROLLS = 20_000
_MOST_CARD_LOOKS = 12


class _KeepsNothing(dict[int, Any]):
    """For arguments that are vague, where each try may give another value."""

    def __setitem__(self, key: int, value: Any) -> None:
        return


def called(reading: Reading, arguments: list[Any]) -> str:
    """'attack(bonus = 5, armour = 15)'"""
    shown = ("…" if type(each) is Within else show(each)[:40] for each in arguments)
    pairs = ", ".join(f"{name} = {x}" for name, x in zip(reading.text.takes, shown, strict=True))
    return f"{reading.text.name}({pairs})" if pairs else reading.text.name


class Solve:
    def __init__(
        self,
        readings: Mapping[str, Reading],
        operations: Operations,
        scope: Scope,
        same_rules: Callable[[], AbstractContextManager[None]],
    ) -> None:
        """`same_rules` brings back the rules of now, for an endless roll that is counted later."""
        self._readings, self._operations, self.scope = readings, operations, scope
        self._same_rules = same_rules
        self._floats = self._is_over = False

    def compiled(self, reading: Reading, care: Care) -> Compiled:
        if care not in reading.compiled:
            takes = {name: each.text.takes for name, each in self._readings.items()}
            compiler = Compiler(reading, takes, self._operations.by_name, care)
            with self._at(reading, ""), explained({}):
                reading.compiled[care] = compiler.compiled()
        return reading.compiled[care]  # type: ignore[return-value]

    def _at(self, reading: Reading, place: str) -> AbstractContextManager[None]:
        file = FILE if reading.text.name else ""
        return located(file=file, line=reading.text.gives.number, place=place)

    def frame(self, reading: Reading, arguments: list[Any]) -> Frame:
        kept = _KeepsNothing() if Within in map(type, arguments) else {}
        return [self.scope, kept, *arguments, *[None] * len(reading.rolls)]

    def answer(self, reading: Reading, arguments: list[Any]) -> Any:
        try:
            if not (reading.rolls or reading.circle or reading.given):
                value = self.compiled(reading, Care.CAREFUL).value
                assert value
                return value(self.frame(reading, arguments))
            start = self._operations.position(self.scope, (reading.text.name, *arguments))
            solved = self._solved(start)
            return answer(solved.source, solved.floats or self._floats)
        except DicepressError as error:
            if isinstance(error, NeverEnds) and hasattr(error, "position"):
                position = vars(error).pop("position")
                reading, arguments = self._readings[position[0]], arguments_of(position)
            if error.file and (error.file != FILE or error.place):
                raise
            with self._at(reading, called(reading, arguments)):
                raise
        finally:
            self._is_over = True

    def _solved(self, start: Position) -> Further:
        """Cards that nothing tells apart are dealt as one, until something does."""
        while True:
            try:
                return solve(start, self._step)
            except TooAlike as alike:
                known = self.scope.card_looks
                looks = tuple(dict.fromkeys((*known, *alike.looks)))
                if looks == known or FACES in known:  # The deck came from another formula.
                    raise
                self.scope.card_looks = looks if len(looks) <= _MOST_CARD_LOOKS else (FACES,)

    def _step(self, position: Position, depth: int) -> Cases:
        if not self._is_over:
            return self.cases(position, depth)
        with self._same_rules():
            return self.cases(position, depth)

    def cases(self, position: Position, depth: int) -> Cases:
        reading, arguments = self._readings[position[0]], arguments_of(position)
        frame = self.frame(reading, arguments)
        out = Results(depth, is_vague=type(frame[1]) is _KeepsNothing)
        try:
            self.compiled(reading, Care.QUICK).plan.run(frame, 1, 1, out)
        except TooLargeError:
            raise
        except Exception as failure:
            if getattr(failure, "file", "") == FILE:  # Another formula has been through this.
                raise
            out = self._carefully(reading, arguments, depth, failure, Care.CAREFUL)
        self._floats |= out.floats
        return out.cases()

    def _carefully(
        self, reading: Reading, arguments: list[Any], depth: int, first: Exception, care: Care
    ) -> Results:
        compiled, frame = self.compiled(reading, care), self.frame(reading, arguments)
        out = Results(depth, is_vague=type(frame[1]) is _KeepsNothing)
        try:
            compiled.plan.run(frame, 1, 1, out)
        except TooAlike:
            raise
        except Exception as failure:
            if isinstance(failure, NoNumber) and care is Care.CAREFUL:
                return self._carefully(reading, arguments, depth, failure, Care.WHOLE_ROLLS)
            faces = {
                roll: shown
                for roll, throw in reversed(compiled.throws)
                if frame[throw.slot] and (shown := _faces(roll, throw, frame))
            }
            rolled = f"on {' and '.join(faces.values())}" if faces else ""
            place = ", ".join(filter(None, [called(reading, arguments), rolled]))
            with self._at(reading, place), explained(self.scope.names):
                raise (first if isinstance(failure, TooLargeError) else failure) from None
        return out


def _faces(roll: str, throw: Throw, frame: Frame) -> str:
    """A roll at which a mistake arose: any one that looks the same, or else what was seen of it."""
    seen = frame[throw.slot]
    try:
        looks = throw.looks(frame)
    except DicepressError:  # This is a throw of the same roll in another branch.
        return ""
    if len(looks) != len(seen) or Within in map(type, seen):
        return ""
    limits = {**this_run().limits, ROLLS.name: _FEW_ROLLS}
    with suppress(DicepressError), using(limits=limits), metered():
        for values, _ in throw.dice(frame)._sights((*looks, FACES), 3).sure:
            if values[:-1] == seen:
                whole = values[-1]
                return f"{roll} = {whole if isinstance(whole, dict) else list(whole)}"
    pairs = zip(looks, seen, strict=True)
    return ", ".join(f"{roll}.{look.name} = {show(value)}" for look, value in pairs)
