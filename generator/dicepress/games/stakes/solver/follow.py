"""How play runs under the solved strategy: a Markov chain, followed forward from the first turn.

A *moment* is one number for a row of the table, the mover's seat, whether its personal dice are
added yet, and the stakes (0 at an opening). Endings are moments too. A step leads from one moment
to the next with some chance, and counts towards the tallies, such as rolls made or points spent.
"""

from itertools import accumulate
from math import prod
from typing import NamedTuple

import numpy as np

from dicepress.core import progress
from dicepress.core.workers import in_threads
from dicepress.games.stakes import limits, rules
from dicepress.games.stakes.outcomes import Outcomes
from dicepress.games.stakes.rules import Hand
from dicepress.games.stakes.solver import kernels, offers, reachable
from dicepress.games.stakes.solver.best_play import Prices, Solution, floor, spans
from dicepress.games.stakes.solver.kernels import Floats, Ints
from dicepress.games.stakes.solver.offers import Keeping, Part
from dicepress.games.stakes.solver.rule_arrays import distinct, unpair
from dicepress.solver.advice import TIE

# Endings take the place of rows, and belong to the seat that lost or gave in.
_LOST, _GAVE_IN = -1, -2
_STAKES = 1 << 16
_WHOLE_FLOATS = 2**53
_ROWS_AT_ONCE = 16
# Tallies, by column. Those for resources and setbacks are followed by the second seat's.
_ROLLS, _RAISES, _MINIONS, _EXCHANGES, _RESOURCES, _SETBACKS, _TALLIES = 0, 1, 2, 3, 4, 6, 8


class Steps(NamedTuple):
    sources: Ints
    targets: Ints
    chances: Floats
    amounts: Ints


class Choices(NamedTuple):
    """Raises that are made: by which moment, which of the priced ways, to what total, how often."""

    moments: Ints
    ways: Ints
    totals: Ints
    rolls: Floats


_NO_CHOICES = Choices(np.empty(0, int), np.empty(0, int), np.empty(0, int), np.empty(0))


def _moment(rows: Ints | int, seats: Ints, stakes: Ints | int, *, added: bool = False) -> Ints:
    return ((np.int64(2) * rows + seats) * 2 + added) * _STAKES + stakes


def _read(moments: Ints) -> tuple[Ints, Ints, Ints]:
    rest, stakes = np.divmod(moments, _STAKES)
    return rest >> 2, rest >> 1 & 1, stakes


def _steps(sources: Ints, targets: Ints, chances: Floats | None = None) -> Steps:
    chances = np.ones(len(sources)) if chances is None else chances
    return Steps(sources, targets, chances, np.zeros((len(sources), _TALLIES), np.uint16))


def follow(solved: Solution, first: Hand, second: Hand, ante: int, stakes: int) -> Outcomes:
    """All about play from `first`'s turn: an opening at `ante`, unless there are `stakes`."""
    root = solved.arrays.pair(first, second)
    solved.solve(root)
    beyond = rules.reach(first) + 2  # All higher stakes play alike.
    start = waiting = _moment(solved.rows(root), np.zeros(1, np.int64), min(stakes, beyond))
    chain: list[Steps] = []
    while len(waiting):
        progress.report("Following the play of Raising stakes")
        stage = solved.arrays.stages(solved.pairs[_read(waiting)[0]])
        found = _turns(solved, waiting[stage == stage.max()], min(ante, beyond))
        chain += found
        limits.POSITIONS.check(
            3 * sum(len(s.sources) for s in chain), "This question", limits.SMALLER
        )
        waiting = np.concatenate([waiting[stage < stage.max()], *(s.targets for s in found[1:])])
        waiting = distinct(waiting[waiting >= 0])
        ante, beyond = solved.rules.ante, _STAKES
    course = _summary(Steps(*map(np.concatenate, zip(*chain, strict=True))), start)
    return course._replace(final_stakes={stakes: 1.0}) if stakes > start[0] % _STAKES else course


def _turns(solved: Solution, moments: Ints, ante: int) -> list[Steps]:
    """The steps of one stage. The first of them lead only to moments within it."""
    rows, seats, stakes = _read(moments)
    places = solved.places(rows, _targets(solved, stakes, ante))
    fallen = solved.arrays.each(unpair(solved.pairs[rows])[0], rules.has_fallen)
    gives_in = (stakes > 0) & (solved.give_in[rows] > solved.values[places] + TIE)
    ends = fallen | gives_in
    ending = _steps(moments[ends], _moment(np.where(fallen, _LOST, _GAVE_IN), seats, stakes)[ends])
    ending.amounts[np.arange(ends.sum()), _SETBACKS + seats[ends]] = gives_in[ends]
    ready = _moment(solved.choices[places], seats, stakes, added=True)[~ends]
    adding = _steps(moments[~ends], ready)
    adding.amounts[:, _ROLLS] = 1
    found = [adding, ending]
    if len(ready):
        ready = distinct(ready)
        pairs = solved.pairs[distinct(_read(ready)[0])]
        pairs = np.concatenate([group.pairs for group in reachable.groups(solved.arrays, pairs)])
        for batch in reachable.batches(solved.arrays, pairs):
            inside = np.isin(_read(ready)[0], solved.rows(pairs[batch]))
            found += _rolls(solved, pairs[batch], ready[inside], ante)
    return found


def _targets(solved: Solution, stakes: Ints, ante: int) -> Ints:
    return np.where(stakes > 0, stakes + rules.to_beat(solved.rules, 0), ante)


