import pytest

from dicepress.book.book import open_book
from dicepress.core.errors import DicepressError
from dicepress.manuscript.chapters import write_manuscript
from dicepress.publish.pdf import sheet
from publish.pdf import printed as checks
from publish.pdf.printed import Printed
from publish.pdf.samples import book, chapter, paragraph

HANDOUT = """---
Orientation: Landscape
columns: 2
sides: 1
---
# Hireling
{% call panel("A <b>|</b> B") %}
Some **bold** words.
{% call side_by_side() %}
{{ field("Name", value='"Pip" & co') }}
{{ field("Name", hint="again", lines=3) }}
{% endcall %}
{% endcall %}
{{ ticks("Wounds", 2) }}
{{ ticks("Trade", ["Cook", "*Guide*"]) }}
{{ fill_in_table(["Item"], ["Left", "Right"], row_heading="Hand", widths=[1, 3]) }}
{{ flow_chart(["Ask", {"title": "Haggle", "text": "Roll.", "exits": {"Fail": "They go."}}], 1) }}
"""


@pytest.fixture(scope="module")
def hireling(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    for name, text in {
        "book.toml": 'title = "Ash"\nsheet_size = "letter"',
        "chapters/one.md": "# One",
        "handouts/hireling.md": HANDOUT,
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    manuscript = write_manuscript(open_book(folder))
    assert manuscript.warnings == ()
    return Printed(sheet(manuscript, manuscript.handouts[0], "hireling.pdf"))


def test_front_matter_and_settings_choose_the_paper(hireling):
    assert (hireling.file, hireling.warnings) == ("hireling.pdf", ())
    assert (len(hireling.pages), hireling.size()) == (1, (279.4, 215.9))
    checks.assert_text_is_inside(hireling, margin=6)


def test_each_field_is_fillable_and_has_a_name_of_its_own(hireling):
    fields = hireling.reader.get_fields().values()
    assert [(field["/TU"], field["/FT"], field["/V"]) for field in fields] == [
        ("Name", "/Tx", '"Pip" & co'),
        ("Name", "/Tx", ""),
        ("Wounds: 1", "/Btn", "/Off"),
        ("Wounds: 2", "/Btn", "/Off"),
        ("Trade: Cook", "/Btn", "/Off"),
        ("Trade: *Guide*", "/Btn", "/Off"),
        ("Item: Left", "/Tx", ""),
        ("Item: Right", "/Tx", ""),
    ]


def test_labels_show_as_typed_and_a_panel_holds_markdown(hireling):
    for text in ("A <b>|</b> B", "Some bold words.", "*Guide*", "Haggle Roll.", "Fail They go."):
        assert text in hireling.text


def printed_sheet(paragraphs, **front_matter):
    html = "".join(paragraph(number, 12) for number in range(paragraphs))
    return Printed(sheet(book(), chapter("Card", html, front_matter=front_matter), "card.pdf"))


def test_a_sheet_that_is_a_little_over_gets_smaller_type():
    card = printed_sheet(47, sides=1)
    assert (len(card.pages), card.warnings) == (1, ())
    assert "end46x" in card.text


def test_a_sheet_that_does_not_fit_says_so_and_loses_nothing():
    card = printed_sheet(100, sides=1)
    assert card.warnings == (
        "chapters/card.md: This takes 3 sides of A4 paper, and should fit on 1. "
        "Shorten it, or set `sides` or `columns` in its front matter.",
    )
    assert "end99x" in card.text


def test_the_same_sheet_gives_the_same_bytes():
    assert printed_sheet(1).data == printed_sheet(1).data


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("sides", 0, "'0' is not a number of sides"),
        ("sides", "two", "'two' is not a number of sides"),
        ("columns", 9, "from 1 to 4"),
        ("columns", True, "'true' is not a number of columns"),
        ("orientation", "wide", "Write portrait or landscape"),
    ],
)
def test_bad_front_matter_is_named(key, value, message):
    with pytest.raises(DicepressError, match=message) as raised:
        printed_sheet(1, **{key: value})
    assert (raised.value.file, raised.value.place) == ("chapters/card.md", key)
