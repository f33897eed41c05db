"""The built-in games. Each plugs in as a designer's own does: `Settings` and `Questions`."""

from functools import cache
from importlib import import_module

from dicepress.mechanics.loading import Mechanic
from dicepress.mechanics.rule_values import recording


@cache
def built_in() -> tuple[Mechanic, ...]:
    return tuple(map(_mechanic, ("ideas", "stakes")))


def _mechanic(name: str) -> Mechanic:
    game = import_module(f"dicepress.games.{name}")
    settings = recording(game.Settings, name, tuple(game.Settings.model_fields))
    return Mechanic(name, settings, game.Questions)