def _rolls(solved: Solution, pairs: Ints, moments: Ints, ante: int) -> list[Steps]:
    """The raises and the losses that follow some moments, given in order, of rolling."""
    rows, seats, stakes = _read(moments)
    targets = _targets(solved, stakes, ante)
    groups = reachable.groups(solved.arrays, pairs)
    pairs = np.concatenate([group.pairs for group in groups])
    prices, details = solved.prices(pairs)
    firsts, lasts = np.searchsorted(rows, solved.rows(pairs) + np.array([[0], [1]])).tolist()
    ends = accumulate(len(group.pairs) for group in groups)
    tasks = [
        (part, range(first, min(first + _ROWS_AT_ONCE, end)))
        for group, end in zip(groups, ends, strict=True)
        for part in group.parts
        for first in range(end - len(group.pairs), end, _ROWS_AT_ONCE)
    ]

    def choose(task: tuple[Part, range]) -> list[Choices]:
        part, lanes = task
        return [
            _choices(solved, part, prices.part(i, i + 1), targets, slice(firsts[i], lasts[i]))
            for i in lanes
        ]

    found = [_NO_CHOICES, *(one for some in in_threads(choose, tasks) for one in some)]
    at, ways, totals, rolls = map(np.concatenate, zip(*found, strict=True))
    movers, others = unpair(solved.pairs[rows])
    outcomes = solved.arrays.each(movers, lambda hand: float(prod(hand.pool)))
    following = _moment(prices.raises[ways, 1], 1 - seats[at], totals)
    raising = _steps(moments[at], following, rolls / outcomes[at])
    raising.amounts[:, _RAISES] = 1
    raising.amounts[:, _MINIONS] = solved.arrays.each(others, lambda h: h.minions is not None)[at]
    raising.amounts[np.arange(len(at)), _SETBACKS + seats[at]] = details[ways, 1]
    raising.amounts[np.arange(len(at)), _RESOURCES + seats[at]] = details[ways, 2]
    failing = 1 - np.bincount(at, rolls, len(moments)) / outcomes
    fails = failing > np.where(outcomes < _WHOLE_FLOATS, 0, 1e-14)
    return [raising, _losses(solved, moments[fails], failing[fails])]


def _choices(solved: Solution, part: Part, prices: Prices, targets: Ints, own: slice) -> Choices:
    """What one pair keeps, over a part of its rolls, at the moments that are its own."""
    pool, keeping = part.pool, part.keeping
    handfuls, reach = len(spans(pool)), sum(pool)
    chosen = np.full((handfuls, reach + 1, 1), -1, np.int32)
    gains = solved.gains(pool, keeping, prices, chosen)[:, :, 0]
    counts = spans(pool)[:, 0].copy()
    counts[0] = len(pool) + 1  # Declining comes last among equals.
    widest = max(pool) if keeping in (Keeping.FIRST, Keeping.FEWEST) else reach + 1
    taken = np.zeros((reach + 1, handfuls, widest))
    depth = (handfuls + 1) * (widest + 1)
    best, path = np.full(depth, floor(keeping)), np.zeros((depth, 2), np.uint16)
    kernels.count_choices(offers.tree(part), gains, counts, TIE, best, path, taken)
    targets = np.minimum(targets[own], reach)
    taken = taken[targets]
    places = np.flatnonzero(taken > 0)
    at, handful, excess = np.unravel_index(places, taken.shape)
    totals = np.minimum(targets[at] + excess + 1, reach)
    ways = chosen[handful, totals, 0]
    made = ways >= 0
    return Choices(at[made] + own.start, ways[made], totals[made], taken.ravel()[places[made]])


def _losses(solved: Solution, moments: Ints, chances: Floats) -> Steps:
    rows, seats, stakes = _read(moments)
    steps = _steps(moments, _moment(_LOST, seats, stakes), chances)
    alive, openings = solved.arrays.losses(solved.pairs[rows])
    steps.targets[alive] = _moment(solved.rows(openings), seats[alive], 0)
    steps.amounts[alive, _EXCHANGES] = 1
    return steps


def _summary(chain: Steps, start: Ints) -> Outcomes:
    moments = distinct(np.r_[start, chain.targets])
    sources, targets, first = (np.searchsorted(moments, m) for m in (*chain[:2], start))
    ending, seats, stakes = _read(moments[moments < 0])

    def tally(amounts: Ints) -> Floats:
        """The chance of each ending with each count."""
        most = np.zeros(len(moments), np.int64)
        kernels.most_counted(sources, targets, amounts, most)
        mass = np.zeros((len(moments), most.max() + 1))
        mass[first, 0] = 1
        kernels.tally(sources, targets, amounts, most, chain.chances, mass)
        return mass[: len(ending)].copy()

    def spread(column: int, offset: int = 0) -> dict[int, float]:
        amounts = chain.amounts[:, column].copy()
        return _shares(tally(amounts).sum(axis=0) if amounts.any() else np.ones(1), offset)

    ends = tally(np.zeros(len(sources), np.uint16))[:, 0]
    outcomes = _shares(np.bincount(2 * (ending == _GAVE_IN) + seats, ends))
    lose, win, gives_in, opponent_gives_in = (outcomes.get(n, 0.0) for n in range(4))
    return Outcomes(
        *(win, lose, gives_in, opponent_gives_in),
        length=spread(_ROLLS),
        raises=spread(_RAISES),
        final_stakes=_shares(np.bincount(stakes, ends)),
        resources_spent=(spread(_RESOURCES), spread(_RESOURCES + 1)),
        setbacks_taken=(spread(_SETBACKS), spread(_SETBACKS + 1)),
        minions_removed=spread(_MINIONS),
        exchanges=spread(_EXCHANGES, 1),
    )


def _shares(chances: Ints, offset: int = 0) -> dict[int, float]:
    """Divided by their sum, which is 1 but for rounding, so that a certainty is exactly 1."""
    shares = (chances / chances.sum()).tolist()
    return {n + offset: share for n, share in enumerate(shares) if share}
