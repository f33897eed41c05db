"""A stat block's parts, and the Markdown that lays them out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

from dicepress.prose.marks import ALONE

CLASSES = "stat-block box"
UNSHAPED = "data-stat-block"
"""Marks a stat block whose parts `shape` has yet to name."""

_MOST_SCORES = 8
_LONGEST_SCORE = 9

Labelled = tuple[str, str]


def is_score(shown: str) -> bool:
    """Whether a value is a figure short enough to stand under its label."""
    return len(shown) <= _LONGEST_SCORE and bool(re.search(r"\d", shown))


@dataclass
class StatBlock:
    """Each text is Markdown, and all but `text` and those of `sections` are one line of it."""

    name: str
    kind: str = ""
    scores: list[list[Labelled]] = field(default_factory=list)
    """In groups, each of which starts a row."""
    lines: list[Labelled] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    sections: list[Labelled] = field(default_factory=list)

    def markdown(self) -> str:
        kind = f'<span class="stat-block-kind">{self.kind}</span>' if self.kind else ""
        # One figure alone would be lost in a strip across the page.
        lines = [group[0] for group in self.scores if len(group) == 1] + self.lines
        blocks = [
            f'{ALONE}<div class="{CLASSES}" {UNSHAPED}>',
            f"## {self.name}",
            kind,
            *(_table(row) for group in self.scores if len(group) > 1 for row in _rows(group)),
            *(f"<strong>{label}</strong> {value}" for label, value in lines),
            "___" if lines and any(self.text) else "",
            *self.text,
            *(f"### {heading}\n\n{text}" for heading, text in self.sections),
            f"{ALONE}</div>",
        ]
        return "\n" + "\n\n".join(filter(None, blocks)) + "\n"


def _rows(scores: Sequence[Labelled]) -> list[Sequence[Labelled]]:
    """Nine scores are five and four, not eight and one."""
    width = ceil(len(scores) / ceil(len(scores) / _MOST_SCORES))
    return [scores[start : start + width] for start in range(0, len(scores), width)]


def _table(scores: Sequence[Labelled]) -> str:
    labels, values = zip(*scores, strict=True)
    rows = (labels, [":-:"] * len(scores), values)
    return "\n".join(
        "| " + " | ".join(re.sub(r"\\?\|", r"\\|", cell) for cell in row) + " |" for row in rows
    )
