"""All that a game may use, built in or a designer's own. `dicepress` exports just these names."""

from dicepress.core.errors import DicepressError, suggest
from dicepress.core.remarks import assume, warn
from dicepress.dice import Distribution, Pool, dice, rolls
from dicepress.mechanics.rule_values import Dice
from dicepress.mechanics.settings import RuleSettings
from dicepress.solver import Game, solve
from dicepress.solver.advice import Advice, rank
from dicepress.values.chance import chance
from dicepress.values.display import show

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
