"""The words round a figure, by which a reader finds it in the book."""

import re
from collections.abc import Iterable, Sequence

from dicepress.manuscript.manuscript import Answer

_LETTERS_A_SIDE = 45
_NEAR = 30
_GAP = "\0"
_QUESTION = re.compile(r"\{\{[-+ ]*(.*?)[- ]*\}\}")
_MARKUP = re.compile(r"\{[%#].*?[%#]\}|[*_>#]|\]\([^)]*\)|\[")
_TERM = re.compile(r"""term\(["']([^"']+)["']""")


def in_context(answers: Sequence[Answer], at: int, source_line: str) -> str:
    """One of a chapter's answers, standing as ___ in the line that printed it."""
    answer = answers[at]
    line = answer.words or _as_printed(answers, at, source_line)
    left, gap, right = line.partition(_GAP)
    if not gap or not re.search(r"\w", line):
        return answer.question
    if len(left) > _LETTERS_A_SIDE:
        left = f"…{left[-_LETTERS_A_SIDE:].partition(' ')[2].lstrip('… ')}"
    if len(right) > _LETTERS_A_SIDE:
        right = f"{right[:_LETTERS_A_SIDE].rpartition(' ')[0].rstrip('… ')}…"
    return " ".join(f"{left}___{right}".split())


def _as_printed(answers: Sequence[Answer], at: int, source_line: str) -> str:
    answer = answers[at]
    pieces = _QUESTION.split(" ".join(source_line.split()))
    questions = pieces[1::2]
    if answer.question not in questions:
        return ""
    own = questions.index(answer.question)
    # A line in a loop is printed many times, so its other figures are the nearest ones.
    earlier, later = answers[max(at - _NEAR, 0) : at][::-1], answers[at + 1 : at + _NEAR]
    pieces[1::2] = [
        *(_printed(each, answer, earlier) for each in questions[:own]),
        _GAP,
        *(_printed(each, answer, later) for each in questions[own + 1 :]),
    ]
    pieces[::2] = [_MARKUP.sub("", words) for words in pieces[::2]]
    return "".join(pieces).strip("| ").replace(" |", ",")


def _printed(question: str, neighbour: Answer, answers: Iterable[Answer]) -> str:
    if term := _TERM.match(question):
        return term[1]
    wanted = (question, neighbour.file, neighbour.line)
    return next((e.text for e in answers if (e.question, e.file, e.line) == wanted), "…")
