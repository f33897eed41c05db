import csv
import io
from fractions import Fraction
from xml.etree.ElementTree import fromstring

import pytest
from markdown_it import MarkdownIt

from dicepress.figures.tables.formats import table_csv, table_html, table_markdown
from dicepress.figures.values import Cell, Row, Table
from dicepress.values.chance import chance
from sample_figures import AWKWARD, grid

ODDS = grid(
    "odds",
    ["4d6"],
    [4, 5],
    lambda _, n: chance(1 - Fraction(n, 6) ** 4),
    row_heading="Pool",
    column_heading="Ante",
)
NAMES = grid("names", AWKWARD, AWKWARD, lambda row, _: row, title=AWKWARD[0], note=AWKWARD[0])


def read_csv(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def texts(html):
    return [["".join(cell.itertext()) for cell in row] for row in fromstring(html).iter("tr")]


def test_html_has_headers_alignment_and_shades():
    figure = fromstring(table_html(ODDS))
    assert figure.attrib == {"class": "figure figure-table", "id": "odds"}
    assert figure.findtext("table/caption") == "Odds"
    assert texts(table_html(ODDS)) == [["", "Ante"], ["Pool", "4", "5"], ["4d6", "80%", "52%"]]
    assert [th.get("scope") for th in figure.iter("th")] == ["col"] * 4 + ["row"]
    assert [td.get("class") for td in figure.iterfind("*/tbody/tr/td")] == [
        "number shade-4",
        "number shade-3",
    ]


def test_html_shows_text_as_typed():
    figure = fromstring(table_html(NAMES))
    assert figure.findtext("table/caption") == figure.findtext("p") == AWKWARD[0]
    assert texts(table_html(NAMES))[1:] == [[name] * 7 for name in AWKWARD]
    assert {td.get("class") for td in figure.iter("td")} == {"text"}


def test_markdown_shows_text_as_typed():
    html = MarkdownIt().enable("table").render(table_markdown(NAMES))
    assert texts(html) == [["Target", *AWKWARD], *([name] * 7 for name in AWKWARD)]


def test_csv_has_the_printed_or_the_unrounded_cells():
    assert read_csv(table_csv(ODDS)) == [["Pool / Ante", "4", "5"], ["4d6", "80%", "52%"]]
    assert read_csv(table_csv(ODDS, exact=True))[1] == ["4d6", repr(65 / 81), repr(671 / 1296)]


@pytest.mark.parametrize(
    ("cell", "printed", "exact"),
    [
        (Cell("=1+1"), "'=1+1", "'=1+1"),
        (Cell(" @SUM(A1)"), "' @SUM(A1)", "' @SUM(A1)"),
        (Cell("-1+cmd"), "'-1+cmd", "'-1+cmd"),
        (Cell("+3"), "'+3", "'+3"),
        (Cell("+3", 3), "+3", "3"),
        (Cell("−2.5", -2.5), "-2.5", "-2.5"),
        (Cell("-4"), "-4", "-4"),
        (Cell("=2", 2), "'=2", "2"),
        (Cell("5/12", Fraction(5, 12)), "'5/12", repr(5 / 12)),
        (Cell("2-4"), "'2-4", "'2-4"),
        (Cell('a,"b"\nc'), 'a,"b"\nc', 'a,"b"\nc'),
        (Cell("many", 10**400), "many", str(10**400)),
    ],
)
def test_csv_text_is_no_formula_or_date_and_numbers_stay_numbers(cell, printed, exact):
    table = Table("t", "T", ("=A1",), (Row("@me", (cell,)),))
    assert read_csv(table_csv(table)) == [["", "'=A1"], ["'@me", printed]]
    assert read_csv(table_csv(table, exact=True))[1][1] == exact
