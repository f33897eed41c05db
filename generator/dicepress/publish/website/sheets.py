"""A page's fields, made ready for filling in on a screen."""

import re
from xml.etree.ElementTree import Element

_FIELDS = ("input", "textarea", "select")
_MOST_FIELDS_ACROSS = 2
_WIDE_PERCENT = 25


def has_fields(root: Element) -> bool:
    return any(each.tag in _FIELDS and "disabled" not in each.attrib for each in root.iter())


def adapt_fields(root: Element) -> None:
    for tick in root.iterfind(".//span[@class='tick']"):
        tick.tag = "label"  # A tap on its words ticks it too.
    for table in root.iterfind(".//table[@class='fill-in']"):
        _stack(table)


def _stack(table: Element) -> None:
    """On a phone, a row of many fields takes several lines, so each cell needs its heading."""
    headings, rows = table.findall("thead/tr/th"), table.findall("tbody/tr")
    if not rows or any(len(row) != len(headings) for row in rows):
        return
    if len(rows[0].findall("td")) <= _MOST_FIELDS_ACROSS:
        return
    table.set("class", "fill-in stacked")
    for row in rows:
        for heading, cell in zip(headings, row, strict=True):
            cell.set("data-label", "".join(heading.itertext()))
            width = re.search(r"width: ?(\d+)%", heading.get("style", ""))
            if width and int(width[1]) >= _WIDE_PERCENT:
                cell.set("class", f"{cell.get('class', '')} wide".strip())
