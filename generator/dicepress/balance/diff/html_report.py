"""A diff as one HTML file that needs nothing else: shaded tables, and charts side by side."""

from base64 import b64encode
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from dicepress.balance.diff import reports
from dicepress.balance.diff.compare import (
    Diff,
    ExampleChange,
    FigureChange,
    Move,
    keyed_cells,
    moved,
)
from dicepress.figures.charts.formats import standalone_svg
from dicepress.figures.style.colours import accent
from dicepress.figures.style.look import Look
from dicepress.figures.values import Cell, Chart, Figure, table_of
from dicepress.publish.templates import render

# The sizes of move at which the shading deepens.
_DEPTHS = (0.02, 0.08, 0.2)


def html_report(diff: Diff) -> str:
    manuscript = diff.after.manuscript
    largest = {(move.chapter, move.what): move.size for move in reversed(diff.moves)}

    def size(change: FigureChange) -> float:
        figure = change.after or change.before
        return largest.get((change.chapter, figure.title or figure.id), 0) if figure else 0

    return render(
        "report/diff.html",
        manuscript,
        before=diff.before.label,
        after=diff.after.label,
        accent=accent(manuscript.look),
        count=len(diff.moves),
        rules=[(name, *map(reports.rule_text, values)) for name, *values in diff.rules],
        checks=[(reports.check_name(pair), *map(reports.check_text, pair)) for pair in diff.checks],
        prose=[
            (move.chapter, move.what, *reports.move_texts(move), _shade(move))
            for move in diff.moves
            if move.kind == "figure"
        ],
        figures=[
            _figure(each, manuscript.look) for each in sorted(diff.figures, key=size, reverse=True)
        ],
        examples=[(each.chapter, each.title, list(_edits(each))) for each in diff.examples],
    )


def _shade(move: Move) -> str:
    old, new = (cell.value if cell else None for cell in (move.before, move.after))
    if old is None or new is None:
        return "changed"
    return f"{'up' if new > old else 'down'}-{sum(move.size >= depth for depth in _DEPTHS)}"


def _figure(change: FigureChange, look: Look) -> dict[str, Any]:
    figure = change.after or change.before
    assert figure is not None
    facts = {"chapter": change.chapter, "title": figure.title or figure.id}
    if isinstance(figure, Chart):
        return facts | {
            "pictures": [_picture(each, look) for each in (change.before, change.after)]
        }
    old, new = keyed_cells(change.before), keyed_cells(change.after)
    keys = iter(new or old)
    rows = [
        (row.label, [_cell(old.get(key), new.get(key)) for key in (next(keys) for _ in row.cells)])
        for row in figure.rows
    ]
    return facts | {"pictures": None, "table": table_of(figure), "rows": rows}


def _cell(old: Cell | None, new: Cell | None) -> tuple[str, str, str]:
    """What it was (if it moved), what it is, and its shade."""
    if new and not moved(old, new):
        return "", new.text, ""
    move = Move("table", "", "", "", old, new)
    return (*reports.move_texts(move), _shade(move))


def _picture(figure: Figure | None, look: Look) -> tuple[str, str] | None:
    if not isinstance(figure, Chart):
        return None
    return (
        f"data:image/svg+xml;base64,{b64encode(standalone_svg(figure, look)).decode()}",
        figure.alt,
    )


def _edits(example: ExampleChange) -> Iterator[tuple[str, str]]:
    """The example's words, each run marked as kept, struck out or put in."""
    old, new = ((text or "").split() for text in (example.before, example.after))
    for operation, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if operation != "equal" and i < j:
            yield "del", " ".join(old[i:j])
        if k < m:
            yield "span" if operation == "equal" else "ins", " ".join(new[k:m])
