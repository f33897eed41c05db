"""A formula's text: how it is typed, how it is printed, and how a mistake in it is shown."""

import re
import string
from dataclasses import dataclass

from dicepress.core.errors import DicepressError
from dicepress.dice.limits import LARGEST

# One character for one, so that a place in the plain text is a place in what was typed.
_PLAIN = str.maketrans(
    dict(zip(string.ascii_uppercase, string.ascii_lowercase, strict=True))
    | dict.fromkeys("−–‑", "-")
    | dict.fromkeys("×⋅·", "*")
    | {"÷": "/"}
    | dict.fromkeys("\t\n\r\u00a0\u2009\u202f\u200b\ufeff", " ")
)
_PRINTED = str.maketrans({"-": "−", "*": "×", " ": None})
_MOST_SHOWN = 36


def plain(typed: str) -> str:
    return typed.translate(_PLAIN)


def printed(typed: str) -> str:
    """As a book prints it. It reads back as the same formula."""
    text = plain(typed).translate(_PRINTED)
    # After a count of successes, df is "deduct failures" and not a Fate die.
    return re.sub(r"(cs[<>=≥≤]*−?\d+df)|df", lambda match: match[1] or "dF", text)


@dataclass(frozen=True)
class Piece:
    """A stretch of a formula, as it was typed."""

    formula: str
    start: int
    stop: int

    def __str__(self) -> str:
        return self.formula[self.start : self.stop].strip()

    @property
    def plain(self) -> str:
        return plain(str(self))

    def to(self, last: "Piece") -> "Piece":
        return Piece(self.formula, self.start, last.stop)

    def replaced(self, text: str) -> str:
        """The whole formula, with other text in this piece's place."""
        return f"{self.formula[: self.start]}{text}{self.formula[self.stop :]}".strip()

    def number(self, digits: str | None = None) -> int:
        digits = (self.plain if digits is None else digits).replace(" ", "")
        value = int(digits) if len(digits) < 100 else LARGEST.value + 1
        LARGEST.check(abs(value), f"The number at character {self.start + 1}", "Use a smaller one.")
        return value

    def mistake(self, problem: str, fix: str) -> DicepressError:
        """An error that points at the start of this piece."""
        start, stop = max(0, self.start - _MOST_SHOWN), self.start + _MOST_SHOWN
        lead = "…" * bool(start) + self.formula[start : self.start]
        shown = lead + self.formula[self.start : stop] + "…" * (stop < len(self.formula))
        shown = "".join(letter if letter.isprintable() else " " for letter in shown)
        return DicepressError(
            f"Cannot read the dice '{shown}' at character {self.start + 1}: {problem}"
            f"\n    {shown}\n    {' ' * len(lead)}^",
            fix=fix,
        )
