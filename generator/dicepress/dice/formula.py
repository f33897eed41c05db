"""`dice()`: from notation to a distribution."""

from functools import lru_cache

from dicepress.core.display import is_number
from dicepress.core.errors import DicepressError
from dicepress.dice import small_pools
from dicepress.dice.distribution import Distribution
from dicepress.dice.limits import LARGEST, LIMITS
from dicepress.dice.pool import Pool
from dicepress.dice.reading import BEST_OF_POOL, read
from dicepress.dice.source import printed

_SHORT = 60


def dice(notation: "str | int | Distribution | Pool") -> Distribution:
    """The distribution of a formula such as '4d6kh3', a pool or a whole number."""
    if isinstance(notation, str):
        if len(notation) < _SHORT and (match := BEST_OF_POOL.fullmatch(notation)):
            sizes, keep = Pool.parse(match[1]).sizes, int(match[2])
            if small_pools.is_small(sizes, keep):
                return Distribution(small_pools.best(sizes, keep), str(notation))
        return _counted(str(notation), tuple(limit.value for limit in LIMITS))
    if isinstance(notation, Distribution):
        return notation
    if isinstance(notation, Pool):
        return notation.total()
    if is_number(notation) and notation % 1 == 0:
        LARGEST.check(abs(notation), "This number", "Use a smaller one.")
        return dice(str(int(notation)))
    raise DicepressError(
        f"{repr(notation)[:_SHORT]} is not a dice formula.",
        fix="Give notation in quotes, such as '2d6+1', or a whole number.",
    )


@lru_cache(maxsize=32)
def _counted(notation: str, limits: tuple[int, ...]) -> Distribution:
    """A table asks for one formula many times. The limits are part of what decides the result."""
    node = read(notation)
    try:
        return Distribution._of(node, printed(notation))
    except DicepressError as error:
        error.locate(place=f"dice '{printed(notation)[:_SHORT]}'")
        raise
