"""Random formulas, each with a slow twin that rolls its dice one at a time.

A twin gives {outcome: chance}. It gives up on long runs of explosions, so its chances may add up
to less than 1: each is then a lower bound, short by at most what is missing.
"""

import math
import operator
from collections import defaultdict
from fractions import Fraction
from functools import reduce

LONGEST_RUN = 7
DIE_FACES = {
    "2": [1, 2],
    "3": [1, 2, 3],
    "4": [1, 2, 3, 4],
    "F": [-1, 0, 1],
    "{0,0,1,5}": [0, 0, 1, 5],
    "{-2,1,3}": [-2, 1, 3],
}
TESTS = {"=": operator.eq, ">=": operator.ge, "<=": operator.le}
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
COMPARISONS = {**TESTS, ">": operator.gt, "<": operator.lt, "!=": operator.ne}


def gathered(pairs):
    chances = defaultdict(Fraction)
    for outcome, chance in pairs:
        chances[outcome] += chance
    return dict(chances)


def mapped(function, roll):
    return gathered((function(outcome), chance) for outcome, chance in roll.items())


def combined(function, a, b):
    return gathered((function(x, y), p * q) for x, p in a.items() for y, q in b.items())


def pooled(hands):
    def join(a, b):
        return combined(lambda x, y: tuple(sorted(x + y)), a, b)

    return reduce(join, hands, {(): Fraction(1)})


def a_test(random, faces):
    """A trigger that matches some faces but not all."""
    while True:
        sign, number = random.choice(list(TESTS)), random.choice(faces)
        if 0 < sum(TESTS[sign](face, number) for face in faces) < len(faces):
            return f"{sign}{number}", lambda face: TESTS[sign](face, number)  # noqa: B023


def a_reroll(random, die):
    text, matches = a_test(random, list(die))
    again = sum(chance for face, chance in die.items() if matches(face))
    staying = {face: chance for face, chance in die.items() if not matches(face)}
    if random.random() < 0.5 and len(staying) > 1:
        return f"rr{text}", {face: chance / (1 - again) for face, chance in staying.items()}
    return f"ro{text}", gathered([*staying.items(), *((f, again * p) for f, p in die.items())])


def runs(first, extra, explodes, kind):
    """The dice that one die turns into."""
    done, rolling = [], {(): Fraction(1)}
    for rolled in range(LONGEST_RUN):
        going = []
        for hand, chance in rolling.items():
            for face, share in (extra if rolled else first).items():
                shown = face - (kind == "!p" and rolled > 0)
                grown = (sum(hand) + face,) if kind == "!!" else tuple(sorted((*hand, shown)))
                goes_on = explodes(face) and not (kind == "xo" and rolled)
                (going if goes_on else done).append((grown, chance * share))
        rolling = gathered(going)
    return gathered(done)


def some_dice(random, explode, most):
    """A term without its keeping and counting, and the hands that it can end with."""
    name = random.choice(list(DIE_FACES))
    plain = gathered((face, Fraction(1, len(DIE_FACES[name]))) for face in DIE_FACES[name])
    text, die = a_reroll(random, plain) if random.random() < 0.3 else ("", plain)
    hands = mapped(lambda face: (face,), die)
    if explode and random.random() < 0.7:
        kind = random.choice(["!", "!", "x", "xo", "!!", "!!", "!p"])
        trigger, explodes = a_test(random, list(die))
        if sum(p for face, p in die.items() if explodes(face)) <= Fraction(1, 2):
            text += kind + trigger
            hands = runs(die, die if kind[0] == "!" else plain, explodes, kind)
    if random.random() < 0.25:
        word, bound = random.choice(["min", "max"]), random.randint(0, 5)
        text += f"{word}{bound}"
        clamp = max if word == "min" else min
        hands = mapped(lambda hand: tuple(clamp(face, bound) for face in hand), hands)
    if random.random() < 0.15:
        cases = [pooled([hands] * count) for count in range(3)]
        mixed = gathered((hand, chance / 3) for case in cases for hand, chance in case.items())
        return f"(d3-1)d{name}{text}", mixed
    count = random.choice([0, *range(1, most + 1), *range(2, most + 1)])
    return f"{count}d{name}{text}", pooled([hands] * count)


def a_choice(random, hands):
    """Keeping, dropping and counting."""
    text = ""
    for _ in range(random.choice([0, 1, 1, 1, 2])):
        word, n = random.choice(["kh", "kl", "dh", "dl"]), random.randint(1, 3)
        text += f"{word}{n}"
        part = {"kh": slice(-n, None), "kl": slice(n), "dh": slice(-n), "dl": slice(n, None)}[word]
        hands = mapped(operator.itemgetter(part), hands)
    if random.random() < 0.7:
        return text, mapped(sum, hands)
    target, cancels = random.randint(2, 5), random.random() < 0.5
    text += f"cs>={target}" + random.choice(["f1", "df=1"]) * cancels
    return text, mapped(lambda h: sum((f >= target) - (cancels and f == 1) for f in h), hands)


def a_formula(random, explode, depth=2):
    form = random.choice(
        ["dice"] * 3 + ["pooled"] + ["totals", "sum", "call", "test"] * bool(depth)
    )
    if form == "dice":
        text, hands = some_dice(random, explode, 2 if explode else 5)
        choice, roll = a_choice(random, hands)
        return text + choice, roll
    if form == "pooled":
        terms = [some_dice(random, explode, 1 if explode else 3) for _ in range(2)]
        choice, roll = a_choice(random, pooled(hands for _, hands in terms))
        return f"{{{'+'.join(text for text, _ in terms)}}}{choice}", roll
    (a, x), (b, y) = (a_formula(random, explode, depth - 1) for _ in range(2))
    if form == "totals":
        members = (mapped(lambda total: (total,), roll) for roll in (x, y, {2: Fraction(1)}))
        choice, roll = a_choice(random, pooled(members))
        return f"{{{a},{b},2}}{choice}", roll
    if form == "sum":
        sign = random.choice(list(OPERATIONS))
        return f"({a}){sign}({b})", combined(OPERATIONS[sign], x, y)
    if form == "test":
        sign = random.choice(list(COMPARISONS))
        return f"(({a}){sign}({b}))", combined(lambda p, q: int(COMPARISONS[sign](p, q)), x, y)
    text, function = random.choice(
        [
            (f"min({a},{b})", min),
            (f"max({a},{b})", max),
            (f"abs(({a})-({b}))", lambda p, q: abs(p - q)),
            (f"floor(({a})/2-({b}))", lambda p, q: math.floor(Fraction(p, 2) - q)),
            (f"ceil(({a})/(abs({b})+1))", lambda p, q: math.ceil(Fraction(p, abs(q) + 1))),
        ]
    )
    return text, combined(function, x, y)
