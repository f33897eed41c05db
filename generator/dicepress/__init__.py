"""Exact odds, a rulebook and a website from one file of tabletop rules.

These names are the whole Python interface. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

# Not lazy: importing the package `anydice` or `dice` later would put it in the function's place.
from dicepress.anydice import anydice
from dicepress.core.errors import DicepressError
from dicepress.dice import Distribution, Pool, dice, rolls
from dicepress.values.chance import chance

if TYPE_CHECKING:
    from dicepress.mechanics.interface import (
        Advice,
        Dice,
        Game,
        RuleSettings,
        assume,
        rank,
        show,
        solve,
        suggest,
        warn,
    )

__all__ = [
    "Advice",
    "Dice",
    "DicepressError",
    "Distribution",
    "Game",
    "Pool",
    "RuleSettings",
    "anydice",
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
    if name not in __all__:
        raise AttributeError(f"module 'dicepress' has no attribute '{name}'")
    return getattr(import_module("dicepress.mechanics.interface"), name)


def __dir__() -> list[str]:
    return list(__all__)
