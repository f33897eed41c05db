"""Pig alone: reach the target in the fewest turns."""

from dicepress import Game, dice, solve


class Solo(Game):
    """A position is (the score, the turn total). Turns are counted by rewards."""

    def __init__(self, rules):
        self.target, self.bust, self.faces = rules.target, rules.bust, dice(rules.die).items()

    def start(self):
        return (0, 0)

    def player(self, position):
        return 1  # The player who wants a low result.

    def moves(self, position):
        score, total = position
        if score + total >= self.target:
            return []
        return ["roll", "hold"] if total else ["roll"]

    def chances(self, position, move):
        score, total = position
        if move == "hold":
            return [((score + total, 0), 1, 1)]
        return [
            ((score, 0), chance, 1) if face == self.bust else ((score, total + face), chance)
            for face, chance in self.faces
        ]

    def outcome_names(self, position, move):
        return [face for face, _ in self.faces]

    def payoff(self, position):
        return 1  # The last turn.


class Questions:
    def play(self, rules):
        return solve(Solo(rules))
