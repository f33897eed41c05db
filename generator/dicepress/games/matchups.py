"""What the site's matchup picker asks if it is given no question: who wins an exchange.

The keys name words in templates/words/site.toml, and books' own layouts and scripts read them.
"""

from collections.abc import Callable

SIDE = "stakes.side(side) if side is string else side"
POOL = "side.pool | string"
FACTS = {
    "resources": "side.resources",
    "personal": "side.personal | string",
    "setbacks": "side.setbacks",
    "minions": "side.minions",
}
CONTEST = "stakes.exchange(first, second)"
SHARES = {"win": "contest.win | percent", "lose": "contest.lose | percent"}
DETAILS = {
    "rolls": "contest.length.mean | number(1)",
    "stakes": "contest.final_stakes.mean | number(1)",
}


def assumed(ask: Callable[[str], object], word: Callable[[str], str]) -> dict[str, object]:
    ante, ties = ask("rules.stakes.ante | int"), ask("rules.stakes.ties")
    note = f"{word('matchups_note')} {word('matchups_ante')} {ante}."
    return {
        "ante": ante,
        "ties": ties == "raise",
        "note": f"{note} {word(f'matchups_ties_{ties}')}",
    }
