from xml.etree.ElementTree import fromstring

from dicepress.figures.style.dice_art import die_svg
from dicepress.figures.style.look import Look


def parts(*arguments, **options):
    return {
        each.tag.rpartition("}")[2]: each for each in fromstring(die_svg(*arguments, **options))
    }


def test_each_usual_die_has_its_own_shape_and_others_share_one():
    outlines = [parts(sides, 1)["path"].get("d") for sides in (2, 4, 6, 8, 10, 12, 20, 7, 100, "F")]
    assert len(set(outlines)) == 8
    assert len(set(outlines[-3:])) == 1


def test_a_die_shows_its_face_or_its_name_and_has_a_title():
    assert [parts(6, 5, "kept")[tag].text for tag in ("text", "title")] == ["5", "d6: 5, kept"]
    assert [parts(10)[tag].text for tag in ("text", "title")] == ["d10", "d10"]
    assert parts(10, 0)["text"].text == "0"
    assert parts(6, "<b>")["text"].text == "<b>"


def test_states_differ_without_opacity():
    look = Look("#1f5c7a")
    assert "fill:#1f5c7a" in parts(6, 5, "kept", look)["path"].get("style")
    assert "fill:#ffffff" in parts(6, 5, "plain", look)["path"].get("style")
    assert parts(6, 5, "dropped", look)["path"].get("stroke-dasharray")
    assert "opacity" not in die_svg(6, 5, "dropped", look)


def test_inline_dice_take_the_pages_colours():
    assert "fill:var(--ink-accent)" in parts(6, 5, "kept", inline=True)["path"].get("style")
