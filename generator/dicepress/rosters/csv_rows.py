"""The rows of a CSV or TSV file, whatever parts its cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from dicepress.core.errors import DicepressError
from dicepress.rosters.limits import ROSTER_CELLS

_SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200
# What stands inside a quoted cell says nothing of how cells are parted.
_QUOTED = re.compile(r'(^|[\t;,|]) *+"(?:[^"]|"")*+"(?= *+(?:[\t;,|]|$))', re.MULTILINE)


def read_rows(text: str) -> tuple[dict[int, list[str]], str]:
    """Each row by its number in a spreadsheet, and the separator."""
    declared = re.match(r'"?sep=([\t;,|])"?[\t;,]*\n', text, re.IGNORECASE)
    if declared:
        text = text[declared.end() :]
    sample = _QUOTED.sub(r"\1cell", text[:100_000])
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda each: _fit(sample, each))
    if not declared and not _fit(sample, separator)[0]:
        separator = ","
    size = text.count(separator) + text.count("\n")
    ROSTER_CELLS.check(
        size, "This roster", "Delete the rows and columns that the book does not use."
    )
    # Python's strict reader refuses `"a" ,` too, which has only one meaning.
    text = re.sub(rf'(?<=[^"]") ++(?=[{separator}\n]|\Z)(?![{separator}] \w)', "", text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows: dict[int, list[str]] = {}
    try:
        for number, row in enumerate(reader, start=1):
            rows[number] = [_unguarded(cell.strip()) for cell in row]
    except csv.Error:
        raise DicepressError(
            "A cell that starts with a quotation mark does not end with one.",
            place=f"row {len(rows) + 1}",
            fix='Put the whole cell in quotes, and double those inside: """Red"" Ines".',
        ) from None
    return rows, separator


def _fit(text: str, separator: str) -> tuple[bool, int, int]:
    """How well a separator parts the text: at all, in how many like rows, and into how many."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    widths = [len(row) for row in islice(reader, _SAMPLE_ROWS) if row]
    usual = Counter(width for width in widths if width > 1).most_common(1)
    width, count = usual[0] if usual else (0, 0)
    if count < min(2, len(widths) or 1):
        return False, 0, 0
    # Commas also occur in numbers and sentences, so they lose a tie.
    return True, count, width if separator != "," else 0


def _unguarded(cell: str) -> str:
    """Without what keeps a spreadsheet from reading a cell as a formula or a date."""
    if quoted := re.fullmatch(r'="([^"]*)"', cell):
        return quoted[1]
    return cell[1:] if re.fullmatch(r"'(?:[-+=@][^']*|[\d/-]+)", cell) else cell
