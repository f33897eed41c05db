"""Raising stakes: two sides take turns to outbid each other with dice."""

from dicepress.games.stakes.questions import Questions
from dicepress.games.stakes.settings import Settings

__all__ = ["Questions", "Settings"]
