"""Dice that are kept apart: making a pool, picking from it by rank, and listing its rolls."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from dicepress.anydice.values import precision
from dicepress.anydice.values.dice import (
    EMPTY,
    NO_FACES,
    Dice,
    Value,
    as_dice,
    die_of,
    mixed,
    one_die,
    plain_die,
    summed,
    tidied,
)
from dicepress.anydice.values.state import STATE, remembered
from dicepress.dice.counting import arithmetic
from dicepress.dice.counting.keeping import kept
from dicepress.dice.counting.tally import Tally, tallied
from dicepress.dice.counting.work import foresee, make_room, pair_steps, spend

Cases: TypeAlias = list[tuple[Any, int]]
"""Values with their weights, in the order in which AnyDice visits them."""

# The engine's keeps take room for every total in their span, possible or not.
_SPARSE = 50


def faces(value: Value) -> Dice:
    """What `d` makes of the value on its right."""
    if isinstance(value, Dice):
        return value
    return remembered(plain_die, value) if isinstance(value, int) else remembered(die_of, value)


def negated(pool: Dice) -> Dice:
    if pool.is_empty:
        return pool
    die = pool.die
    outcomes = [-each for each in reversed(die.outcomes)]
    return Dice(tidied(Tally(outcomes, die.weights[::-1], die.total)), pool.count)


def rolled(count: Value, right: Value) -> Dice:
    """The binary `d`."""
    count, pool = summed(count), faces(right)
    if isinstance(count, Dice):
        return Dice(NO_FACES) if count.is_empty or pool.is_empty else _rolled_count(count, pool)
    assert isinstance(count, int)
    if pool.is_empty or count == 1:
        return EMPTY if pool.is_empty else pool
    if count == 0:
        return as_dice(0)
    many = Dice(pool.total, abs(count), pool.sides if pool.count == 1 else None)
    return many if count > 0 else negated(many)


def _rolled_count(count: Dice, pool: Dice) -> Dice:
    counts, die = count.total, pool.total
    most = max(-counts.outcomes[0], counts.outcomes[-1])
    make_room(most * (len(die) - 1) + 1, 0)
    totals, total, so_far = {}, as_dice(0).die, 0
    for wanted in sorted(set(map(abs, counts.outcomes))):
        more = precision.repeat(die, wanted - so_far)
        total, so_far = tidied(arithmetic.add(*precision.pair(total, more))), wanted
        totals[wanted] = Dice(total)
    results: Counter[Dice] = Counter()
    for wanted, weight in counts:
        results[totals[wanted] if wanted >= 0 else negated(totals[-wanted])] += weight
    return mixed(results)


def at_positions(positions: Iterable[int], pool: Dice) -> Dice:
    if not pool.count:
        return EMPTY
    highest_first = STATE.get().highest_first
    picks = Counter(
        each - 1 if highest_first else pool.count - each
        for each in positions
        if 1 <= each <= pool.count
    )
    if not picks or pool.is_empty:
        return EMPTY if picks else as_dice(0)
    ranks = range(min(picks), max(picks) + 1)
    if len(picks) == len(ranks) and set(picks.values()) == {1}:
        return at_ranks([pool], ranks)
    return one_die(_picked(_affordable(pool, len(ranks)), pool.count, picks))


def at_ranks(pools: list[Dice], ranks: range) -> Dice:
    """The total of some dice, where the highest has rank 0."""
    size = sum(pool.count for pool in pools)
    make_room(size, 0)
    ranks = range(min(max(ranks.start, 0), size), max(min(ranks.stop, size), 0))
    hand = [(_affordable(pool, len(ranks)), pool.count) for pool in pools]
    spend(30_000)
    if len(hand) == 1 and 1 < len(ranks) < size and _is_sparse(hand[0][0]):
        return one_die(_picked(*hand[0], dict.fromkeys(ranks, 1)))
    return one_die(kept(hand, ranks))


def _affordable(pool: Dice, keep: int) -> Tally:
    return precision.shortened(pool.die, pool.count * pool.die.bits, keep * len(pool.die))


def _is_sparse(die: Tally) -> bool:
    return bool(die.outcomes[-1] - die.outcomes[0] > _SPARSE * len(die))


def _picked(die: Tally, count: int, picks: Mapping[int, int]) -> Tally:
    """The total when each rank counts so many times, which the engine's keeps cannot give.

    A state is how many dice have a face, with the totals so far. Each face, from the highest down,
    goes to any number of the others. A state ends once it is past the last rank that counts.
    """
    last, bits = max(picks) + 1, count * die.bits
    make_room(1, bits)
    foresee(last * last * 500)
    times = [0]
    for rank in range(last):
        times.append(times[-1] + picks.get(rank, 0))
    states: dict[int, Counter[int]] = {0: Counter({0: 1})}
    done: Counter[int] = Counter()
    below = die.total
    for face, weight in reversed(list(die)):
        below -= weight
        following: dict[int, Counter[int]] = {}
        for placed, totals in states.items():
            left = count - placed
            rest = (weight + below) ** left
            for showing in range(last - placed + 1):
                spend((len(totals) + 5) * pair_steps(bits, bits))
                if placed + showing < last:
                    ways = math.comb(left, showing) * weight**showing
                    rest -= ways * below ** (left - showing)
                    into = following.setdefault(placed + showing, Counter())
                else:
                    ways, into = rest, done
                added = face * (times[placed + showing] - times[placed])
                for total, so_far in totals.items():
                    into[total + added] = into.get(total + added, 0) + so_far * ways
                make_room(len(into), bits)
        states = following
    return tallied(done)


def totals_of(pool: Dice) -> Cases:
    spend(len(total := pool.total) * 600)
    return list(total)


def rolls_of(pool: Dice) -> Cases:
    """Every sorted roll. `tails[n]` holds those of n dice among the faces so far, last first."""
    count, die = pool.count, _affordable(pool, 1)
    if count == 1 or pool.is_empty:
        spend(len(die) * 1000)
        return [((face,), weight) for face, weight in die]
    make_room(count * (len(die) - 1) + 1, 0)
    make_room(1, 64 * count)
    foresee(min(count, len(die)) ** 3 * 1000)  # There are more rolls than this.
    number, bits = math.comb(len(die) + count - 1, count), count * die.bits
    make_room(number, 64 * count + bits)
    spend(number * (800 + 40 * count + pair_steps(bits, bits)))
    if len(die) == 1:
        return [((die.outcomes[0],) * count, 1)]
    (face, weight), *others = list(die) if STATE.get().highest_first else reversed(list(die))
    tails = [[((face,) * n, weight**n)] for n in range(count + 1)]
    for face, weight in others:
        for n in range(count, count - 1 if face == others[-1][0] else 0, -1):
            for showing in range(1, n + 1):
                head, ways = (face,) * showing, math.comb(n, showing) * weight**showing
                tails[n] += [(head + tail, ways * more) for tail, more in tails[n - showing]]
    return tails[count][::-1]
