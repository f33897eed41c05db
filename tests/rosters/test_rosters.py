"""Rosters as spreadsheets save them."""

import contextlib
import copy
import datetime
import io
import pickle
import re
import zipfile
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2.sandbox import SandboxedEnvironment

from books import run, write_book
from dicepress.core.errors import DicepressError, TooLargeError
from dicepress.core.fingerprint import fingerprint
from dicepress.core.remarks import Note, listening
from dicepress.rosters.roster import read_roster
from dicepress.values.chance import Chance

CLEAN = "Name,Hit Points,Speed\nInés,12,1.5\nAsh,7,2\n"
ROWS = [["Inés", 12, Fraction(3, 2)], ["Ash", 7, 2]]


def roster(data):
    return read_roster(data.encode() if isinstance(data, str) else data, "cast.csv")


def refusal(data):
    with pytest.raises(DicepressError) as caught:
        roster(data)
    assert str(caught.value).startswith("cast.csv")
    return str(caught.value)


def ask(question, data=CLEAN):
    return SandboxedEnvironment().compile_expression(question)(cast=roster(data))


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


def rezipped(data, edit):
    changed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, edit(old.read(name)) if "sheet1" in name else old.read(name))
    return changed.getvalue()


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


@pytest.mark.parametrize("sign", ["+", ">"])
def test_two_gaps_in_columns_of_numbers_are_not_joined_as_text(sign):
    with pytest.raises(DicepressError, match="row 3, column Attack"):
        ask(f"cast.elf.attack {sign} cast.elf.guard", "Name,Attack,Guard\nOrc,5,2\nElf,n/a,-\n")


def test_a_row_called_total_with_figures_of_its_own_is_an_entry():
    assert len(roster("Cover,Bonus\nHalf,2\nTotal,5\n")) == 2


@pytest.mark.parametrize(
    ("text", "value", "typed"),
    [
        ("+3", 3, "+3"),
        ("'+3", 3, "+3"),
        ("−2", -2, None),
        ("007", 7, "007"),
        ("1,25", Fraction(5, 4), "1.25"),
        ("0,125", Fraction(1, 8), "0.125"),
        ("-.5", Fraction(-1, 2), "−0.5"),
        ("1.234,5", Fraction(2469, 2), "1234.5"),
        ("1,234,567", 1234567, None),
        ("1\u202f234", 1234, None),
        ("12,5 %", Fraction(1, 8), "12.5%"),
    ],
)
def test_numbers(text, value, typed):
    cell = roster(f"a;b\nx;{text}")[0]["b"]
    for each in (cell, pickle.loads(pickle.dumps(cell)), copy.deepcopy(cell)):
        assert (each, getattr(each, "typed", None)) == (value, typed)
    assert isinstance(cell, Chance) == ("%" in text)
    assert isinstance(cell, int) == isinstance(value, int)
    assert not hasattr(cell + 1, "typed")


@pytest.mark.parametrize(
    "text",
    ["8/15", "1d12+2", "2-4", "1,2,3", "=1+1", "<b>a</b>", "1e3", "NaN", "9" * 5000, "²", ""],
)
def test_text_stays_text(text):
    cell = roster(f"a;b\nx;{text}")[0]["b"]
    assert (cell, cell.origin) == (text, "cast.csv, row 2, column b")


def test_yes_and_no():
    assert [bool(cell) for cell in roster("a,b,c,d,e\nTRUE,FALSE,yes,No,")[0]] == [1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("data", "value"),
    [
        ("a;b\nx;1,234\ny;2,5", Fraction(1234, 1000)),
        ("a;b\nx;1.234\ny;2,5", 1234),
        ("a;b;c\nx;1,234;2.5", 1234),
        ("a,b\nx,1.234", Fraction(1234, 1000)),
        ("a;b\nx;1,2\ny;1,2,3", "1,2"),
        (workbook([["a", "b"], ["x", 1.234], ["y", "2,5"]]), Fraction(1234, 1000)),
    ],
    ids=range(6),
)
def test_other_cells_settle_a_doubt(data, value):
    assert roster(data)[0]["b"] == value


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


