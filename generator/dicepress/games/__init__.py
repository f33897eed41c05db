"""The built-in games. Each plugs in as a designer's own does: `Settings` and `Questions`."""

from functools import cache
from importlib import import_module

from dicepress.mechanics.loading import Mechanic, plug_in


@cache
def built_in() -> tuple[Mechanic, ...]:
    names = ("ideas", "stakes")
    return tuple(plug_in(name, import_module(f"dicepress.games.{name}")) for name in names)
