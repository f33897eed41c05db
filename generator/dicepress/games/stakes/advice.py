"""The legal moves of a position, valued by the solver and ranked."""

from functools import cache

from dicepress.core.errors import DicepressError
from dicepress.dice import Pool
from dicepress.games.stakes import answers, limits, rules, styles
from dicepress.games.stakes.game import (
    Add,
    Move,
    Over,
    Raise,
    Turn,
    after_loss,
    after_raise,
    legal_moves,
)
from dicepress.games.stakes.rules import Hand, Roll, Rules
from dicepress.games.stakes.script import write_faces
from dicepress.solver.advice import TIE, Advice, rank
from dicepress.values.chance import FloatChance


def move_values(game: Rules, turn: Turn) -> list[tuple[Move, float]]:
    """Each legal move with its worth to the mover, in the order that settles ties."""
    turn = turn._replace(seat=0)

    @cache
    def by_target(mover: Hand, other: Hand) -> list[float]:
        return answers.values(game, mover, other)

    def worth(move: Move) -> float:
        if isinstance(move, Add):
            mover = rules.add(turn.mover, move.dice)
            return answers.value(game, mover, turn.other, turn.target, adding=False)
        if move == "give in":
            return styles.worth_of_giving_in(turn.mover)
        after = after_raise(game, turn, move) if isinstance(move, Raise) else after_loss(game, turn)
        if isinstance(after, Over):
            return float(after.payoff)
        value = answers.at(by_target(after.mover, after.other), after.target)
        if after.seat == 0:
            return value
        return 1 - max(value, styles.worth_of_giving_in(after.mover))

    # One solve, sized up as a whole, reaches all that follows.
    by_target(turn.mover, turn.other)
    return [(move, worth(move)) for move in legal_moves(game, turn)]


def advise(game: Rules, turn: Turn) -> Advice:
    if turn.roll is not None:
        _check_roll(turn.mover, turn.roll)
    valued = move_values(game, turn)
    return rank((_name(move, len(valued)), FloatChance(value)) for move, value in valued)


def _check_roll(mover: Hand, roll: Roll) -> None:
    if rules.sizes(roll) != mover.pool:
        raise DicepressError(
            f"The roll is of {Pool(rules.sizes(roll))}, but the pool is {Pool(mover.pool)}.",
            fix="Give one face for each die of the pool, and count added dice as part of the pool.",
        )
    limits.CHOICES.check(rules.selection_count(roll), "This roll", "Use fewer dice.")


def _name(move: Move, choices: int) -> str:
    if isinstance(move, Add):
        return f"add {Pool(move.dice) or 'nothing'}"
    if isinstance(move, Raise):
        cancelled = Pool(move.payment.cancelled)
        return f"keep {write_faces(move.kept)}" + (f"; cancel {cancelled}" if cancelled else "")
    return "decline" if move == "lose" and choices > 1 else move


def give_in_level(game: Rules, mover: Hand, other: Hand) -> int | None:
    """The lowest stakes at which giving in is worth more than rolling."""
    rolling = answers.values(game, mover, other)
    for stakes in range(1, len(rolling) + 1):
        value = answers.at(rolling, rules.to_beat(game, stakes))
        if styles.worth_of_giving_in(mover) > value + TIE:
            return stakes
    return None
