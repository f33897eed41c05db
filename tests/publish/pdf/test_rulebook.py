import re

import pytest

from dicepress.publish.pdf import rulebook
from publish.pdf import printed as checks
from publish.pdf.printed import MM, Printed
from publish.pdf.samples import TITLE, three_chapters

BOOK = three_chapters()


@pytest.fixture(scope="module")
def screen():
    return Printed(rulebook(BOOK, "screen"))


def test_a_sound_book_has_no_warnings(screen):
    assert (screen.file, screen.warnings) == ("rulebook.pdf", ())


def test_contents_give_true_pages(screen):
    checks.assert_contents_are_true(screen, BOOK)
    assert f"Index {len(screen.pages)}" in screen.pages[1]


def test_a_page_number_is_the_pages_place_in_the_file(screen):
    checks.assert_pages_show_their_numbers(screen, first=3)


def test_the_index_gives_true_pages(screen):
    checks.assert_index_is_true(screen, BOOK)


def test_the_index_merges_pages_and_ignores_accents_in_sorting(screen):
    assert "anchor 3, 8 Émber 3 mire 8 yarrow 3 zinc 3, 4, 6–7" in screen.pages[-1]


def test_references_give_true_pages_forward_and_back(screen):
    assert f"the heaps (p. {screen.page_of('cairns')})" in screen.text
    assert f"the list (p. {screen.page_with('Table tall')})" in screen.text


def test_running_heads_name_the_chapter_and_section_but_not_on_an_opener(screen):
    heads = [
        " ".join(text for text, _, top, _, _ in words if top < 18 * MM).lower()
        for words in screen.words[2:7]
    ]
    assert [checks.squeezed(head) for head in heads] == ["3", "4harbour", "locks5", "6harbour", "7"]


def test_bookmarks_follow_the_headings(screen):
    def titles(outline):
        return [titles(each) if isinstance(each, list) else each.title for each in outline]

    assert titles(screen.reader.outline) == [
        *("Contents", "Harbour", ["Quays", "Locks"], "Marsh", ["Reeds", "Herons"]),
        *("Summit", ["Cairns"], "Index"),
    ]


def test_only_the_books_fonts_are_used_and_all_are_embedded(screen):
    assert all(screen.fonts.values())
    assert {name.split("-Pro")[0] for name in screen.fonts} == {"Source-Serif", "Source-Sans"}


def test_no_text_leaves_the_page(screen):
    assert screen.size() == (148, 210)
    checks.assert_text_is_inside(screen, margin=11)


def test_the_title_shows_as_typed(screen):
    assert screen.pages[0].startswith(TITLE)
    assert screen.reader.metadata.title == TITLE


def test_a_table_has_its_figures_cells(screen):
    checks.assert_tables_are_whole(screen, [each for each in BOOK.figures if each.id == "tall"])


def test_a_wide_table_is_split_with_each_cell_once_under_its_own_heading(screen):
    (table,) = (each for each in BOOK.figures if each.id == "wide")
    pieces = re.findall(r"Pool ((?:c\d+ )+)((?:wide\d (?:[\d.]+% ?)+)+)", screen.text)
    found = [
        (label, column, cell)
        for headings, rows in pieces
        for label, cells in re.findall(r"(wide\d) ((?:[\d.]+% ?)+)", rows)
        for column, cell in zip(headings.split(), cells.split(), strict=True)
    ]
    assert len(pieces) > 1
    assert sorted(found) == sorted(
        (row.label, column, cell.text)
        for row in table.rows
        for column, cell in zip(table.columns, row.cells, strict=True)
    )


def test_text_fills_the_gap_before_a_figure_that_does_not_fit(screen):
    assert screen.page_with("Begin2x") == screen.page_with("Table tall") - 1
    marks = re.findall(r"(?:Begin|end)\dx", screen.text)
    assert marks == [f"{end}{number}x" for number in (1, 2, 3) for end in ("Begin", "end")]


def test_pictures_are_tagged_with_what_they_show(screen):
    described = screen.poppler("pdfinfo", "-struct", "-").decode()
    assert described.count("Figure") == 2
    assert {"d10: 9, kept", "Two rising lines."} == set(_alts(screen.reader.root_object))
    assert b'pdfuaid:part="1"' in screen.reader.root_object["/Metadata"].get_data()


def _alts(node):
    node = node.get_object() if hasattr(node, "get_object") else node
    if isinstance(node, dict):
        if "/Alt" in node:
            yield node["/Alt"]
        yield from _alts(node.get("/StructTreeRoot") or node.get("/K"))
    elif isinstance(node, list):
        for child in node:
            yield from _alts(child)


def test_the_sites_tools_are_left_out(screen):
    assert "For the site" not in screen.text
