"""Time the general solver on Pig: one whole `dicepress ask`, with no stored answers."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BOOK = Path(__file__).resolve().parents[1] / "examples" / "pig"
FIRST_PLAYER_WINS = 0.530593
GOAL_SECONDS = 30


def ask(cache: str) -> tuple[float, float]:
    """The first player's chance, and the seconds that it took."""
    command = [sys.executable, "-c", "from dicepress.cli import main; main()"]
    started = time.perf_counter()
    answer = subprocess.check_output(
        [*command, "ask", "pig.win()", "--book", str(BOOK), "--json"],
        env={**os.environ, "DICEPRESS_CACHE": cache},
    )
    return json.loads(answer)["value"], time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        value, solving = ask(cache)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        _, stored = ask(cache)
    if round(value, 6) != FIRST_PLAYER_WINS:
        sys.exit(f"Pig gave {value}, not {FIRST_PLAYER_WINS}.")
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"Pig to 100: the first player wins {value:.6f}")
    print(f"  solved in {solving:.1f} s (goal {GOAL_SECONDS} s)")
    print(f"  {used.ru_utime + used.ru_stime:.1f} s of CPU, {megabytes:.0f} MB at the peak")
    print(f"  asked again in {stored:.2f} s")


if __name__ == "__main__":
    main()
