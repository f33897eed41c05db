"""The compiled loops of Raising stakes. Numba's cache needs them all in this one file.

An *offer* is a handful of dice and its total. Listed from the highest total down, a roll's offers
serve every target at once: those above a target are a prefix of the list. Rolls whose lists begin
alike share the nodes of a tree, which is stored depth first as four arrays: each node's depth,
handful (0 for none), total, and the number of rolls that face the target `total - 1` there.

A position is a row and a target. A row's numbers lie at `start[row] + min(target, reach[row])`.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Tree: TypeAlias = tuple[Ints, Ints, Ints, Floats]

BARRED = -4.0  # The gain of an offer that cannot be paid for: less than any other.
_F = TypeVar("_F", bound=Callable[..., Any])


def _compiled(function: _F) -> _F:
    try:
        return cast("_F", numba.njit(nogil=True, cache=True, error_model="numpy")(function))
    except RuntimeError:  # Nowhere to write the compiled code, which costs only time.
        return cast("_F", numba.njit(nogil=True, error_model="numpy")(function))


@_compiled
def grow_tree(
    bounds: Ints,
    tops: Ints,
    gaps: Ints,
    ways: Floats,
    handfuls: Ints,
    first_handful: int,
    roll: int,
    last_roll: int,
    only_fewest: bool,
    only_first: bool,
    nodes: Ints,
    weights: Floats,
    scratch: Ints,
) -> tuple[int, int]:
    """File rolls in a linked tree until it is full. Returns the next roll and the nodes used.

    A roll is one row from each size's table, the rows between its `bounds`. `tops[row, n]` is the
    total of the best n dice, and bit g of `gaps[row, n]` says that some n total g less than that.
    A node is (first child, sibling, handful, total); node t is the root for a highest total of t.
    """
    groups, count = len(bounds) - 1, len(handfuls)
    used = len(scratch) - 2
    rows, highest = scratch[used], scratch[used + 1]
    room = len(nodes) - used * (count + 1)
    nodes[:used, 0] = 0
    scratch[:, 0] = 0
    rest = roll
    for g in range(groups):
        rows[g] = bounds[g] + rest % (bounds[g + 1] - bounds[g])
        rest //= bounds[g + 1] - bounds[g]
    while roll < last_roll and used <= room:
        best, top, floor, weight = 0, 0, 0, 1.0
        for h in range(count):
            total = 0
            for g in range(groups):
                total += tops[rows[g], handfuls[h, g]]
            highest[h] = total
            if total > top:
                best, top = h, total
        for g in range(groups):
            weight *= ways[rows[g]]
            n = handfuls[best, g]
            if only_fewest and n:  # Below this floor, one die fewer would do.
                floor = max(floor, top - tops[rows[g], n] + tops[rows[g], n - 1])
        for h in range(count):
            if highest[h] <= floor or (only_first and h != best):
                continue
            below = 1
            for g in range(groups):
                bits, shifted, below = gaps[rows[g], handfuls[h, g]], below, 0
                while bits:
                    below |= shifted * (bits & 1)
                    bits >>= 1
                    shifted <<= 1
            total = highest[h]
            while below > 0 and total > floor:
                if below & 1:
                    scratch[total, 0] += 1
                    scratch[total, scratch[total, 0]] = first_handful + h
                below >>= 1
                total -= 1
        node = top
        for total in range(top, floor, -1):
            offered = scratch[total, 0]
            for i in range(min(offered, 1), offered + 1):
                handful = scratch[total, i]
                child = nodes[node, 0]
                while child and (nodes[child, 2] != handful or nodes[child, 3] != total):
                    child = nodes[child, 1]
                if not child:
                    child, used = used, used + 1
                    nodes[child, 0], nodes[child, 1] = 0, nodes[node, 0]
                    nodes[child, 2], nodes[child, 3] = handful, total
                    nodes[node, 0], weights[child] = child, 0.0
                node = child
            weights[node] += weight
            scratch[total, 0] = 0
        roll += 1
        for g in range(groups):
            rows[g] += 1
            if rows[g] < bounds[g + 1]:
                break
            rows[g] = bounds[g]
    return roll, used


@_compiled
def flatten_tree(nodes: Ints, weights: Floats, roots: int, tree: Tree, path: Ints) -> None:
    depths, handfuls, totals, rolls = tree
    done = 0
    for root in range(roots):
        depth, path[1] = 1, nodes[root, 0]
        while depth:
            node = path[depth]
            if not node:
                depth -= 1
                continue
            depths[done], handfuls[done], totals[done] = depth, nodes[node, 2], nodes[node, 3]
            rolls[done] = weights[node]
            done += 1
            path[depth], path[depth + 1] = nodes[node, 1], nodes[node, 0]
            depth += 1


@_compiled
def price_offers(
    bounds: Ints,
    raises: Ints,
    losing: Floats,
    spans: Ints,
    values: Floats,
    give_in: Floats,
    extents: Ints,
    tie_shift: int,
    tie: float,
    gains: Floats,
    chosen: Ints,
) -> None:
    """`gains[handful, total, lane]`: how much better than losing that offer is, best paid for.

    A lane's raises lie between its `bounds`, each a handful and the row that it leads to. `chosen`,
    unless empty, is told which of them pays best.
    """
    for lane in range(len(losing)):
        for way in range(bounds[lane], bounds[lane + 1]):
            handful, row = raises[way, 0], raises[way, 1]
            start, reach, least = extents[row, 0], extents[row, 1], give_in[row]
            for total in range(spans[handful, 0], spans[handful, 1] + 1):
                gain = 1 - max(values[start + min(total - tie_shift, reach)], least) - losing[lane]
                if gain > gains[handful, total, lane] + tie:
                    gains[handful, total, lane] = gain
                    if len(chosen):
                        chosen[handful, total, lane] = way


@_compiled
def weigh_offers(tree: Tree, gains: Floats, best: Floats, sums: Floats) -> None:
    """Add to `sums[target, lane]` the best gain above the target, over all the tree's rolls."""
    depths, handfuls, totals, rolls = tree
    lanes = np.uint64(sums.shape[1])
    for node in range(len(depths)):
        depth, handful, total = depths[node], handfuls[node], totals[node]
        above, target, weight = np.uint64(depth - 1), np.uint64(total - 1), rolls[node]
        for lane in range(lanes):
            gain, earlier = gains[handful, total, lane], best[above, lane]
            gain = gain if gain > earlier else earlier
            best[depth, lane] = gain
            sums[target, lane] += weight * gain


