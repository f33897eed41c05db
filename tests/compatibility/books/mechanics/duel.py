"""Two players with no Settings, in a game that goes round."""

from typing import NamedTuple

from dicepress import Game, solve


class Turn(NamedTuple):
    player: int = 0
    hit: bool = False


class Duel(Game):
    """Each in turn shoots, or fires wild at half the chance. The first hit wins."""

    def __init__(self, hit_chance):
        self.hit_chance = hit_chance

    def start(self):
        return Turn()

    def player(self, position):
        return position.player

    def moves(self, position):
        return [] if position.hit else ["wild", "shoot"]

    def chances(self, position, move):
        hit = self.hit_chance if move == "shoot" else self.hit_chance / 2
        return [(Turn(position.player, True), hit), (Turn(1 - position.player), 1 - hit)]

    def payoff(self, position):
        return position.player == 0


class Questions:
    def __init__(self, rules):
        self._game = Duel(rules.hit_chance)

    def best(self):
        return solve(self._game)

    def against_wild(self):
        return solve(self._game, True, second=lambda position: "wild")
