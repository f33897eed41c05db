"""A roll that is made again and again until something is settled.

State: a position, which is any plain tuple. Recurrence: `step(position, depth)` weighs what one
roll leads to: an outcome, a `Further` roll, another position, or one with something added (`Then`).
Every position that can be reached is listed, and `flow` or `counts` solves the graph. It ends as
the positions run out. Where they never do, as with a count that is carried along, they are listed
to a depth, and what lies beyond is in doubt.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

from dicepress.core.errors import DicepressError
from dicepress.dice.counting.answers import FIRST_DEPTH
from dicepress.dice.counting.work import spend
from dicepress.dice.limits import POSITIONS
from dicepress.dice.mixing.counts import NOTHING, Carry, Count, Onward, ended, joined_rows
from dicepress.dice.mixing.flow import Flow, Row, groups_of
from dicepress.dice.mixing.sources import (
    Cases,
    Further,
    Weighed,
    deepening,
    mapped,
    mixed_cases,
    rolled_out,
    settled,
)
from dicepress.dice.mixing.vague import ANYTHING, vagues_in

Position: TypeAlias = tuple[Any, ...]
Step: TypeAlias = Callable[[Position, int], Cases]

_LONGEST_LISTED = 1_000
_EDGE_STEPS = 1_500
_FEWER = "Use smaller numbers, and count with 1 + the next roll, not with an argument."


class Then(NamedTuple):
    """`added + times *` the result from a position. `added` may be a `Further` with an end."""

    position: Position
    added: Any
    times: Any = 1


class NeverEnds(DicepressError):
    position: Position

    @classmethod
    def at(cls, position: Position) -> "NeverEnds":
        error = cls(
            "Once it gets here, no roll ever ends it.",
            fix="Give it a case that does not roll again, and check that the dice can reach it.",
        )
        error.position = position
        return error


def solve(start: Position, step: Step) -> Further:
    """What a position comes to in the end."""
    first = _Graph(start, step, FIRST_DEPTH)
    first.list_positions(_LONGEST_LISTED, POSITIONS.value // 2)
    if not first.is_whole and not first.has_an_end:
        raise NeverEnds.at(start)
    if not first.is_whole and first.grows_slower:
        first.list_positions(_LONGEST_LISTED, POSITIONS.value)
    if first.is_whole and not first.is_vague:
        return first.solved()
    # Listing anew to each depth leaves out the many positions that are as good as never reached.
    shared = None if first.is_vague else _Graph(start, step, FIRST_DEPTH)
    floats = []

    def at(depth: int) -> Weighed:
        graph = first if first.is_whole and depth == FIRST_DEPTH else shared
        graph = graph or _Graph(start, step, depth)
        graph.list_positions(_LONGEST_LISTED if first.is_whole else depth, POSITIONS.value)
        POSITIONS.check(len(graph.positions), "Rolling until this is settled", _FEWER)
        floats.append((solved := graph.solved()).floats)
        return solved.source

    return Further(deepening(at), any(floats))


class _Graph:
    def __init__(self, start: Position, step: Step, depth: int) -> None:
        self._step, self._depth = step, depth
        self.positions = [start]
        self._targets: dict[Any, int] = {start: 0}
        self._rows: list[Row] = []
        self._exits: list[Any] = []
        self._layers: list[int] = []
        self._has_rolled_amounts = False

    @property
    def is_whole(self) -> bool:
        return len(self._rows) == len(self.positions)

    @property
    def is_vague(self) -> bool:
        return any(map(vagues_in, self._exits))

    @property
    def has_an_end(self) -> bool:
        """Or may yet have one: the listing was stopped for its size and not its length."""
        ends = any(type(each) is not Onward for each in self._exits)
        return ends or len(self._layers) < _LONGEST_LISTED

    @property
    def grows_slower(self) -> bool:
        return self._layers[-1] < max(self._layers)

    def list_positions(self, layers: int, most: int) -> None:
        rows, positions, targets = self._rows, self.positions, self._targets
        while not self.is_whole and len(self._layers) < layers and len(positions) <= most:
            self._layers.append(len(positions) - len(rows))
            for position in positions[len(rows) :]:
                results = self._step(position, self._depth)
                spend(3000 + len(results) * _EDGE_STEPS)
                row = {
                    known if (known := targets.get(result)) else self._target(result): weight
                    for result, weight in results.items()
                }
                is_plain = len(row) == len(results) and not self._has_rolled_amounts
                rows.append(row if is_plain else self._spread(results))
                if len(positions) > most:
                    break

    def _target(self, result: Any) -> int:
        if (target := self._targets.get(result)) is not None:
            return target
        if type(result) is tuple:
            target = len(self.positions)
            self.positions.append(result)
        elif type(result) is Then and type(result.added) is Further:
            self._has_rolled_amounts = True
            return 0
        elif type(result) is Then:
            target, carry = self._target(result.position), Carry(result.added, result.times)
            if carry != NOTHING:
                self._exits.append(Onward(target, carry))
                target = -len(self._exits)
        else:
            self._exits.append(result)
            target = -len(self._exits)
        self._targets[result] = target
        return target

    def _spread(self, results: Cases) -> Row:
        """The row, with an edge for each amount that a rolled one can be."""

        def shares() -> Iterator[tuple[Cases, int]]:
            for result, weight in results.items():
                if type(result) is Then and type(result.added) is Further:
                    amounts = result.added.source
                    assert isinstance(amounts, dict)
                    yield {result._replace(added=n): w for n, w in amounts.items()}, weight
                else:
                    yield {result: 1}, weight

        return mapped(mixed_cases(list(shares())), self._target)

    def solved(self) -> Further:
        exits, unlisted = list(self._exits), len(self.positions) - len(self._rows)
        exits += [ANYTHING] if unlisted else []
        rows = [*self._rows, *[{-len(exits): 1}] * unlisted]
        floats = any(type(each) is Further and each.floats for each in exits)
        adds = any(type(each) is Onward for each in exits)
        if len(rows) == 1 and not adds and 0 not in rows[0]:
            return Further(rolled_out((exits[~end], w) for end, w in rows[0].items()), floats)
        plain = joined_rows(rows, exits) if adds else rows
        groups = groups_of(plain)
        for group in groups:
            members = set(group)
            if all(members.issuperset(plain[position]) for position in group):
                raise NeverEnds.at(self.positions[min(group)])
        flow = Flow(plain, groups)
        source = settled(Count(rows, exits, groups)) if adds else ended(flow, exits)
        return Further(source, floats or flow.floats)