@_compiled
def choose_additions(
    first_row: int,
    bounds: Ints,
    additions: Ints,
    extents: Ints,
    rolled: Floats,
    tie: float,
    values: Floats,
    choices: Ints,
) -> None:
    """Each row's best value over the rows that adding leads to, and the first that is as good."""
    for i in range(len(bounds) - 1):
        start, reach = extents[first_row + i, 0], extents[first_row + i, 1]
        for target in range(reach + 1):
            best, chosen_value = BARRED, BARRED
            for way in range(bounds[i], bounds[i + 1]):
                value = rolled[extents[additions[way], 0] + target]
                best = max(best, value)
                if value > chosen_value + tie:
                    chosen_value, choices[start + target] = value, additions[way]
            values[start + target] = best


@_compiled
def count_choices(
    tree: Tree, gains: Floats, counts: Ints, tie: float, best: Floats, path: Ints, taken: Floats
) -> None:
    """Add to `taken[target, handful, total - target - 1]` the rolls on which one lane takes that.

    Handful 0 is declining. Of equally good offers the fewest dice (`counts`) win, then the first.
    """
    depths, handfuls, totals, rolls = tree
    for node in range(len(depths)):
        depth, handful, total = depths[node], handfuls[node], totals[node]
        above = np.uint64(depth - 1)
        gain, earlier = gains[handful, total], best[above]
        held, held_total = path[above, 0], path[above, 1]
        if gain > earlier + tie or (gain >= earlier - tie and counts[handful] < counts[held]):
            earlier, held, held_total = gain, handful, total
        best[depth], path[depth, 0], path[depth, 1] = earlier, held, held_total
        taken[total - 1, held, np.int64(held_total - total) * (held > 0)] += rolls[node]


@_compiled
def most_counted(sources: Ints, targets: Ints, amounts: Ints, most: Ints) -> None:
    """The most that can be counted on the way to each position. Steps come in the order of play."""
    for step in range(len(sources)):
        most[targets[step]] = max(most[targets[step]], most[sources[step]] + amounts[step])


@_compiled
def tally(
    sources: Ints, targets: Ints, amounts: Ints, most: Ints, chances: Floats, mass: Floats
) -> None:
    """`mass[position, n]` becomes the chance to arrive there with n counted."""
    for step in range(len(sources)):
        source, target, amount = sources[step], targets[step], amounts[step]
        for n in range(most[source] + 1):
            mass[target, n + amount] += mass[source, n] * chances[step]
