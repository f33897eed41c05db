"""How play runs under the solved strategy: a Markov chain, followed forward from the first turn.

A *moment* is one number for a row of the table, the mover's seat, whether its personal dice are
added yet, and the stakes (0 at an opening). Endings are moments too. A step leads from one moment
to the next with some chance, and counts towards the tallies, such as rolls made or points spent.
"""

from math import prod
from typing import Any, NamedTuple

import numpy as np

from dicepress.games.stakes import limits, rules
from dicepress.games.stakes.outcomes import Outcomes, Position
from dicepress.games.stakes.solver import offers, pair_kernels, reachable, value_kernels
from dicepress.games.stakes.solver.array_types import Floats, Ints, Tree
from dicepress.games.stakes.solver.best_play import (
    Prices,
    Solution,
    deepest,
    floor,
    offer_shape,
    spans,
)
from dicepress.games.stakes.solver.offers import Keeping, Rolling
from dicepress.games.stakes.solver.reachable import Group
from dicepress.games.stakes.solver.rule_arrays import HEALTH_STAGE, distinct, unpair
from dicepress.mechanics.own_solvers import TIE, in_threads, report

# Endings take the place of rows, and belong to the seat that lost or gave in.
_LOST, _GAVE_IN = -1, -2
_STAKES = 1 << 16
_WHOLE_FLOATS = 2**53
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


def _moment(rows: Ints | int, seats: Ints, stakes: Ints | int, *, added: bool = False) -> Ints:
    return ((np.int64(2) * rows + seats) * 2 + added) * _STAKES + stakes


def _read(moments: Ints) -> tuple[Ints, Ints, Ints]:
    rest, stakes = np.divmod(moments, _STAKES)
    return rest >> 2, rest >> 1 & 1, stakes


def _steps(sources: Ints, targets: Ints, chances: Floats | None = None) -> Steps:
    chances = np.ones(len(sources)) if chances is None else chances
    return Steps(sources, targets, chances, np.zeros((len(sources), _TALLIES), np.uint16))


def follow(solved: Solution, first: Position, stakes: int) -> Outcomes:
    """All about play from a position, which is an opening unless there are `stakes`."""
    solved.solve([first])
    beyond = rules.reach(first.mover) + 2  # All higher stakes play alike.
    ante = first.target
    start = waiting = _moment(solved.row(first), np.zeros(1, np.int64), min(stakes, beyond))
    health = first.mover.health + first.other.health
    chain: list[Steps] = []
    while len(waiting):
        report("Following the play of Raising stakes")
        stage = solved.arrays.stages(solved.rows.pairs[_read(waiting)[0]])
        if stage.max() < health * HEALTH_STAGE:
            ante = solved.rules.ante
        found = _turns(solved, waiting[stage == stage.max()], min(ante, _STAKES))
        chain += found
        limits.POSITIONS.check(
            3 * sum(len(s.sources) for s in chain), "This question", limits.SMALLER
        )
        waiting = np.concatenate([waiting[stage < stage.max()], *(s.targets for s in found[1:])])
        waiting = distinct(waiting[waiting >= 0])
    course = _summary(*_in_one_order(solved, chain, start))
    return course._replace(final_stakes={stakes: 1.0}) if stakes > start[0] % _STAKES else course


