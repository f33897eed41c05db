"""Rules of thumb: play that a group can remember, in words and as moves.

Their shape and their shares of the average roll come from scoring many variants exactly under
the default rules, and keeping the shortest of the good ones.
"""

import math
from typing import NamedTuple

from dicepress.games.ideas.rolls import totals
from dicepress.games.ideas.rules import Goal


class Marks(NamedTuple):
    """The numbers that the rules of thumb name, for one roll."""

    modest: int
    steep: int
    lost: int
    best: int


def marks(text: str) -> Marks:
    rolls = totals(text, 0, "keep")
    average = max(0, sum(total * chance for total, chance in rolls))
    return Marks(
        modest=math.floor(average * 3 / 5),
        steep=math.ceil(average * 5 / 6),
        lost=math.floor(average),
        best=rolls[-1][0],
    )


def sentences(text: str, goal: Goal, *, limited: bool, research: bool) -> list[str]:
    """What `solver.styles` does. The first picks a statistic; then follow the first that fits."""
    modest, steep, lost, best = marks(text)
    if goal.name == "total":
        lines = [
            f"Work on the statistic at quality 0 with the lowest difficulty, if that is under "
            f"{lost}. Failing that, work on the one with the lowest target. Leave alone any whose "
            f"quality or difficulty has reached {best}, and stop when all have.",
            limited and "On the last roll, develop it.",
            f"If its difficulty is {modest} or less and another statistic at quality 0 has a "
            f"difficulty under {lost}, develop it.",
            "If its difficulty is above 0, ease it.",
            research and "If you hold no bonus dice and have a resource, research.",
            "Otherwise develop it.",
        ]
    else:
        done = f" or every quality has reached {goal.quality}" * (goal.name == "all_at_least")
        lines = [
            "Work on the statistic with the lowest quality, and of those the most difficult. "
            f"Stop once its quality or difficulty has reached {best}{done}.",
            limited and "On the last roll, or with no more rolls than qualities at 0, develop it.",
            research
            and f"If its difficulty is {steep} or more, and you hold no bonus dice and have a "
            "resource, research.",
            f"If no other quality is at 0 and its difficulty is over {modest}, ease it.",
            "Otherwise develop it.",
        ]
    return [line for line in lines if line]
