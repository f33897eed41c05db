"""The rules of Ideas, as small pure functions. Everything else is checked against these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction
from typing import Final, NamedTuple

from dicepress.games.ideas.rolls import totals

MOST_BONUS_DICE: Final = 3
DEVELOP: Final = "develop"
DEVELOP_AGAIN: Final = "develop again"
EASE: Final = "ease"
RESEARCH: Final = "research"
STOP: Final = "stop"
BLIND_ALLEY: Final = "blind alley"
EVENTS: Final = (DEVELOP, DEVELOP_AGAIN, EASE, RESEARCH, BLIND_ALLEY)


@dataclass(frozen=True)
class Rules:
    """What holds for a whole game. Statistics go by number, so renaming one changes no answer."""

    dice: tuple[str, ...]
    """One roll for each statistic."""
    research_dice: str
    rounding: str
    ease_spill: str
    research_targets: tuple[int, ...]
    bonus_dice: str
    without: frozenset[str] = frozenset()
    """EASE or DEVELOP_AGAIN, where a question asks what they are worth."""


class Position(NamedTuple):
    qualities: tuple[int, ...]
    difficulties: tuple[int, ...]
    rolls: int | None
    """Rolls left, or None for no limit."""
    resources: int
    bonus: int = 0


class Move(NamedTuple):
    action: str
    statistic: int = 0

    def named(self, statistics: Sequence[str]) -> str:
        if self.action in (DEVELOP, EASE):
            return f"{self.action} {statistics[self.statistic]}"
        return self.action


class Effect(NamedTuple):
    """What one roll does: to its statistic's quality and difficulty, and to the others'."""

    gain: int
    difficulty: int
    spill: int


class Promise(IntEnum):
    """Of equally good moves the most promising is played, so that no roll is idly wasted."""

    FUTILE = 0
    """It changes nothing, whatever the dice show."""
    HOPELESS = 1
    """No roll beats its target."""
    HOPEFUL = 2


@dataclass(frozen=True)
class Goal:
    name: str = "total"
    quality: int = 0

    def payoff(self, qualities: Sequence[int]) -> int:
        if self.name == "total":
            return sum(qualities)
        if self.name == "weakest":
            return min(qualities)
        return int(min(qualities) >= self.quality)


def opening(rules: Rules, rolls: int | None, resources: int) -> Position:
    zeros = (0,) * len(rules.dice)
    return Position(zeros, zeros, rolls, resources)


def half(rules: Rules, number: int) -> int:
    return (number + 1) // 2 if rules.rounding == "up" else number // 2


def target(action: str, quality: int, difficulty: int) -> int:
    return quality + difficulty if action == DEVELOP else difficulty


def effect(rules: Rules, action: str, quality: int, difficulty: int, roll: int) -> Effect:
    """Of a develop or ease roll."""
    margin = roll - target(action, quality, difficulty)
    if margin <= 0:
        return Effect(0, difficulty - margin, 0)  # A blind alley, or a tie that changes nothing.
    if action == DEVELOP:
        gain = margin if quality == 0 else half(rules, margin)
        return Effect(gain, difficulty, half(rules, gain))
    spill = margin if rules.ease_spill == "full" else half(rules, margin)
    return Effect(0, max(0, difficulty - margin), spill)


def targets_beaten(rules: Rules, roll: int) -> tuple[int, ...]:
    return tuple(number for number in rules.research_targets if roll > number)


def bonus_after_research(rules: Rules, held: int, roll: int) -> int:
    return min(MOST_BONUS_DICE, held + len(targets_beaten(rules, roll)))


def all_moves(statistics: int) -> list[Move]:
    """In the order that settles ties."""
    rolled = [Move(action, index) for action in (DEVELOP, EASE) for index in range(statistics)]
    return [Move(STOP), *rolled, Move(RESEARCH)]


def is_allowed(rules: Rules, action: str, quality: int) -> bool:
    again = action == DEVELOP and quality > 0
    return (DEVELOP_AGAIN if again else action) not in rules.without


def legal_moves(rules: Rules, position: Position) -> Iterator[Move]:
    if position.rolls == 0:
        return
    for move in all_moves(len(rules.dice)):
        if move.action == RESEARCH and not position.resources:
            continue
        if is_allowed(rules, move.action, position.qualities[move.statistic]):
            yield move


def rolls_of(rules: Rules, position: Position, move: Move) -> tuple[tuple[int, Fraction], ...]:
    """Each total that the move can roll, with its chance."""
    if move.action == STOP:
        return ((0, Fraction(1)),)
    if move.action == RESEARCH:
        return totals(rules.research_dice, 0, rules.bonus_dice)
    return totals(rules.dice[move.statistic], position.bonus, rules.bonus_dice)


def after(rules: Rules, position: Position, move: Move, roll: int) -> Position:
    """The position once a move has been made and its dice have shown `roll`."""
    qualities, difficulties, rolls, resources, bonus = position
    if move.action == STOP:
        return position._replace(rolls=0)
    rolls = None if rolls is None else rolls - 1
    if move.action == RESEARCH:
        bonus = bonus_after_research(rules, bonus, roll)
        return Position(qualities, difficulties, rolls, resources - 1, bonus)
    own = move.statistic
    gain, difficulty, spill = effect(rules, move.action, qualities[own], difficulties[own], roll)
    return Position(
        tuple(old + gain if index == own else old for index, old in enumerate(qualities)),
        tuple(
            difficulty if index == own else old + spill for index, old in enumerate(difficulties)
        ),
        rolls,
        resources,
    )


def best_roll(rules: Rules, statistic: int, *, boosted: bool) -> int:
    """A difficulty this high is permanent. `boosted` counts every bonus die that could be held."""
    bonus = MOST_BONUS_DICE if boosted else 0
    return max(0, totals(rules.dice[statistic], bonus, rules.bonus_dice)[-1][0])


def is_boosted(position: Position) -> bool:
    """Whether any later roll can have bonus dice."""
    return bool(position.resources or position.bonus)


def relevant(rules: Rules, position: Position) -> Rules:
    """With the rules that can no longer matter blanked, so that changing them costs no solve."""
    if is_boosted(position):
        return rules
    return replace(rules, research_dice=rules.dice[0], research_targets=(), bonus_dice="keep")


def settled(rules: Rules, position: Position) -> Position:
    """One position to stand for all that differ only in how permanent a difficulty is."""
    boosted = is_boosted(position)
    return position._replace(
        difficulties=tuple(
            min(difficulty, best_roll(rules, index, boosted=boosted))
            for index, difficulty in enumerate(position.difficulties)
        )
    )


def promise(rules: Rules, position: Position, move: Move) -> Promise:
    if move.action in (STOP, RESEARCH):
        return Promise.HOPEFUL
    rolls = [roll for roll, _ in rolls_of(rules, position, move)]
    unchanged = settled(rules, position)._replace(rolls=None)
    if all(settled(rules, after(rules, unchanged, move, roll)) == unchanged for roll in rolls):
        return Promise.FUTILE
    quality, difficulty = position.qualities[move.statistic], position.difficulties[move.statistic]
    beaten = max(rolls) > target(move.action, quality, difficulty)
    return Promise.HOPEFUL if beaten else Promise.HOPELESS
