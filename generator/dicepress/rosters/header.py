"""Finding the table in a sheet: its header, its columns and its rows."""

import re
from dataclasses import dataclass

from dicepress.core.errors import DicepressError, raise_all
from dicepress.core.text import key_name
from dicepress.rosters.limits import ROSTER_CELLS

_MOST_TITLE_ROWS = 30
_FIRST_HEADING = "Name"
_MOST_ERRORS = 20


@dataclass(frozen=True)
class HeadedRows:
    headings: list[str]
    rows: dict[int, list[str]]
    """By row number, each with one cell for each heading."""


def find_table(sheet: dict[int, list[str]]) -> HeadedRows:
    rows = {number: row for number, row in sheet.items() if any(row) and not _is_comment(row)}
    if not rows:
        raise DicepressError(
            "This roster is empty.", fix="Give it a row of headings, then a row for each entry."
        )
    top = _header_row(rows)
    header = [" ".join(cell.split()) for cell in rows[top]]
    # A long sheet may repeat its header.
    body = {number: row for number, row in rows.items() if number > top and row != rows[top]}
    if _is_units(body.get(top + 1, ["none"])):
        del body[top + 1]
    first = next(index for index, heading in enumerate(header) if heading)
    if first and (
        corner := [cell for row in body.values() for cell in row[first - 1 : first] if cell]
    ):
        if all(map(str.isdigit, corner)):  # Row numbers, as data tools write them.
            body = {number: [""] * first + row[first:] for number, row in body.items()}
        else:
            header[first - 1] = _FIRST_HEADING
    _check_header(header, top)
    _check_cells(header, top, body)
    used = [index for index, heading in enumerate(header) if heading]
    # Short rows are filled out, so a small file can still make a huge table.
    ROSTER_CELLS.check(len(used) * len(body), "This roster", "Use fewer rows or columns.")
    return HeadedRows(
        [header[index] for index in used],
        {n: [row[i] if i < len(row) else "" for i in used] for n, row in body.items()},
    )


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _is_comment(row: list[str]) -> bool:
    """A remark, or what is left of a Markdown table's fence and rule."""
    is_rule = all(re.fullmatch(r":?-{3,}:?|", cell) for cell in row)
    return is_rule or (row[0].startswith(("# ", "```")) and _filled(row) == 1)


def _is_units(row: list[str]) -> bool:
    return all(re.fullmatch(r"-?|\([^\d]+\)|\[[^\d]+\]", cell) for cell in row)


def _is_value(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+−]?[\d.,/%]*\d%?|\d+[dD]\d+.*", cell))


def _is_named(row: list[str]) -> bool:
    return key_name(row[0]) == key_name(_FIRST_HEADING)


def _header_row(rows: dict[int, list[str]]) -> int:
    """The first row that is not a title: a title is narrower than the table beneath it."""
    numbers = list(rows)[:_MOST_TITLE_ROWS]
    wide = [number for number in numbers if _filled(rows[number]) > 1]
    narrow_below = sum(number > wide[0] for number in numbers) - len(wide[1:]) if wide else 0
    # A wide row among narrow ones is a stray comma in a single column, not a header.
    if not wide or (wide[0] != numbers[0] and narrow_below >= len(wide[1:])):
        # In a single column only an empty row can tell a title from the header.
        is_titled = numbers[0] + 1 not in rows and len(numbers) > 2 and numbers[1] + 1 in rows
        return numbers[is_titled]
    top = wide[0]
    # A title may be as wide as the table, but no entry is called Name.
    if len(wide) > 2 and _is_named(rows[wide[1]]) and not _is_named(rows[top]):
        top = top if any(map(_is_value, rows[wide[1]])) else wide[1]
    for number in wide[wide.index(top) + 1 :]:
        above, row = rows[top], rows[number]
        if _filled(row) <= _filled(above) and not above[0].endswith(":"):
            continue
        is_apart = number - 1 not in rows or above[0].endswith(":") or any(map(_is_value, above))
        if (is_apart or _filled(above) * 2 <= _filled(row)) and not any(map(_is_value, row)):
            top = number
        elif _filled(row) > _filled(above):
            break
    return top


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _check_header(header: list[str], top: int) -> None:
    seen: dict[str, int] = {}
    for index, heading in enumerate(header):
        if heading and seen.setdefault(key_name(heading), index) != index:
            raise DicepressError(
                f"Columns {_letters(seen[key_name(heading)])} and {_letters(index)} are both "
                f"headed '{heading[:60]}'.",
                place=f"row {top}",
                fix="Give each column a heading of its own.",
            )


def _check_cells(header: list[str], top: int, body: dict[int, list[str]]) -> None:
    errors: list[DicepressError] = []
    for number, row in body.items():
        stray = (i for i, cell in enumerate(row) if cell and not any(header[i : i + 1]))
        if (index := next(stray, None)) is not None and len(errors) < _MOST_ERRORS:
            errors.append(
                DicepressError(
                    f"'{row[index][:60]}' is in a column that has no heading in row {top}.",
                    place=f"row {number}, column {_letters(index)}",
                    fix="Give the column a heading. If a cell holds a comma, put it in quotes.",
                )
            )
    raise_all(errors)
