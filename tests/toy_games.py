"""Small games written out in full, and a slow, obvious way to solve them."""

import itertools
import random
from fractions import Fraction

from dicepress import Game

HALF = Fraction(1, 2)


class Written(Game):
    """`rules` maps a position to a payoff, or to (player, {move: {position: chance}})."""

    def __init__(self, rules):
        self.rules = rules

    def start(self):
        return next(iter(self.rules))

    def moves(self, position):
        rule = self.rules[position]
        return list(rule[1]) if isinstance(rule, tuple) else []

    def chances(self, position, move):
        return self.rules[position][1][move].items()

    def payoff(self, position):
        return self.rules[position]

    def player(self, position):
        return self.rules[position][0]


class Walk(Game):
    """A fair walk from `at` until it reaches 0 or `top`."""

    def __init__(self, at, top):
        self.at, self.top = at, top

    def start(self):
        return self.at

    def moves(self, position):
        return ["step"] if 0 < position < self.top else []

    def chances(self, position, move):
        return [(position - 1, HALF), (position + 1, HALF)]

    def payoff(self, position):
        return position == self.top


def random_rules(seed, players, *, size=5, leak=True):
    """With `leak`, every move can end the game. Without, many can go round for ever."""
    luck = random.Random(seed)
    ends = {f"end {n}": luck.randint(-3, 3) for n in range(3)}
    rules = {}
    for position in range(size):
        moves = {}
        for move in "abc"[: luck.randint(1, 3)]:
            targets = luck.sample([*range(size), *ends], luck.randint(1, 2))
            weights = {target: luck.randint(1, 9) for target in targets}
            if leak:
                weights[luck.choice(list(ends))] = 1
            moves[move] = {to: Fraction(w, sum(weights.values())) for to, w in weights.items()}
        rules[position] = (luck.choice(players), moves)
    return rules | ends


def follow(rules, plan, endless):
    """Each position's value under the moves of `plan`, or `endless` if play may not end."""
    steps = {position: rules[position][1][move] for position, move in plan.items()}
    ending = set(rules) - set(plan)
    for _ in plan:
        ending |= {position for position in plan if ending & set(steps[position])}
    doomed = set(plan) - ending
    for _ in plan:
        doomed |= {position for position in plan if doomed & set(steps[position])}
    steps = {position: dict(to) for position, to in steps.items() if position not in doomed}
    for position, row in steps.items():  # Take each position out of every equation in turn.
        stay = row.pop(position, 0)
        row.update({to: Fraction(p) / (1 - stay) for to, p in row.items()})
        for other in steps.values():
            share = other.pop(position, 0)
            for to, p in row.items() if share else ():
                other[to] = other.get(to, 0) + share * p
    values = {
        position: sum(p * rules[to] for to, p in row.items()) for position, row in steps.items()
    }
    return values | dict.fromkeys(doomed, endless)


def by_trying_everything(rules, endless=None):
    """The value of the start, from every pair of strategies."""

    def plans(player):
        own = {p: rule[1] for p, rule in rules.items() if type(rule) is tuple and rule[0] == player}
        return [dict(zip(own, moves, strict=True)) for moves in itertools.product(*own.values())]

    start = next(iter(rules))
    return max(min(follow(rules, a | b, endless)[start] for b in plans(1)) for a in plans(0))
