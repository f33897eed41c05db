"""Which figure in a chapter's prose is which, from one version to the next."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from dicepress.manuscript.manuscript import Answer

_ALIKE = 0.7


@dataclass(frozen=True)
class Printed:
    answers: Sequence[Answer]
    sources: Mapping[str, list[str]]

    def source_line(self, at: int) -> str:
        return self.sources[self.answers[at].file][self.answers[at].line - 1]

    def by_subject(self) -> dict[tuple[str, ...], list[int]]:
        places: dict[tuple[str, ...], list[int]] = {}
        for at, answer in enumerate(self.answers):
            places.setdefault(answer.subject, []).append(at)
        return places


def same_figures(old: Printed, new: Printed) -> Iterator[tuple[int | None, int | None]]:
    """Places in the two lists of answers, with None for a figure that one of them lacks.

    A figure is paired only with one about the same entry, so a roster may grow or be sorted.
    """
    before, after = old.by_subject(), new.by_subject()
    for subject in {**after, **before}:
        was, now = before.get(subject, []), after.get(subject, [])
        asked = [old.answers[at].question for at in was], [new.answers[at].question for at in now]
        for verdict, i, j, k, m in SequenceMatcher(None, *asked, autojunk=False).get_opcodes():
            gone, added = was[i:j], now[k:m]
            if verdict == "equal" or (
                len(gone) == len(added)
                and all(map(_alike, map(old.source_line, gone), map(new.source_line, added)))
            ):
                yield from zip(gone, added, strict=True)
            else:
                yield from ((at, None) for at in gone)
                yield from ((None, at) for at in added)


def _alike(one: str, other: str) -> bool:
    """A question that was rewritten within the same sentence is still the same figure."""
    first, second = (re.sub(r"\{\{.*?\}\}", "_", line).split() for line in (one, other))
    return SequenceMatcher(None, first, second).ratio() >= _ALIKE