def _turns(solved: Solution, moments: Ints, ante: int) -> list[Steps]:
    """The steps of one stage. The first of them lead only to moments within it."""
    rerolling = moments // _STAKES % 2 == 1
    rerolls, moments = moments[rerolling], moments[~rerolling]
    rows, seats, stakes = _read(moments)
    places = solved.places(rows, _targets(solved, stakes, ante))
    fallen = solved.rows.pairs[rows] == 0
    gives_in = (stakes > 0) & (solved.give_in[rows] > solved.values[places, 0] + TIE)
    ends = fallen | gives_in
    ending = _steps(moments[ends], _moment(np.where(fallen, _LOST, _GAVE_IN), seats, stakes)[ends])
    ending.amounts[np.arange(ends.sum()), _SETBACKS + seats[ends]] = gives_in[ends]
    # The row chosen may since have made way for one with a higher ceiling.
    chosen = solved.rows.find(solved.rows.pairs[solved.choices[places]])
    ready = _moment(chosen, seats, stakes, added=True)[~ends]
    adding = _steps(moments[~ends], ready)
    adding.amounts[:, _ROLLS] = 1
    ready = distinct(np.r_[ready, rerolls])
    rows = _read(ready)[0]
    rolling = distinct(rows)
    found = []
    bounds = solved.arrays.raise_bounds(solved.rows.pairs[rolling], solved.extents[rolling, 2])
    for batch in reachable.batches(bounds):
        found.append(_rolls(solved, rolling[batch], ready[np.isin(rows, rolling[batch])], ante))
    return [adding, _joined([ending, *(steps for some in found for steps in some)])]


def _joined(chain: list[Steps]) -> Steps:
    return Steps(*map(np.concatenate, zip(*chain, strict=True)))


def _targets(solved: Solution, stakes: Ints, ante: int) -> Ints:
    return np.where(stakes > 0, stakes + rules.to_beat(solved.rules, 0), ante)


def _rolls(solved: Solution, rolling_rows: Ints, moments: Ints, ante: int) -> list[Steps]:
    """The raises, rerolls and losses that follow some moments, given in order, of rolling."""
    rows, seats, stakes = _read(moments)
    targets = np.minimum(_targets(solved, stakes, ante), solved.extents[rows, 2])
    prices = solved.prices(rolling_rows)
    firsts: Any = np.searchsorted(rows, np.r_[rolling_rows, rows[-1] + 1])
    ceilings = np.maximum.reduceat(targets, firsts[:-1])
    outcomes, rerolls = np.empty(len(moments)), np.zeros(len(moments), bool)

    def choose(group: tuple[Rolling, Ints]) -> list[Choices]:
        rolling, members = group
        bands = reachable.bands_up_to(rolling, ceilings[members[-1]])
        parts = [part for band in bands for part in offers.parts(band)]
        rolled = Group(rolling, rolling_rows[members], parts)
        listed, found = offers.trees(parts), []
        for i in members.tolist():
            own = slice(firsts[i], firsts[i + 1])
            trees = [listed[part] for part in parts if part.band.low <= ceilings[i]]
            choices, rerolls[own] = _choices(solved, rolled, trees, prices, i, targets[own])
            found.append(choices._replace(moments=choices.moments + own.start))
            outcomes[own] = float(prod(rolling.pool))
        return found

    groups = solved.arrays.by_rolling(solved.rows.pairs[rolling_rows], ceilings)
    found = [one for some in in_threads(choose, groups) for one in some]
    at, ways, totals, rolls = map(np.concatenate, zip(*found, strict=True))
    details, made = prices.raises.details[ways], np.arange(len(at))
    following = _moment(prices.following[ways], 1 - seats[at], totals)
    raising = _steps(moments[at], following, rolls / outcomes[at])
    raising.amounts[:, _RAISES] = 1
    raising.amounts[:, _MINIONS] = solved.arrays.fact("mob", unpair(solved.rows.pairs[rows])[1])[at]
    raising.amounts[made, _SETBACKS + seats[at]] = details[:, pair_kernels.SETBACKS]
    raising.amounts[made, _RESOURCES + seats[at]] = details[:, pair_kernels.POINTS]
    failing = 1 - np.bincount(at, rolls, len(moments)) / outcomes
    fails = failing > np.where(outcomes < _WHOLE_FLOATS, 0, 1e-14)
    again, lost = fails & rerolls, fails & ~rerolls
    rerolled = _moment(np.repeat(prices.rerolled, np.diff(firsts)), seats, stakes, added=True)
    rerolling = _steps(moments[again], rerolled[again], failing[again])
    return [raising, rerolling, _losses(solved, moments[lost], failing[lost])]


