import pytest

from dicepress.book.book import open_book
from dicepress.core.resources import SHIPPED_BOOK
from dicepress.core.run import using
from dicepress.manuscript.chapters import write_manuscript
from dicepress.manuscript.manuscript import Manuscript
from dicepress.manuscript.render import write_chapter
from dicepress.publish.pdf import rulebook, sheet
from publish.pdf import printed as checks
from publish.pdf.printed import MM, Printed

pytestmark = pytest.mark.slow

SWITCHED = [
    *("stakes.ante=5", "stakes.ties=raise", "stakes.extra_dice=free", "stakes.setback_die=d8"),
    *("ideas.rounding=down", "ideas.ease_spill=half", "ideas.bonus_dice=add", "ideas.dice=2d10"),
    *("ideas.rolls=unlimited", 'ideas.statistics=["Wit", "Nerve", "Grace", "Thrift"]'),
]


@pytest.fixture(scope="module")
def manuscript(tmp_path_factory):
    with using(cache_folder=tmp_path_factory.mktemp("cache")):
        return write_manuscript(open_book(SHIPPED_BOOK))


@pytest.fixture(scope="module")
def screen(manuscript):
    return Printed(rulebook(manuscript, "screen"))


def test_the_rulebook_is_sound(screen, manuscript):
    assert screen.warnings == ()
    assert len(screen.pages) >= 24
    assert all(screen.fonts.values())
    checks.assert_text_is_inside(screen, margin=11)
    checks.assert_tables_are_whole(
        screen, [f for each in manuscript.chapters for f in each.figures]
    )


def test_its_page_numbers_are_true(screen, manuscript):
    checks.assert_pages_show_their_numbers(screen, first=3)
    checks.assert_contents_are_true(screen, manuscript)
    checks.assert_index_is_true(screen, manuscript)


def test_no_page_inside_a_chapter_is_half_empty(screen, manuscript):
    openers = [screen.page_of(each.page.headings[0].id) for each in manuscript.chapters]
    last_pages = {number - 1 for number in [*openers, screen.page_of("dicepress-index")]}
    for number in set(range(openers[0], max(last_pages))) - last_pages:
        assert max(bottom for *_, bottom in screen.words[number - 1]) > 0.6 * 210 * MM, number


@pytest.mark.parametrize("edition", ["print", "greyscale"])
def test_other_editions_have_the_same_page_numbers(screen, manuscript, edition):
    other = Printed(rulebook(manuscript, edition))
    assert other.warnings == ()
    same = other.pages[1 : len(screen.pages)]
    assert list(map(checks.squeezed, same)) == list(map(checks.squeezed, screen.pages[1:]))


def printed_sheet(file, changes):
    book = open_book(SHIPPED_BOOK, changes)
    chapter, _ = write_chapter(book, book.folder, file)
    return Printed(sheet(Manuscript(book.settings, ()), chapter, "sheet.pdf")), chapter


@pytest.mark.parametrize("changes", [[], SWITCHED, ["ideas.resources=0", "stakes.personal=''"]])
@pytest.mark.parametrize("paper", ["A4", "letter"])
class TestSheets:
    def test_the_quick_reference_has_one_game_a_side(self, paper, changes):
        printed, chapter = printed_sheet(
            "quick-reference.md", [f"book.sheet_size={paper}", *changes]
        )
        assert (printed.warnings, len(printed.pages)) == ((), 2)
        assert (printed.page_with("Blind alleys"), printed.page_with("Setbacks")) == (1, 2)
        assert ("Matching the stakes is enough" in printed.text) == (changes is SWITCHED)
        checks.assert_tables_are_whole(printed, chapter.figures)
        checks.assert_text_is_inside(printed, margin=6)

    @pytest.mark.parametrize("name", ["character-sheet", "idea-worksheet"])
    def test_a_handout_is_one_fillable_side(self, paper, changes, name):
        printed, _ = printed_sheet(f"handouts/{name}.md", [f"book.sheet_size={paper}", *changes])
        assert (printed.warnings, len(printed.pages)) == ((), 1)
        assert len(printed.reader.get_fields()) > 15
        checks.assert_text_is_inside(printed, margin=6)
