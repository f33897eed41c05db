"""Time Raising stakes: whole `dicepress ask` processes, then against the general solver."""

import sys

from timing import ask, timed

RUNS = 3
HERO, VILLAIN = "'4d6+d8+d10'", "'5d6+d12'"
# Each is a name, a question, and the goal in seconds where there is one.
ASKED = [
    ("4d6 against 4d6", "stakes.exchange('4d6', '4d6').win", ""),
    ("4d6+d8+d10 against 5d6+d12", f"stakes.exchange({HERO}, {VILLAIN}).win", "4"),
    ("The same, with the distributions", f"stakes.exchange({HERO}, {VILLAIN}).length.mean", ""),
    (
        "The same, against 6d6 personal dice",
        f"stakes.exchange({HERO}, stakes.side({VILLAIN}, personal='6d6')).win",
        "",
    ),
    (
        "8d6+d8+d10 against 8d6+d12, no personal dice or setbacks",
        "stakes.exchange(stakes.side('8d6+d8+d10', 4, '', 0), "
        "stakes.side('8d6+d12', 3, '', 0)).win",
        "",
    ),
    ("A conflict, 4d6 against 4d6", "stakes.conflict('4d6', '4d6').win", ""),
]


def compare() -> str:
    """Both solvers on 4d6 against 4d6 with the usual resource points and personal dice."""
    # Imported late: a child process starts out counted at its parent's peak memory.
    from dicepress.games.stakes import answers
    from dicepress.games.stakes.game import StakesGame, Turn
    from dicepress.games.stakes.rules import Hand, Rules
    from dicepress.games.stakes.solver import best_play
    from dicepress.solver import solve

    rules = Rules(ante=4, ties_raise=False, free_dice=False, setback_die=6)
    hand = Hand((6,) * 4, personal=(6, 6), resources=2)

    def fast() -> float:
        best_play.forget()
        return answers.value(rules, hand, hand, rules.ante)

    fast()  # Loading the kernels is not solving.
    value, seconds = min((timed(fast) for _ in range(RUNS)), key=lambda run: run[1])
    game = StakesGame(rules, Turn(hand, hand, rules.ante))
    same, slow = timed(lambda: float(solve(game).value))
    if abs(value - same) > 1e-9:
        sys.exit(f"The solvers disagree: {value} against {same}.")
    return f"| 4d6 against 4d6 | {slow:.1f} s | {seconds:.3f} s | {slow / seconds:,.0f} |"


def main() -> None:
    ask("stakes.exchange('d6', 'd6').length.mean")  # Compile the kernels.
    print(f"| Stakes: the whole `ask` process | Answer | Best of {RUNS} | Goal | Peak memory |")
    print("|---|---:|---:|---:|---:|")
    for name, question, goal in ASKED:
        values, seconds, peaks = zip(*(ask(question) for _ in range(RUNS)), strict=True)
        cells = [f"{values[0]:.6f}", f"{min(seconds):.1f} s", goal and f"{goal} s"]
        print(f"| {name} | {' | '.join(cells)} | {max(peaks):.0f} MB |", flush=True)
    print("\n| Stakes: one solve | General solver | Fast solver | Ratio |")
    print("|---|---:|---:|---:|")
    print(compare())


if __name__ == "__main__":
    main()
