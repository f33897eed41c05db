"""Small rosters for tests."""

import io

import openpyxl
import pytest

from dicepress.core.errors import DicepressError
from dicepress.rosters.roster import read_roster

CLEAN = "Name,Hit Points,Speed\nInés,12,1.5\nAsh,7,2\n"


def roster(data):
    return read_roster(data.encode() if isinstance(data, str) else data, "cast.csv")


def refusal(data):
    with pytest.raises(DicepressError) as caught:
        roster(data)
    assert str(caught.value).startswith("cast.csv")
    return str(caught.value)


def workbook(rows, formats=None, change=None):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cell, form in (formats or {}).items():
        book.active[cell].number_format = form
    if change:
        change(book)
    book.save(data)
    return data.getvalue()
