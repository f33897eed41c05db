"""The costly answers, as plain data. Each is stored, and loads the solvers only on a miss."""

from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias

from dicepress.games.ideas.limits import HIGHEST_ROLL
from dicepress.games.ideas.outcomes import Outcomes
from dicepress.games.ideas.rolls import check_span
from dicepress.games.ideas.rules import (
    Goal,
    Move,
    Position,
    Rules,
    all_moves,
    legal_moves,
    promise,
    settled,
)
from dicepress.mechanics.own_solvers import cached

BEST = "best"
THUMB = "thumb"

Style: TypeAlias = str | tuple[Move, ...]
"""BEST, THUMB, or one move for each roll."""


class Weighed(NamedTuple):
    moves: tuple[tuple[Move, float], ...]
    """Each legal move with its value, in the order that settles ties."""
    error_bound: float


def _solvable(rules: Rules, position: Position) -> Position:
    for text in {*rules.dice, rules.research_dice}:
        check_span(text)
    quality = max(position.qualities)
    HIGHEST_ROLL.check(quality, f"A quality of {quality}", "Give a lower one.")
    if position.rolls is not None:
        position = position._replace(resources=min(position.resources, position.rolls))
    return settled(rules, position)


@cached
def weighed(rules: Rules, goal: Goal, position: Position) -> Weighed:
    """Each move's value, with best play after it."""
    position = _solvable(rules, position)
    if position.rolls == 0:
        return Weighed((), 0.0)
    from dicepress.games.ideas.solver.best_play import solution
    from dicepress.games.ideas.solver.rule_arrays import States

    solved = solution(rules, goal, position)
    found = solved.move_values(States.of(position))[0].tolist()
    values = dict(zip(all_moves(len(rules.dice)), found, strict=True))
    moves = sorted(legal_moves(rules, position), key=lambda move: -promise(rules, position, move))
    return Weighed(
        tuple((move, values[move]) for move in moves), solved.error_bound(position.resources)
    )


@lru_cache(maxsize=64)
@cached
def outcomes(rules: Rules, goal: Goal, start: Position, style: Style) -> Outcomes:
    from dicepress.games.ideas.solver import styles
    from dicepress.games.ideas.solver.follow import follow
    from dicepress.games.ideas.solver.rule_arrays import tabulate

    start = _solvable(rules, start)
    if isinstance(style, tuple):
        return follow(tabulate(rules, goal, start), start, partial(styles.fixed, style))
    if style == THUMB or start.rolls == 0:
        return follow(tabulate(rules, goal, start), start, partial(styles.thumb, rules, goal))
    from dicepress.games.ideas.solver.best_play import best_moves, solution

    solved = solution(rules, goal, start, whole=True)
    return follow(solved.steps, start, partial(best_moves, solved))