@pytest.mark.parametrize(
    ("stored", "form", "shown"),
    [
        (datetime.date(2026, 8, 15), "m/d", "8/15"),
        (datetime.date(2026, 4, 2), "d\\-m", "2-4"),
        (datetime.date(1988, 8, 15), "dd/mm/yyyy", "1988-08-15"),
        (0.65, "0%", "65%"),
        (3, "+0;\\-0;0", "+3"),
        (0.25, "# ?/?", "1/4"),
        (0.1 + 0.2, "General", "0.3"),
        ("=+3", "General", "+3"),
    ],
)
def test_a_workbooks_cells_are_recovered(stored, form, shown):
    cell = roster(workbook([["a", "b"], ["x", stored]], {"B2": form}))[0]["b"]
    assert getattr(cell, "typed", cell) == shown


def test_a_formula_gives_its_stored_value():
    def store(sheet):
        sheet = re.sub(rb"(<f>2\*3</f>)<v ?/?>(</v>)?", rb"\1<v>6</v>", sheet)
        return sheet.replace(b'<c r="C2"', b'<c r="C2" t="str"')

    data = rezipped(workbook([["a", "b", "c"], ["x", "=2*3", "=LEFT(A2,0)"]]), store)
    assert list(roster(data)[0]) == ["x", 6, ""]


def test_merged_cells_and_a_sheet_of_notes():
    def change(book):
        book.active.merge_cells("B2:B3")
        book.create_sheet("Read me", 0).append(["Notes"])

    cast = roster(workbook([["a", "b"], ["x", "Guard"], ["y"]], change=change))
    assert [row["b"] for row in cast] == ["Guard", "Guard"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda sheet: sheet + b" " * 40_000_000,
        lambda sheet: sheet.replace(b"</row>", b"<c/>" * 2_000_000 + b"</row>"),
        lambda sheet: sheet.replace(b"</sheetData>", b'<row r="999999999"/></sheetData>'),
    ],
)
def test_a_small_workbook_that_unpacks_huge_is_refused(edit):
    with pytest.raises(TooLargeError):
        roster(rezipped(workbook([["a", "b"]]), edit))


def test_a_huge_csv_is_refused():
    for text in ("a,b\n" * 200_000, ",".join(f"c{n}" for n in range(999)) + "\nx,y" * 999):
        with pytest.raises(TooLargeError):
            roster(text)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("cast | length", 2),
        ("cast.columns", ("Name", "Hit Points", "Speed")),
        ("cast[0].hit_points", 12),
        ("cast['inés']['Hit Points']", 12),
        ("cast.Ash.name", "Ash"),
        ("cast[1:]['Ash'] | string", "Ash"),
        ("cast | last | string", "Ash"),
        ("cast | sum('hit_points')", 19),
        ("cast | sort(attribute='name') | join(' ')", "Ash Inés"),
        ("cast | selectattr('speed', '>', 1.5) | join", "Ash"),
        ("['Ash' in cast, 'Bo' in cast, 'speed' in cast[0], 'x' in cast[0]]", [1, 0, 1, 0]),
    ],
)
def test_questions(question, answer):
    assert ask(question) == answer


def test_a_heading_with_punctuation_has_a_plain_name():
    assert ask("cast[0].hp_max", "a,HP (max)\nx,3") == 3


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("cast[0].hit_pionts", "Did you mean 'hit_points'?"),
        ("cast['Inez']", "Did you mean 'Ines'?"),
        ("cast[9]", "has 3 entries"),
        ("cast['Ash']", "rows 3 and 4"),
        ("cast[0].hit_points * 2", "row 2, column Hit Points: 'many' is not a number"),
        ("cast[0].hit_points | int", "row 2, column Hit Points"),
        ("cast[1].hit_points > 3", "row 3, column Hit Points: This cell is empty"),
        ("cast | sort(attribute='hit_points')", "column Hit Points"),
        ("cast | map(attribute='hit_points') | max", "column Hit Points"),
        ("cast | sum('hit_points')", "row 2, column Hit Points"),
    ],
)
def test_a_mistake_found_later_is_named(question, said):
    with pytest.raises(DicepressError) as caught:
        ask(question, "Name,Hit Points\nInes,many\nAsh,\nAsh,1\n")
    assert said in str(caught.value)


def test_the_fingerprint_follows_what_prints():
    prints = [fingerprint(roster(f"a,b\nx,{cell}")) for cell in ("3", "+3", "03", "4", "3 ")]
    assert len(set(prints)) == 4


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


