"""Exact distributions, pools and dice notation. Knows nothing of games or books."""

from dicepress.dice.distribution import Distribution, dice
from dicepress.dice.pool import Pool
from dicepress.dice.whole_rolls import rolls

__all__ = ["Distribution", "Pool", "dice", "rolls"]
