"""AnyDice programs beside dyceum: `python benchmarks/anydice.py`, with the `peers` extra installed.

Both run in this one process, after a first program has loaded them. Each time is the CPU time from
a program's text to a chance for every outcome, with no stored answers. The chances must agree.
"""

import sys
import time
import warnings

from dicepress import anydice

PROGRAMS = {
    "Successes and botches, 1 to 9 d10": """
        function: net ROLL:s {
            HITS: (ROLL >= 8) + (ROLL = 10)
            if HITS = 0 & (ROLL = 1) > #ROLL / 2 { result: -1 }
            result: HITS
        }
        loop N over {1..9} { output [net Nd10] named "[N] dice" }""",
    "Two pools compared in pairs": """
        function: ATTACK:s storms DEFENCE:s {
            LOST: 0
            loop RANK over {1..3} { if RANK@ATTACK <= RANK@DEFENCE { LOST: LOST + 1 } }
            result: LOST
        }
        output [4d8 storms 3d8]""",
    "Matching dice cancel": """
        function: MINE:s less THEIRS:s {
            loop FACE over [reverse {1..6}] {
                if [count FACE in MINE] > [count FACE in THEIRS] { result: FACE }
            }
            result: 0
        }
        output [5d6 less 4d6]""",
    "The longest run in a mixed pool": """
        function: run in A:s B:s C:s {
            BEST: 0 RUN: 0 LAST: 0
            loop FACE over [sort {A, B, C}] {
                if FACE = LAST - 1 { RUN: RUN + 1 } else if FACE != LAST { RUN: 1 }
                LAST: FACE
                BEST: [highest of BEST and RUN]
            }
            result: BEST
        }
        output [run in 2d6 2d8 1d12]""",
    "Swapping a die, through a helper": """
        function: ROLL:s without PLACE:n {
            REST: {}
            loop I over {1..#ROLL} { if I != PLACE { REST: {REST, I@ROLL} } }
            result: REST
        }
        function: ROLL:s mended by SPARE:n {
            if SPARE <= #ROLL@ROLL { result: ROLL }
            result: {[ROLL without #ROLL], SPARE}
        }
        output [4d12 mended by d12]""",
    "Attack and damage against six armours": """
        function: strike HIT:n luck LUCK:n for HARM:n {
            if HIT = 20 { result: 2 * HARM }
            if HIT > 1 & HIT + LUCK >= ARMOUR { result: HARM }
            result: 0
        }
        loop ARMOUR over {13..18} { output [strike 1@2d20 luck 2d4 for 4d8] }""",
    "Pushing a roll, by recursion": """
        function: push ROLL:s times LEFT:n {
            if LEFT = 0 | (ROLL = 1) > 0 | (ROLL = 6) = #ROLL { result: ROLL = 6 }
            result: (ROLL = 6) + [push (ROLL < 6)d6 times LEFT - 1]
        }
        output [push 5d6 times 1]""",
    "Keeping the best of large pools": """
        loop N over {4..8} { output [highest 3 of Nd[explode d10]] }""",
}


def ours(text):
    return [{k: float(p) for k, p in each.items()} for each in anydice(text).values()]


def theirs(text):
    from dyceum.anydice import run

    return [{k: n / die.total for k, n in die.items() if n} for _, die in run(text)]


def timed(interpreter, text):
    began = time.process_time()
    return interpreter(text), time.process_time() - began


def main():
    warnings.simplefilter("ignore")  # dyceum's libraries call themselves experimental.
    for interpreter in (ours, theirs):
        interpreter("output 30d[explode d20] + [highest 2 of 3d6]")
    print("| Program | Dicepress | dyceum | Ratio |\n|---|--:|--:|--:|")
    totals = [0.0, 0.0]
    for name, text in PROGRAMS.items():
        (mine, quick), (other, slow) = timed(ours, text), timed(theirs, text)
        for a, b in zip(mine, other, strict=True):
            if any(abs(a.get(k, 0) - b.get(k, 0)) > 1e-9 for k in {*a, *b}):
                sys.exit(f"The answers differ: {name}.")
        totals = [totals[0] + quick, totals[1] + slow]
        print(f"| {name} | {quick * 1000:.0f} ms | {slow:.2f} s | {slow / quick:.0f} |", flush=True)
    print(f"| All | {totals[0]:.2f} s | {totals[1]:.1f} s | {totals[1] / totals[0]:.0f} |")


if __name__ == "__main__":
    main()
