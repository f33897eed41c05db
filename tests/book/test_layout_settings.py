import pytest

from books import manuscript_of, write_book
from dicepress.book.page_sizes import trim
from dicepress.core.errors import DicepressError

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 3"/>'


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("b5", (176, 250)),
        ("A5 landscape", (210, 148)),
        ("8.5x8.5", (215.9, 215.9)),
        ("148 × 210 mm", (148, 210)),
        ("210x148", (210, 148)),
        ("14,8x21cm", (148, 210)),
        ("6in x 9in, landscape", (228.6, 152.4)),
    ],
)
def test_a_page_size_is_a_name_or_two_sides(text, sides):
    assert trim(text) == sides


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('page_size = "A55"', "'A55' is not a page size"),
        ('page_size = "21x30"', "533.4 by 762 mm, and each side must be from 70 to 450"),
        ('theme = "gothic"', "There is no theme 'gothic'"),
        ('cover_image = "a.svg"\ncover_art = "a.svg"', "cover_image is a whole cover"),
    ],
)
def test_a_bad_setting_gets_one_message(tmp_path, settings, message):
    with pytest.raises(DicepressError, match=message) as caught:
        manuscript_of(write_book(tmp_path, settings=settings))
    assert str(caught.value).count("book.toml") == 1


def test_a_theme_gives_defaults_and_the_book_overrules_them(tmp_path):
    made = manuscript_of(write_book(tmp_path, settings='theme = "Classic"\naccent = "#123456"'))
    assert (made.look.theme.name, made.look.accent) == ("classic", "#123456")
    assert made.settings.page_size == "letter"


@pytest.mark.parametrize(
    ("text", "markup", "dice"),
    [
        ("# One\n\n![A](a.svg)", "<p><img", True),
        ("---\nart: by Ash\n---\n# One\n\nText", "</h1>\n<p>Text", True),
        ("---\nart: a.svg\n---\n# One\n\nText", '</h1>\n<p class="art art-opener"><img', False),
        ("# One\n\n![A](a.svg){.full-page}", '<p class="art art-full-page"><img', False),
        ("# One\n\n![A](a.svg)\n{.half-page}", '<p class="art art-half-page"><img', False),
        ("# One\n\nSee ![A](a.svg){.opener} it.", '<p class="art art-opener"><img', False),
        ("# One\n\n![A](a.svg){.left width=30%} Text", "float: left; width: 30%", False),
        ("# One\n\n![A](a.svg){float:right,width:100px}", "float: right; width: 100px", True),
    ],
)
def test_art_is_placed_from_markdown_and_puts_the_stock_dice_away(tmp_path, text, markup, dice):
    made = manuscript_of(write_book(tmp_path, text, files={"a.svg": PICTURE}))
    assert markup in made.chapters[0].page.html.replace("\n\n", "\n")
    assert (made.look.stock_dice, made.warnings) == (dice, ())