def _choices(
    solved: Solution, group: Group, trees: list[Tree], prices: Prices, i: int, targets: Ints
) -> tuple[Choices, Ints]:
    """What the ith priced row keeps against each target, and whether it rerolls its other rolls."""
    rolling = group.rolling
    pool, ceiling = rolling.pool, int(targets.max())
    chosen = np.full(offer_shape(rolling, ceiling), -1, np.int32)
    gains, rerolling = solved.gains(group, prices, slice(i, i + 1), ceiling, chosen)
    # Among equals the fewest dice come first, then those that match, and declining last.
    dice = spans(pool)[:, 0]
    order = np.concatenate([dice, dice + len(pool)])
    order[0] = 2 * len(pool) + 1
    widest = chosen.shape[1] if rolling.keeping > Keeping.FEWEST else max(pool, default=1)
    taken = np.zeros((ceiling + 1, len(chosen), widest))
    best, path = np.empty(deepest(rolling)), np.empty((deepest(rolling), 2), np.int64)
    best[0], path[0] = floor(rolling.keeping), 0
    for tree in trees:
        value_kernels.count_choices(tree, gains, order, TIE, best, path, taken)
    at, handful, excess = places = np.nonzero(taken := taken[targets])
    counted = targets[at] + excess + 1
    ways = chosen[handful, counted]
    reroll = rerolling[np.minimum(targets, len(rerolling) - 1), 0]
    made = (ways >= 0) & (np.maximum(gains[handful, counted, 0], 0) >= reroll[at] - TIE)
    totals = counted - (handful >= len(dice))
    return Choices(at[made], ways[made], totals[made], taken[places][made]), reroll > TIE


def _losses(solved: Solution, moments: Ints, chances: Floats) -> Steps:
    rows, seats, stakes = _read(moments)
    steps = _steps(moments, _moment(_LOST, seats, stakes), chances)
    alive, openings = solved.arrays.losses(solved.rows.pairs[rows])
    steps.targets[alive] = _moment(solved.rows.find(openings), seats[alive], 0)
    steps.amounts[alive, _EXCHANGES] = 1
    return steps


def _in_one_order(solved: Solution, chain: list[Steps], start: Ints) -> tuple[Steps, Ints]:
    """Rows are numbered as questions came to them, which must not change the order of any sum."""
    ranks = solved.arrays.ranks(solved.rows.pairs[1 : solved.rows.count])
    order = np.r_[0, np.searchsorted(distinct(ranks), ranks) + 1]

    def renumbered(moments: Ints) -> Ints:
        rows = np.maximum(_read(moments)[0], 0)
        found: Ints = moments + (order[rows] - rows) * 4 * _STAKES
        return found

    steps = _joined(chain)
    sources, targets = renumbered(steps.sources), renumbered(steps.targets)
    blocks = np.repeat(np.arange(len(chain)), [len(some.sources) for some in chain])
    at = np.lexsort((targets, sources, blocks))
    return Steps(sources[at], targets[at], steps.chances[at], steps.amounts[at]), renumbered(start)


def _summary(chain: Steps, start: Ints) -> Outcomes:
    moments = distinct(np.r_[start, chain.targets])
    sources, targets, first = (np.searchsorted(moments, m) for m in (*chain[:2], start))
    ending, seats, stakes = _read(moments[moments < 0])

    def tally(amounts: Ints) -> Floats:
        """The chance of each ending with each count."""
        most = np.zeros(len(moments), np.int64)
        value_kernels.most_counted(sources, targets, amounts, most)
        mass = np.zeros((len(moments), most.max() + 1))
        mass[first, 0] = 1
        value_kernels.tally(sources, targets, amounts, most, chain.chances, mass)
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