def noted(data):
    with listening() as remarks:
        cast = roster(data)
    assert all(isinstance(each, Note) for each in remarks.warnings)
    return cast, " ".join(remarks.warnings)


@pytest.mark.parametrize(
    "data",
    [
        'Roll,Cost\n"1,2","1,500"\n3,20',
        'Hits on,Cost\n"3,6","1,500"\n"1,2",20',
        "Faces;Cost\n1,2,3;1,500\n4,5;20",
        workbook([["Roll", "Cost"], ["1,2", "1,500"]]),
    ],
    ids=range(4),
)
def test_a_list_of_rolls_proves_no_decimal_comma(data):
    assert "column Cost: '1,500' could mean 1500 or 1.500" in refusal(data)


def test_each_column_has_its_own_decimal_mark():
    cast, said = noted('Pips,Cost,Kg\n"1,2","1,500","1,500"\n3-6,"1,000,000","0,5"')
    assert (list(cast[0]), said) == (["1,2", 1500, Fraction(3, 2)], "")


def test_a_decimal_comma_taken_from_another_column_is_noted():
    cast, said = noted("Name;Kg;Cost\nRope;2,5;1.500")
    assert cast[0]["cost"] == 1500
    assert "row 2, column Cost: '1.500' is read as 1500" in said


@pytest.mark.parametrize("inside", "|;\t")
def test_a_quoted_cell_holds_no_separators(inside):
    text = "Pick.\n" + f"Might {inside} Dodge {inside} Bite\n" * 6 + "End."
    cast = roster(f'Name,HP,Text\nWitch,5,"{text}"\nKnight,7,Plate.')
    assert [list(row) for row in cast] == [["Witch", 5, text], ["Knight", 7, "Plate."]]


@pytest.mark.parametrize(
    ("firsts", "printed"),
    [
        (("1", "2-6"), "Rope, Lamp"),
        (("Tool", "Tool"), "Rope, Lamp"),
        (("Climber", "Miner"), "Climber, Miner"),
    ],
)
def test_a_name_column_may_stand_anywhere(firsts, printed):
    loot = roster("Key,Name,Cost\n{},Rope,2\n{},Lamp,5\nTotal,,7".format(*firsts))
    assert (str(loot), loot["lamp"]["cost"], loot[1:]["Lamp"]["cost"]) == (printed, 5, 5)
    assert firsts[0] in loot
    assert firsts[0] == firsts[1] or loot[firsts[1]]["cost"] == 5


def test_a_first_cell_wins_over_another_rows_name():
    assert roster("Foe,Name\nAsh,Bo\nBo,Ash")["Ash"]["name"] == "Bo"


@pytest.mark.parametrize(
    "data",
    [
        "a,b\nx,08/15/26\ny,30/120",
        "a,Range\nx,15.08.26",
        workbook([["a", "CR"], ["x", datetime.date(2026, 1, 4)], ["y", 2]], {"B2": "mm/dd/yy"}),
    ],
    ids=range(3),
)
def test_a_date_with_a_year_among_pairs_is_refused(data):
    assert "turned into a date" in refusal(data)


def test_a_doubtful_date_is_noted_and_a_real_one_is_not():
    data = workbook([["a", "Reach"], ["x", datetime.date(2026, 8, 15)]], {"B2": "mm/dd/yy"})
    assert "row 2, column Reach: '2026-08-15' may be" in noted(data)[1]
    assert not noted("a,Date,Range\nx,08/15/26,12/24/48\ny,08/16/26,10/20/30\nz,,5/10")[1]


def test_a_workbooks_other_sheets_can_be_named(tmp_path):
    def change(book):
        for row in (["Name", "HP"], ["Orc", 9]):
            (book["Big Foes"] if "Big Foes" in book else book.create_sheet("Big Foes")).append(row)
        book["Big Foes"].sheet_state = "hidden"

    data = workbook([["Name", "HP"], ["Ash", 7]], change=change)
    assert str(read_roster(data, "game.xlsx")) == "Ash"
    write_book(tmp_path, settings='rosters.foes = "game.xlsx#big foes"', files={"game.xlsx": data})
    assert run("ask", "foes.orc.hp", "--book", tmp_path).out.strip() == "9"
    with pytest.raises(DicepressError, match="Did you mean 'Big Foes'"):
        read_roster(data, "game.xlsx#Big Fos")
