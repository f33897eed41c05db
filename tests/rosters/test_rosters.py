"""Rosters as spreadsheets save them."""

import contextlib
import datetime
import pickle
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicepress.core.errors import DicepressError, TooLargeError
from dicepress.core.fingerprint import fingerprint
from sample_rosters import CLEAN, refusal, roster, workbook

ROWS = [["Inés", 12, Fraction(3, 2)], ["Ash", 7, 2]]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        "Name;Hit Points;Speed\nInés;12;1,5\nAsh;7;2",
        "sep=;\nName;Hit Points;Speed\nInés;12;1,5\nAsh;7;2",
        'NAME,hit-points,speed\nInés,12,"1,5"\nAsh,7.0,2',
        ' Name , "Hit Points" ,Speed\n"Inés", 12 ,1.5E+00\nAsh,７,2',
        f"The cast, revised\n\n{CLEAN}",
        f"The cast,,\nExported:,2026-01-02,\n{CLEAN}",
        "Cast, 2nd draft, by Ann\nName;Hit Points;Speed\nInés;12;1,5\nAsh;7;2",
        ",,,,\n,Name,Hit Points,,Speed\n\n,Inés,12,,1.5,,\n,,,,\n,Ash,7,,2\n",
        ",Hit Points,Speed\nInés,12,1.5\nAsh,7,2\n",
        ",Name,Hit Points,Speed\n0,Inés,12,1.5\n1,Ash,7,2\n",
        "Name,Hit Points,Speed\n,-,(m)\nInés,12,1.5\nName,Hit Points,Speed\nAsh,7,2\nTotal,19,\n",
        "```\n| Name | Hit Points | Speed |\n|---|---|---|\n|Inés|12|1.5|\n|Ash|7|2|\n```",
        workbook(
            [["Cast"], [], ["Name", "Hit Points", "Speed"], ["Inés", 12, 1.5], ["Ash", "7", 2]]
        ),
    ],
    ids=range(16),
)
def test_an_ordinary_file_reads_as_a_clean_one(data):
    cast = roster(data)
    assert [[row["Name"], row["Hit Points"], row["speed"]] for row in cast] == ROWS
    assert (len(cast.columns), cast[0]["speed"].typed) == (3, "1.5")


def test_one_column():
    assert list(map(str, roster("Guests\n\nName\nInes\nAsh; the elder\n"))) == [
        *("Ines", "Ash; the elder")
    ]


def test_a_title_as_wide_as_the_table_is_no_header():
    assert roster(f"Monster list,draft three,by Ann\n{CLEAN}").columns == roster(CLEAN).columns


def test_a_row_called_total_with_figures_of_its_own_is_an_entry():
    assert len(roster("Cover,Bonus\nHalf,2\nTotal,5\n")) == 2


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ('a,Gold\nx,"1,234"', "row 2, column Gold: '1,234' could mean 1234 or 1.234"),
        ("T\n\na;Gold\nx;1.234", "row 4, column Gold: '1.234' could mean"),
        ('a,b\n"two\nlines",1\ny,15-Aug', "row 3, column b: '15-Aug' looks like"),
        ("a,b\nx,3/40\ny,8/15/2026", "row 3, column b"),
        ("a,b\nx,#NAME?\ny,#REF!", "row 3, column b"),
        ("a,b\nx,1\ny,1,5", "row 3, column C: '5' is in a column that has no heading"),
        ("Name\nInes\nAsh, the elder\nBo", "row 3, column B"),
        ("a,b\nx,fast,proud\ny,slow", "row 2, column C"),
        ("a,Hit Points,hit_points\nx,1,2", "Columns B and C"),
        ('a,b\nx,"open\ny,2', "row 2"),
        ("\n,,\n", "empty"),
        (b"\xd0\xcf\x11\xe0", ".xls"),
        (b"PK\x03\x04 cut short", "damaged"),
        (workbook([["a", "b"], ["x", "=A2&1"]]), "row 2, column b: The formula =A2&1 has no"),
        (
            workbook([["a", "b"], ["x", datetime.date(2026, 8, 15)]], {"B2": "d-mmm"}),
            "row 2, column b: The spreadsheet turned this cell, perhaps 8/15, into a date",
        ),
    ],
    ids=range(15),
)
def test_a_bad_cell_is_named(data, said):
    assert said in refusal(data)


def test_a_huge_csv_is_refused():
    for text in ("a,b\n" * 200_000, ",".join(f"c{n}" for n in range(999)) + "\nx,y" * 999):
        with pytest.raises(TooLargeError):
            roster(text)


PIECES = [
    *"\n\n,,;\t|\"' .%+-/#=a1",
    "1,234",
    "0",
    "é",
    "\r",
    "sep=",
    "Total",
    "15-Aug",
    "(m)",
    "E+01",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.binary())
def test_any_file_gives_a_roster_or_a_message(data):
    with contextlib.suppress(DicepressError):
        cast = roster(data)
        assert all(len(row) == len(cast.columns) for row in cast)
        assert fingerprint(pickle.loads(pickle.dumps(cast))) == fingerprint(cast)


@pytest.mark.parametrize("inside", "|;\t")
def test_a_quoted_cell_holds_no_separators(inside):
    text = "Pick.\n" + f"Might {inside} Dodge {inside} Bite\n" * 6 + "End."
    cast = roster(f'Name,HP,Text\nWitch,5,"{text}"\nKnight,7,Plate.')
    assert [list(row) for row in cast] == [["Witch", 5, text], ["Knight", 7, "Plate."]]
