"""Pig: roll as often as you dare, and bank the total before a 1 takes it."""

from dicepress import Dice, Game, RuleSettings, dice, solve


class Settings(RuleSettings):
    target: int = 100
    die: Dice = "d6"
    bust: int = 1


class Pig(Game):
    """A position is (whose turn, their score, the rival's score, the turn total)."""

    def __init__(self, rules):
        self.target, self.bust, self.faces = rules.target, rules.bust, dice(rules.die).items()

    def start(self):
        return (0, 0, 0, 0)

    def player(self, position):
        return position[0]

    def moves(self, position):
        _, score, _, total = position
        if score + total >= self.target:
            return []
        return ["roll", "hold"] if total else ["roll"]

    def chances(self, position, move):
        player, score, rival, total = position
        if move == "hold":
            return [((1 - player, rival, score + total, 0), 1)]
        lost = (1 - player, rival, score, 0)
        return [
            (lost if face == self.bust else (player, score, rival, total + face), chance)
            for face, chance in self.faces
        ]

    def payoff(self, position):
        return self.player(position) == 0  # Only the player who is rolling can reach the target.


class Questions:
    def __init__(self, rules):
        self._game = Pig(rules)

    def win(self, score=0, rival=0):
        return solve(self._game).value_of((0, score, rival, 0))

    def advice(self, score, rival, total):
        return solve(self._game).advice((0, score, rival, total))

    def holding_at(self, enough):
        def rule_of_thumb(position):
            return "hold" if position[3] >= enough else "roll"

        return solve(self._game, first=rule_of_thumb).value
