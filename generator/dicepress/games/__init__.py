"""The built-in games. Each plugs in as a designer's own does: `Settings` and `Questions`."""

from importlib import import_module

from dicepress.mechanics.loading import Mechanic


def built_in() -> tuple[Mechanic, ...]:
    games = {name: import_module(f"dicepress.games.{name}") for name in ("ideas", "stakes")}
    return tuple(Mechanic(name, game.Settings, game.Questions) for name, game in games.items())
