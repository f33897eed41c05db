import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from dicepress.figures.style import colours
from dicepress.figures.style.colours import contrast, palette
from dicepress.figures.style.look import Look


def test_contrast_is_wcags():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.005)


@given(st.binary(min_size=3, max_size=3), st.booleans(), st.booleans())
@example(b"\xff\xff\xff", False, False)
@example(b"\xff\xff\xff", True, False)
@example(b"\xff\xff\x00", True, False)
@example(b"\0\0\0", True, False)
@example(b"\0\0\0", False, False)
def test_any_accent_gives_legible_text(accent, dark, greyscale):
    inks = palette(Look(f"#{accent.hex()}", greyscale), dark=dark)
    pairs = [(ink, ground) for ink in ("text", "muted", "accent") for ground in ("paper", "wash")]
    pairs += [("text", f"shade-{step}") for step in range(colours.SHADES)]
    pairs += [(f"series-{index}", "paper") for index in range(colours.SERIES)]
    pairs += [(f"on-heat-{step}", f"heat-{step}") for step in range(colours.HEAT_STEPS)]
    assert [pair for pair in pairs if contrast(inks[pair[0]], inks[pair[1]]) < 4.5] == []


def test_a_legible_accent_is_left_alone():
    assert colours.accent(Look("#1f5c7a")) == "#1f5c7a"


def test_greyscale_has_no_colour_and_its_shades_darken():
    look = Look(greyscale=True)
    assert all(ink[1:3] == ink[3:5] == ink[5:] for ink in palette(look).values())
    assert list(colours.shades(look)) == sorted(set(colours.shades(look)), reverse=True)


def test_no_line_takes_the_accents_own_hue():
    assert "#0072b2" in palette(Look()).values()
    assert "#0072b2" not in palette(Look("#1f6ca0")).values()
