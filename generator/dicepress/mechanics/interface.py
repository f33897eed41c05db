"""All that a game may use, built in or a designer's own. `dicepress` exports just these names."""

from importlib import import_module
from typing import TYPE_CHECKING

from dicepress.core.errors import DicepressError, suggest
from dicepress.core.remarks import assume, warn
from dicepress.dice import Distribution, Pool, dice, rolls
from dicepress.solver import Game, solve
from dicepress.solver.advice import Advice, rank
from dicepress.values.chance import chance
from dicepress.values.display import show

if TYPE_CHECKING:
    from dicepress.mechanics.rule_values import Dice
    from dicepress.mechanics.settings import RuleSettings

__all__ = [
    "Advice",
    "Dice",
    "DicepressError",
    "Distribution",
    "Game",
    "Pool",
    "RuleSettings",
    "assume",
    "chance",
    "dice",
    "rank",
    "rolls",
    "show",
    "solve",
    "suggest",
    "warn",
]


def __getattr__(name: str) -> object:
    """These two load pydantic, which a program that only solves a game should not wait for."""
    if name not in ("Dice", "RuleSettings"):
        raise AttributeError(name)
    return getattr(import_module("dicepress.mechanics.rule_values"), name)
