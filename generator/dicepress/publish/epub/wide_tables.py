"""An e-reader cuts off what is too wide, so a wide table is set as several, one under another."""

from copy import deepcopy
from itertools import pairwise
from xml.etree.ElementTree import Element

from dicepress.prose.html.tree import plain_text

# In letters: what a phone shows across, and the space between two columns.
_ROOM, _GAP = 50, 2
# A column of sentences is given at least this much.
_PROSE = 12


def divide_if_wide(table: Element) -> None:
    """Each piece repeats the first column. A table with merged cells stays whole."""
    rows = [row for row in table.iterfind("*/tr") if row.get("class") != "spanner"]
    merged = any({"colspan", "rowspan"} & set(cell.attrib) for row in rows for cell in row)
    if merged or len({len(row) for row in rows}) != 1 or len(rows[0]) < 3:
        return
    label, *widths = (max(map(_width, column)) + _GAP for column in zip(*rows, strict=True))
    room = _ROOM - label
    if len(cuts := _cuts(widths, room)) == 2:
        return
    # The least room that needs no more pieces makes them even.
    while room > 1 and len(_cuts(widths, room - 1)) == len(cuts):
        room -= 1
    pieces = [_piece(table, *ends) for ends in pairwise(_cuts(widths, room))]
    anchor = {"id": table.attrib["id"]} if "id" in table.attrib else {}
    table.tag, table.attrib, table.text, table[:] = "div", anchor, None, pieces


def _width(cell: Element) -> int:
    text = plain_text(cell)
    longest = max(map(len, text.split(" ")))
    return max(longest, 3 * len(cell.findall(".//img")), min(len(text) // 3, _PROSE))


def _cuts(widths: list[int], room: int) -> list[int]:
    cuts, used = [0], 0
    for place, width in enumerate(widths):
        if used and used + width > room:
            cuts.append(place)
            used = 0
        used += width
    return [*cuts, len(widths)]


def _piece(table: Element, start: int, end: int) -> Element:
    piece = deepcopy(table)
    piece.tail = None
    unwanted = ("colgroup", "caption") if start else ("colgroup",)
    piece[:] = [child for child in piece if child.tag not in unwanted]
    for row in piece.iterfind("*/tr"):
        if row.get("class") == "spanner":
            row[-1].set("colspan", str(end - start))
        else:
            row[1:] = row[1 + start : 1 + end]
    return piece
