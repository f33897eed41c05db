"""From notation to a distribution."""

import re
from fractions import Fraction

from dicepress.dice.distribution import Distribution
from dicepress.dice.pool import Pool


def dice(notation: str | int | Distribution | Pool) -> Distribution:
    """The distribution of a dice formula."""
    if isinstance(notation, Distribution):
        return notation
    text = str(notation).replace(" ", "").lower()
    if re.fullmatch(r"-?\d+", text):
        return Distribution.from_chances({int(text): Fraction(1)}, text)
    match = re.fullmatch(r"\{?(.*?)\}?(?:kh(\d+))?([+-]\d+)?", text)
    assert match
    pool = Pool.parse(match[1])
    kept = pool.best(int(match[2] or len(pool)))
    shift = int(match[3] or 0)
    return Distribution.from_chances({o + shift: Fraction(p) for o, p in kept.items()}, text)
