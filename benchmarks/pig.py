"""Time the general solver on Pig: one whole `dicepress ask`, with no stored answers."""

import subprocess
import sys
import time
from pathlib import Path

from timing import DICEPRESS, ask

BOOK = Path(__file__).resolve().parents[1] / "examples" / "pig"
# The question, its answer to six places, and the goal in seconds.
CASES = {
    "Two players race to 100": ("pig.win()", 0.530593, 30),
    "One player, in the fewest turns": ("solo.play(rules.pig).value", 12.545232, 2),
}


def main() -> None:
    print("| Pig: the whole `ask` process | Answer | Time | Goal | Peak memory |")
    print("|---|---:|---:|---:|---:|")
    for name, (question, expected, goal) in CASES.items():
        value, seconds, megabytes = ask(question, "--book", str(BOOK))
        if round(value, 6) != expected:
            sys.exit(f"{question} gave {value}, not {expected}.")
        print(f"| {name} | {value:.6f} | {seconds:.1f} s | {goal} s | {megabytes:.0f} MB |")
    began = time.perf_counter()
    command = [*DICEPRESS, "ask", "pig.win()", "--book", str(BOOK), "--set", "pig.target=300"]
    refusal = subprocess.run(command, capture_output=True, text=True, check=False)
    if "game_positions" not in refusal.stderr:
        sys.exit("Pig to 300 was not refused.")
    print(f"| Two players race to 300 | refused | {time.perf_counter() - began:.1f} s | 10 s | |")


if __name__ == "__main__":
    main()
