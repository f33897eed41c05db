"""Exact odds, a rulebook and a website from one file of tabletop rules.

These names are the whole Python interface. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from dicepress.core.errors import DicepressError

# Not lazy: importing the package `dicepress.dice` later would put it in the function's place.
from dicepress.dice import Distribution, dice
from dicepress.values.chance import chance

if TYPE_CHECKING:
    from dicepress.dice import rolls
    from dicepress.mechanics.rule_values import Dice
    from dicepress.mechanics.settings import RuleSettings
    from dicepress.solver import Game, solve

__all__ = [
    "Dice",
    "DicepressError",
    "Distribution",
    "Game",
    "RuleSettings",
    "chance",
    "dice",
    "rolls",
    "solve",
]

_LAZY = {
    "Dice": "mechanics.rule_values",
    "Game": "solver",
    "RuleSettings": "mechanics.settings",
    "rolls": "dice",
    "solve": "solver",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'dicepress' has no attribute '{name}'")
    return getattr(import_module(f"dicepress.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
