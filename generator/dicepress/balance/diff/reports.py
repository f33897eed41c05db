"""A diff as text, as JSON and as Markdown errata."""

from collections.abc import Iterable
from typing import Any

from dicepress.balance.diff.compare import Diff, Move
from dicepress.figures.tables.formats import markdown_text
from dicepress.figures.values import Cell
from dicepress.manuscript.manuscript import Check
from dicepress.questions.as_json import plain_data
from dicepress.values.display import show

ABSENT = "(none)"
_MOST_DIGITS = 10


def rule_text(value: Any) -> str:
    return ABSENT if value is None else show(value) or '""'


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


def text_sections(diff: Diff) -> dict[str, list[tuple[str, ...]]]:
    """Rows of before, arrow, after and place, under their headings."""
    examples = [
        (each.chapter, each.title, _verb(each.before, each.after)) for each in diff.examples
    ]
    sections: dict[str, list[tuple[str, ...]]] = {
        "Rules": [(rule_text(old), "→", rule_text(new), name) for name, old, new in diff.rules],
        "Figures, largest move first": [
            (_brief(old), "→", _brief(new), move.chapter, move_place(move))
            for move in diff.moves
            for old, new in [move_texts(move)]
        ],
        "Worked examples": [(verb, chapter, title) for chapter, title, verb in examples],
        "Checks": [
            (check_text(pair[0]), "→", check_text(pair[1]), check_name(pair))
            for pair in diff.checks
        ],
    }
    return {heading: rows for heading, rows in sections.items() if rows}


def _verb(before: str | None, after: str | None) -> str:
    return "new" if before is None else "removed" if after is None else "changed"


def _brief(text: str) -> str:
    return text if len(text) <= 24 else f"{text[:23]}…"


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
                {"line": move.line, "question": move.question}
                if move.kind == "figure"
                else {"title": move.what, "row": move.row, "column": move.column}
            )
            | {"before": _cell_data(move.before), "after": _cell_data(move.after)}
            | {"printed": [cell and cell.text for cell in (move.before, move.after)]}
            | {"size": move.size}
            for move in diff.moves
        ],
        "examples": [vars(each) for each in diff.examples],
        "checks": [
            {"name": (new or old).name, "before": check(old), "after": check(new)}  # type: ignore[union-attr]
            for old, new in diff.checks
        ],
    }


def _markdown_table(heading: str, columns: list[str], rows: Iterable[Iterable[str]]) -> list[str]:
    body = [f"| {' | '.join(map(markdown_text, row))} |" for row in rows]
    head = [f"## {heading}", "", f"| {' | '.join(columns)} |", f"|{'---|' * len(columns)}"]
    return [*head, *body, ""] if body else []


def errata(diff: Diff) -> str:
    """For readers, so only what differs in print. A chart has no figures to correct by hand."""
    printed = [move for move in diff.moves if move.shows_in_print and move.kind != "chart"]
    rules = ((name, rule_text(old), rule_text(new)) for name, old, new in diff.rules)
    figures = ((move.chapter, move_place(move), *move_texts(move)) for move in printed)
    charts = dict.fromkeys((move.chapter, move.what) for move in diff.moves if move.kind == "chart")
    examples = ((each.chapter, each.title, each.after or "Removed.") for each in diff.examples)
    checks = ((check_name(pair), *map(check_text, pair)) for pair in diff.checks)
    lines = [
        *_markdown_table("Rules", ["Rule", "Was", "Now"], rules),
        *_markdown_table("Figures", ["Chapter", "Where", "Was", "Now"], figures),
        *_markdown_table("Charts redrawn", ["Chapter", "Chart"], charts),
        *_markdown_table("Worked examples", ["Chapter", "Example", "Now reads"], examples),
        *_markdown_table("Checks", ["Check", "Was", "Now"], checks),
    ]
    title = markdown_text(diff.after.manuscript.settings.title)
    return "\n".join([f"# Errata: {title}", "", *(lines or ["Nothing in print has changed.", ""])])
