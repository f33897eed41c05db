import pytest

from books import manuscript_of, write_book
from dicepress import DicepressError


def table_from(folder, sheet, call='"d6", weather'):
    chapter = f"# One\n{{{{ random_table({call}) }}}}"
    book = write_book(folder, chapter, "", '[rosters]\nweather = "w.csv"', {"w.csv": sheet})
    [table] = manuscript_of(book).figures
    return table.columns, [(row.label, *(cell.text for cell in row.cells)) for row in table.rows]


@pytest.mark.parametrize(
    "sheet",
    [
        "Roll,Sky\n1-2,Rain\n3–5,Fog\n6,Sun\n",
        "Sky,d6\nRain,1..2\nFog,3 to 5\nSun,6\n",
        'Wurf;Sky\n1,2;Rain\n"3, 4, 5";Fog\n6;Sun\n',
    ],
)
def test_a_roster_gives_its_ranges_and_results(tmp_path, sheet):
    rows = [("1–2", "Rain", "33%"), ("3–5", "Fog", "50%"), ("6", "Sun", "17%")]
    assert table_from(tmp_path, sheet) == (("Sky", "Chance"), rows)


def test_columns_can_be_chosen_and_chances_hidden(tmp_path):
    sheet = "Roll,Sky,Cold,Wind\n11-36,Rain,2,low\n41-66,Sun,0,high\n"
    call = '"d66", weather, columns=["Wind", "Sky"], chances=false'
    rows = [("11–36", "low", "Rain"), ("41–66", "high", "Sun")]
    assert table_from(tmp_path, sheet, call) == (("Wind", "Sky"), rows)


def test_without_a_column_of_rolls_each_row_takes_one_result(tmp_path):
    found = table_from(tmp_path, "Gold,Found\n10,Under a bed\n50,In a boot\n", '"d2", weather')
    assert found == (("Result", "Chance"), [("1", "10", "50%"), ("2", "50", "50%")])


def test_a_gap_in_a_roster_is_named(tmp_path):
    with pytest.raises(DicepressError, match="No range covers 3"):
        table_from(tmp_path, "Roll,Sky\n1-2,Rain\n4-6,Sun\n")
