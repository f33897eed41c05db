"""Ideas: a group develops, eases and researches the statistics of an idea."""

from dicepress.games.ideas.questions import Questions
from dicepress.games.ideas.settings import Settings

__all__ = ["Questions", "Settings"]
