"""One player with Settings, and each kind of answer that a question may give."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from pydantic import Field

from dicepress import Dice, DicepressError, Game, RuleSettings, chance, dice, rolls, solve


class Settings(RuleSettings):
    die: Dice = "d4"
    rolls: int = Field(default=2, ge=1)
    rounding: Literal["up", "down"] = "up"
    luck: Fraction = Fraction(0)
    share: Fraction = Fraction(0)
    prizes: dict[str, int] = Field(default_factory=dict)
    unset: int = 7


class Reroll(Game):
    """A position is (rolls left, the face showing)."""

    def __init__(self, rules):
        self.rolls, self.faces = rules.rolls, dice(rules.die).items()

    def start(self):
        return (self.rolls, 0)

    def moves(self, position):
        left, face = position
        if left == 0:
            return []
        return ["keep", "roll"] if face else ["roll"]

    def chances(self, position, move):
        left, face = position
        if move == "keep":
            return [((0, face), 1)]
        return [((left - 1, rolled), share) for rolled, share in self.faces]

    def payoff(self, position):
        return position[1]


@dataclass(frozen=True)
class Prize:
    name: str
    worth: int


class Purse:
    def __init__(self, coins):
        self.coins = coins

    def after(self, spent):
        return self.coins - spent


class Questions:
    def __init__(self, rules):
        self._rules, self._game = rules, Reroll(rules)

    def best(self):
        return solve(self._game, exact=True)

    def keeping(self, least):
        return solve(self._game, exact=True, first=lambda at: "keep" if at[1] >= least else "roll")

    def odd(self):
        return self.best().distribution(lambda position: position[1] % 2)

    @property
    def luck(self):
        return chance(self._rules.luck * self._rules.share)

    def doubles(self):
        return rolls("d6", "d6").map(lambda a, b: "double" if a.total == b.total else "plain")

    def prizes(self):
        return [Prize(name, worth) for name, worth in self._rules.prizes.items()]

    def purse(self, coins=5):
        return Purse(coins)

    def summary(self):
        print("Summing up")
        return {"rounding": self._rules.rounding, "rolls": [self._rules.rolls]}

    def halved(self, person):
        return person.hit_points // 2

    def refuse(self):
        raise DicepressError("No such prize.", fix="Ask for the cup.")
