"""A diff for its designer, as text and as JSON."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dicepress.balance.diff.changes import Change, Place
from dicepress.balance.diff.compare import ChapterDiff, Diff
from dicepress.balance.diff.moves import Move
from dicepress.balance.diff.pairing import Pairing
from dicepress.balance.diff.passages import HEADS
from dicepress.balance.diff.wording import changed_sentences, edits, is_move, round_a_gap, shortened
from dicepress.figures.values import Cell
from dicepress.manuscript.manuscript import Check
from dicepress.questions.as_json import plain_data
from dicepress.values.display import show
from dicepress.values.typed import typed_number

ABSENT = "(none)"
_MOST_DIGITS = 10


def rule_text(value: Any) -> str:
    return ABSENT if value is None else str(show(value)) or '""'


def check_text(check: Check | None) -> str:
    return f"{check.text} ({'met' if check.met else 'MISSED'})" if check else ABSENT


def check_name(pair: tuple[Check | None, Check | None]) -> str:
    return next(f"{each.name} (wanted {each.wanted})" for each in reversed(pair) if each)


def move_texts(move: Move) -> tuple[str, str]:
    """Before and after as printed, or with just enough digits to show a move that print hides."""
    old, new = move.before, move.after
    if old and new and old.value is not None and new.value is not None and not move.shows_in_print:
        for digits in range(1, _MOST_DIGITS):
            if show(old.value, digits) != show(new.value, digits):
                return show(old.value, digits), show(new.value, digits)
    return old.text if old else ABSENT, new.text if new else ABSENT


def move_place(move: Move) -> str:
    cell = ", ".join(filter(None, [move.row, move.column]))
    return f"{move.what}: {cell}" if cell else move.what


def _figures_in(place: Place, change: Change) -> Iterator[tuple[str, str, str]]:
    """Each figure of a passage that gave way to another: before, after and the words round it."""
    if change.verb != "changed" or (change.passage.cells and place.head.passage.figure):
        return
    runs = edits(*change.texts)
    owner = place.head.passage.text if place.head.passage.kind != "heading" else ""
    owner = "" if change.passage.kind in HEADS else owner or "".join(place.headings[-1:])
    for at, (old, new) in enumerate(runs):
        if is_move(old, new):
            left, right = ("".join(now for _, now in side) for side in (runs[:at], runs[at + 1 :]))
            words = round_a_gap(left, right).replace(" | ", ", ")
            yield old, new, f"{owner}: {words}" if owner else words


def printed_moves(diff: Diff) -> list[Move]:
    """Largest first. A figure in the prose is placed by its sentence, or else by its question."""
    answers: dict[tuple[str, ...], list[Move]] = {}
    for move in diff.moves:
        if move.kind == "figure" and move.before and move.after and move.after.value is not None:
            answers.setdefault((move.chapter, move.before.text, move.after.text), []).append(move)
    found = []
    for chapter in diff.chapters:
        for place in chapter.places:
            for old, new, words in (f for each in place.changes for f in _figures_in(place, each)):
                if asked := answers.get((chapter.title, old, new)):
                    found.append(replace(asked.pop(0), what=words))
                else:
                    cells = [Cell(each, typed_number(each)) for each in (old, new)]
                    found.append(Move("figure", chapter.title, "", words, cells[0], cells[1]))
    found += [move for moves in answers.values() for move in moves]
    found += [move for move in diff.moves if move.kind != "figure"]
    return sorted(found, key=lambda move: -move.size)


def _passage_rows(chapter: ChapterDiff) -> Iterator[tuple[str, str, str]]:
    """What the list of figures does not already say."""
    if chapter.follows is not None:
        yield "moved", chapter.title, f"The chapter now follows {chapter.follows}"
    if bool(chapter.before) != bool(chapter.after):
        yield "added" if chapter.after else "removed", chapter.title, "The whole chapter"
        return
    for place in chapter.places:
        head = place.head.passage
        owner = head.text if head.kind != "heading" else "".join(place.headings[-1:])
        for change in place.changes:
            if head.figure and change.passage.kind == "row" and not change.follows:
                continue
            where = f"{owner}: " if owner and change.passage is not head else ""
            old, new = change.texts
            if change.verb != "changed" or old == new:
                yield change.verb, chapter.title, where + (shortened(new or old) or head.style)
                continue
            for was, now in changed_sentences(old, new):
                if not all(a == b or is_move(a, b) for a, b in edits(was, now)):
                    verb = "changed" if was and now else "added" if now else "removed"
                    yield verb, chapter.title, where + "  →  ".join(filter(None, [was, now]))
            if change.follows:
                yield "moved", chapter.title, where + shortened(new)


def text_sections(diff: Diff) -> dict[str, list[tuple[str, ...]]]:
    """Rows of before, arrow, after and place, under their headings."""
    sections: dict[str, list[tuple[str, ...]]] = {
        "Rules": [(rule_text(old), "→", rule_text(new), name) for name, old, new in diff.rules],
        "Figures, largest move first": [
            (_brief(old), "→", _brief(new), move.chapter, move_place(move))
            for move in printed_moves(diff)
            for old, new in [move_texts(move)]
        ],
        "Passages": [row for chapter in diff.chapters for row in _passage_rows(chapter)],
        "Checks": [
            (check_text(pair[0]), "→", check_text(pair[1]), check_name(pair))
            for pair in diff.checks
        ],
    }
    return {heading: rows for heading, rows in sections.items() if rows}


def _brief(text: str) -> str:
    return text if len(text) <= 24 else f"{text[:23]}…"


def examples(diff: Diff) -> Iterator[dict[str, Any]]:
    """Each worked example that differs, as plain text."""
    for chapter in diff.chapters:
        old, new = (
            [box for box in side.page.boxes if box.kind == "example"] if side else []
            for side in (chapter.before, chapter.after)
        )
        pairing = Pairing(old, new).in_any_order(lambda box: box)
        for was, now in pairing.in_any_order(lambda box: box.title):
            if was != now and (box := now or was):
                texts = {"before": was and was.text, "after": now and now.text}
                yield {"chapter": chapter.title, "title": box.title, **texts}


def _passage_data(diff: Diff) -> Iterator[dict[str, Any]]:
    for chapter in diff.chapters:
        if chapter.follows is not None:
            where: dict[str, Any] = {"chapter": chapter.title, "headings": [], "box": None}
            yield where | {"change": "moved", "before": chapter.title, "after": chapter.title}
        for place in chapter.places:
            head = place.head.passage
            for change in place.changes:
                yield {
                    "chapter": chapter.title,
                    "headings": list(place.headings),
                    "box": None if head.kind == "heading" else head.text,
                    "change": change.verb,
                    "before": change.before and change.before.text,
                    "after": change.after and change.after.text,
                }


def _cell_data(cell: Cell | None) -> Any:
    return cell and (cell.text if cell.value is None else plain_data(cell.value))


def diff_data(diff: Diff) -> dict[str, Any]:
    def check(each: Check | None) -> Any:
        return each and {"value": plain_data(each.value), "wanted": each.wanted, "met": each.met}

    return {
        "rules": [
            {"rule": name, "before": plain_data(old), "after": plain_data(new)}
            for name, old, new in diff.rules
        ],
        "figures": [
            {"kind": move.kind, "chapter": move.chapter, "file": move.file}
            | (
                {"line": move.line, "question": move.what}
                if move.kind == "figure"
                else {"title": move.what, "row": move.row, "column": move.column}
            )
            | {"before": _cell_data(move.before), "after": _cell_data(move.after)}
            | {"printed": [cell and cell.text for cell in (move.before, move.after)]}
            | {"size": move.size}
            for move in diff.moves
        ],
        "examples": list(examples(diff)),
        "passages": list(_passage_data(diff)),
        "checks": [
            {"name": (new or old).name, "before": check(old), "after": check(new)}  # type: ignore[union-attr]
            for old, new in diff.checks
        ],
    }
