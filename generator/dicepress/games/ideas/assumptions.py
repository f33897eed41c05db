"""What an answer assumes, in words that follow "Assumes" under a table."""

from collections.abc import Sequence

from dicepress.games.ideas.answers import BEST, THUMB, Style
from dicepress.games.ideas.rules import (
    DEVELOP_AGAIN,
    EASE,
    RESEARCH,
    Goal,
    Position,
    Rules,
    is_boosted,
)

_GIVEN_UP = {EASE: "easing", DEVELOP_AGAIN: "developing again"}


def counted(count: int | None, noun: str) -> str:
    if count is None:
        return f"unlimited {noun}s"
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def of_goal(goal: Goal) -> str:
    if goal.name == "all_at_least":
        return f"aiming for every quality at {goal.quality} or more"
    return (
        "aiming for the best total"
        if goal.name == "total"
        else "aiming to raise the weakest quality"
    )


def of_dice(rules: Rules) -> str:
    return " / ".join(rules.dice) if len(set(rules.dice)) > 1 else rules.dice[0]


def of_bonus_dice(rules: Rules) -> str:
    return "bonus dice added" if rules.bonus_dice == "add" else "bonus dice replacing lower dice"


def of_research(rules: Rules) -> str:
    targets = " / ".join(map(str, rules.research_targets)) or "nothing"
    own = set(rules.dice) != {rules.research_dice}
    return f"research{f' with {rules.research_dice}' if own else ''} against {targets}"


def of_rounding(rules: Rules) -> str:
    return f"halves rounded {rules.rounding}"


def of_spill(rules: Rules) -> str:
    return f"{rules.ease_spill} spill from easing"


def of_position(rules: Rules, position: Position, *, eases: bool = True) -> dict[str, str]:
    phrases = {
        "statistics": counted(len(rules.dice), "statistic"),
        "dice": of_dice(rules),
        "rolls": counted(position.rolls, "roll"),
        "resources": counted(position.resources, "resource")
        if position.resources
        else "no research",
        "research": of_research(rules) if position.resources else "",
        "bonus_dice": of_bonus_dice(rules) if is_boosted(position) else "",
        "rounding": of_rounding(rules),
        "ease_spill": of_spill(rules) if eases and EASE not in rules.without else "",
    }
    return {topic: phrase for topic, phrase in phrases.items() if phrase}


def of_play(
    rules: Rules, goal: Goal, start: Position, style: Style, statistics: Sequence[str]
) -> dict[str, str]:
    if isinstance(style, str):
        given_up = " or ".join(
            words for action, words in _GIVEN_UP.items() if action in rules.without
        )
        play = {BEST: "best play", THUMB: "play by the rule of thumb"}[style]
        play += f" without {given_up}" if given_up else ""
        return of_position(rules, start) | {"play": play, "goal": of_goal(goal)}
    actions = {move.action for move in style}
    phrases = of_position(rules, start, eases=EASE in actions)
    del phrases["rolls"]  # An order may use fewer than the rules give.
    if RESEARCH not in actions:
        del phrases["resources"]
    order = " then ".join(move.named(statistics) for move in style) or "stop"
    return phrases | {"play": f"the order {order}"}
