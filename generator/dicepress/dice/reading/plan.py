"""Going through the cases of several rolls, each made only where its result is needed.

A plan is a tree of `Throw`, `Choice` and `Give`. Their functions take a frame: a list in which each
throw puts what its looks see. Under a vague case they are tried every way that it could go.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from dicepress.dice.counting.work import spend
from dicepress.dice.mixing.sources import Cases, Further, NoSuchRoll, cases_at
from dicepress.dice.mixing.vague import ANYTHING, Unsure, hull, operand, possibilities
from dicepress.dice.reading.dice_hands import Notation, OneDie
from dicepress.dice.reading.handful import Handful, Sights
from dicepress.dice.reading.looks import Look, merged

Frame: TypeAlias = list[Any]
Plan: TypeAlias = "Throw | Choice | Give"
LEFT_OUT: Any = object()
"""The result of a case that does not meet a condition."""


class Results:
    """Weights, filed under the whole of which they are a share."""

    __slots__ = ("by_whole", "depth", "floats", "is_vague", "steps")

    def __init__(self, depth: int, is_vague: bool = False) -> None:
        self.depth, self.is_vague = depth, is_vague
        self.by_whole: dict[int, Cases] = {}
        self.floats = False
        self.steps = 0

    def add(self, result: Any, weight: int, whole: int) -> None:
        into = self.by_whole.setdefault(whole, {})
        into[result] = into.get(result, 0) + weight

    def any_of(self, results: list[Any] | None) -> Any:
        """One result that stands for all of these."""
        if results is None:
            return ANYTHING
        if len(set(results)) == 1:
            return results[0]
        rolled = (cases_at(r.source, self.depth) if type(r) is Further else (r,) for r in results)
        return hull([outcome for outcomes in rolled for outcome in outcomes])

    def cases(self) -> Cases:
        spend(self.steps)
        if len(self.by_whole) == 1:
            [cases] = self.by_whole.values()
        else:
            common, cases = math.lcm(*self.by_whole), {}
            for whole, weights in self.by_whole.items():
                scale = common // whole
                for result, weight in weights.items():
                    cases[result] = cases.get(result, 0) + weight * scale
        if cases.pop(LEFT_OUT, 0) and not cases:
            raise NoSuchRoll
        return cases


@dataclass(slots=True)
class Give:
    result: Callable[[Frame], Any]

    def run(self, frame: Frame, weight: int, whole: int, out: Results) -> None:
        if out.is_vague:
            out.add(out.any_of(possibilities(self.result, frame)), weight, whole)
        else:
            out.add(self.result(frame), weight, whole)


@dataclass(slots=True)
class Choice:
    test: Callable[[Frame], Any]
    yes: Plan
    no: Plan

    def run(self, frame: Frame, weight: int, whole: int, out: Results) -> None:
        if not out.is_vague:
            (self.yes if self.test(frame) else self.no).run(frame, weight, whole, out)
            return
        answers = possibilities(lambda: bool(self.test(frame)))
        if answers is None:
            out.add(ANYTHING, weight, whole)
        elif len(set(answers)) == 1:
            (self.yes if answers[0] else self.no).run(frame, weight, whole, out)
        else:
            both = Results(out.depth, is_vague=True)
            self.yes.run(frame, 1, 1, both)
            self.no.run(frame, 1, 1, both)
            out.add(out.any_of([r for each in both.by_whole.values() for r in each]), weight, whole)


@dataclass(slots=True)
class Throw:
    slot: int
    dice: Callable[[Frame], Handful]
    looks: Callable[[Frame], tuple[Look, ...]]
    then: Plan
    steps: int
    """The work of one case."""
    narrowed: Callable[[Frame], tuple[Any, ...]] | None = None
    """What is left to tell apart once the roll's own comparisons are made."""
    is_added: bool = False
    """Its total is only added on or multiplied, so an endless roll can stay a distribution."""

    def _sights(self, frame: Frame, out: Results) -> Sights:
        dice = self.dice(frame)
        if dice._floats:
            out.floats = True
        if self.is_added and dice._is_endless and isinstance(dice, Notation | OneDie):
            return Sights([((dice.roll,), 1)], (), 1)
        sights = dice._sights(self.looks(frame), out.depth)
        if not self.narrowed:
            return sights
        found, slot = [], self.slot
        out.steps += len(sights.sure) * 600
        for frame[slot], ways in sights.sure:
            found.append((self.narrowed(frame), ways))
        return Sights(merged(found), sights.vague, sights.total)

    def run(self, frame: Frame, weight: int, whole: int, out: Results) -> None:
        if not out.is_vague:
            sure, vague, total = self._sights(frame, out)
        elif len(found := possibilities(self._sights, frame, out) or []) == 1:
            sure, vague, total = found[0]
        else:
            out.add(ANYTHING, weight, whole)
            return
        slot, then = self.slot, self.then
        whole *= total
        out.steps += 3000 + len(sure) * self.steps
        if out.steps > 10**6:
            spend(out.steps)
            out.steps = 0
        if type(then) is Give and not out.is_vague:
            into, result = out.by_whole.setdefault(whole, {}), then.result
            get = into.get
            for frame[slot], ways in sure:
                key = result(frame)
                into[key] = get(key, 0) + weight * ways
        else:
            for frame[slot], ways in sure:
                then.run(frame, weight * ways, whole, out)
        for values, ways in vague:
            self._run_vague(values, frame, weight * ways, whole, out)
        frame[slot] = None

    def _run_vague(self, values: Any, frame: Frame, weight: int, whole: int, out: Results) -> None:
        try:
            if values is ANYTHING:
                raise Unsure
            frame[self.slot] = tuple(map(operand, values))
            if self.narrowed:
                if len(found := possibilities(self.narrowed, frame) or []) != 1:
                    raise Unsure
                frame[self.slot] = found[0]
        except Unsure:
            out.add(ANYTHING, weight, whole)
            return
        before, out.is_vague = out.is_vague, True
        self.then.run(frame, weight, whole, out)
        out.is_vague = before
