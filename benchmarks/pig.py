"""Time the general solver on Pig: one whole `dicepress ask`, with no stored answers."""

import sys
from pathlib import Path

from timing import ask

BOOK = Path(__file__).resolve().parents[1] / "examples" / "pig"
FIRST_PLAYER_WINS = 0.530593


def main() -> None:
    value, seconds, megabytes = ask("pig.win()", "--book", str(BOOK))
    if round(value, 6) != FIRST_PLAYER_WINS:
        sys.exit(f"Pig gave {value}, not {FIRST_PLAYER_WINS}.")
    print("| Pig: the whole `ask` process | Answer | Time | Goal | Peak memory |")
    print("|---|---:|---:|---:|---:|")
    print(
        f"| Two players race to 100 | {value:.6f} | {seconds:.1f} s | 30 s | {megabytes:.0f} MB |"
    )


if __name__ == "__main__":
    main()
