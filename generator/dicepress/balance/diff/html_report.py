"""A diff as one HTML file that needs nothing else. templates/report/pieces.html draws its parts."""

from base64 import b64encode
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from markupsafe import Markup, escape

from dicepress.balance.diff import reports
from dicepress.balance.diff.changes import Change, Place
from dicepress.balance.diff.compare import ChapterDiff, Diff
from dicepress.balance.diff.errata import box_name
from dicepress.balance.diff.moves import Move, moved, paired_cells
from dicepress.balance.diff.passages import HEADS
from dicepress.balance.diff.wording import DIE, edits, shortened
from dicepress.figures.charts.formats import standalone_svg
from dicepress.figures.style.colours import accent
from dicepress.figures.style.look import Look
from dicepress.figures.values import Cell, Chart, Figure, table_of
from dicepress.manuscript.manuscript import Manuscript
from dicepress.publish.templates import render

# The sizes of move at which the shading deepens.
_DEPTHS = (0.02, 0.08, 0.2)


def html_report(diff: Diff) -> str:
    manuscript = diff.after.manuscript
    chapters = [chapter_view(each, manuscript) for each in diff.chapters]
    return render(
        "report/diff.html",
        manuscript,
        before=diff.before.label,
        after=diff.after.label,
        accent=accent(manuscript.look),
        count=len(diff.moves),
        rules=[(name, *map(reports.rule_text, values)) for name, *values in diff.rules],
        checks=[(reports.check_name(pair), *map(reports.check_text, pair)) for pair in diff.checks],
        chapters=chapters,
        prose=[
            (move.chapter, move.what, *reports.move_texts(move), _shade(move))
            for move in reports.printed_moves(diff)
            if move.kind == "figure"
        ],
        # A book's own copy of the layout may use these two.
        figures=[each for chapter in chapters for each in chapter["figures"]],
        examples=[
            (each["chapter"], each["title"], list(_edits(each["before"], each["after"])))
            for each in reports.examples(diff)
        ],
    )


def chapter_view(chapter: ChapterDiff, manuscript: Manuscript) -> dict[str, Any]:
    """What the macro `chapter` takes: its `figures` go to `figure`, and its `places` to `place`."""
    is_whole = bool(chapter.before) != bool(chapter.after)
    return {
        "title": chapter.title,
        "verb": ("added" if chapter.after else "removed") if is_whole else "",
        "follows": chapter.follows,
        "figures": [
            _figure(each, chapter.title, manuscript.look)
            for each in chapter.places
            if each.head.passage.figure
        ],
        "places": [
            _place(each, manuscript) for each in chapter.places if not each.head.passage.figure
        ],
    }


def _shade(move: Move) -> str:
    if not (move.before and move.after):
        return "added" if move.after else "removed"
    old, new = move.before.value, move.after.value
    if old is None or new is None:
        return "changed"
    return f"{'up' if new > old else 'down'}-{sum(move.size >= depth for depth in _DEPTHS)}"


def _figure(place: Place, chapter: str, look: Look) -> dict[str, Any]:
    head = place.head
    old, new = (each.figure if each else None for each in (head.before, head.after))
    figure = new or old
    assert figure is not None
    notes = [each for each in place.passages if each.passage.kind == "text"]
    facts = {
        "chapter": chapter,
        "title": figure.title or figure.id,
        "head": _line(head),
        "notes": [_line(each) for each in notes if each.verb != "same" or each is notes[-1]],
    }
    if isinstance(figure, Chart):
        return facts | {"pictures": [_chart(each, look) for each in (old, new)]}
    columns, rows = paired_cells(old, new)
    corners = (table_of(each or figure) for each in (old, new))
    corner = (" / ".join(filter(None, [e.row_heading, e.column_heading])) for e in corners)
    return facts | {
        "pictures": None,
        "table": figure,
        "corner": _marked(*corner),
        "columns": columns,
        "rows": [(label, [_cell(*pair) for pair in cells]) for label, cells in rows],
    }


def _cell(old: Cell | None, new: Cell | None) -> tuple[str, str, str]:
    """What it was (if it moved), what it is, and its shade."""
    if not (old and new):
        shade = "added" if new else "removed" if old else ""
        return old.text if old else "", new.text if new else "", shade
    if not moved(old, new):
        return "", new.text, ""
    move = Move("table", "", "", "", old, new)
    return (*reports.move_texts(move), _shade(move))


def _chart(figure: Figure | None, look: Look) -> tuple[str, str] | None:
    return (
        (_address(standalone_svg(figure, look)), figure.alt) if isinstance(figure, Chart) else None
    )


def _address(picture: bytes) -> str:
    """Browsers tell one kind of bitmap from another by themselves."""
    kind = "svg+xml" if b"<svg" in picture[:4096] else "png"
    return f"data:image/{kind};base64,{b64encode(picture).decode()}"


def _place(place: Place, manuscript: Manuscript) -> dict[str, Any]:
    """A box is shown whole. Of a section, only the passages that differ."""
    head = place.head.passage
    shown = [
        each
        for each in (place.passages if head.kind == "box" else place.changes)
        if each.passage.kind not in HEADS or each.verb != "same"
    ]
    blocks: list[dict[str, Any]] = []
    for columns, run in groupby(shown, lambda e: e.passage.columns if e.passage.cells else None):
        if columns is None:
            blocks += map(_line, run)
        else:
            rows = [_row(each) for each in run]
            has_header = rows[0]["kind"] == "columns"
            blocks.append({"rows": rows, "columns": () if has_header else columns})
    return {
        "headings": place.headings,
        "box": box_name(head, manuscript.settings),
        "is_box": head.kind == "box",
        "blocks": blocks,
    }


def _line(change: Change) -> dict[str, Any]:
    old, new = (each.pictures if each else () for each in (change.before, change.after))
    pictures = [
        [_address(each) for each in side if each not in other]
        for side, other in ((old, new), (new, old))
    ]
    return {
        "kind": change.passage.kind,
        "verb": change.verb,
        "number": change.passage.number,
        "text": _marked(*change.texts),
        "follows": shortened(change.follows),
        "pictures": pictures,
    }


def _row(change: Change) -> dict[str, Any]:
    return _line(change) | {"cells": [_marked(old, new) for _, old, new in change.cells()]}


def _edits(old: str | None, new: str | None) -> Iterator[tuple[str, str]]:
    """Each run of words, with the tag for kept, struck out or put in."""
    for was, now in edits(old or "", new or ""):
        runs = [("span", now)] if was == now else [("del", was), ("ins", now)]
        yield from ((tag, words) for tag, words in runs if words)


def _marked(old: str | None, new: str | None) -> Markup:
    return Markup().join(
        _with_dice(words)
        if tag == "span"
        else Markup("<{0}>{1}</{0}>").format(tag, _with_dice(words))
        for tag, words in _edits(old, new)
    )


def _with_dice(text: str) -> Markup:
    die = r'<span class="die \3">\2<small>d\1</small></span>'
    return Markup(DIE.sub(die, str(escape(text))))
