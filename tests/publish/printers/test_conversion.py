import io
from importlib.resources import files

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from PIL import Image, ImageCms
from pypdf import PdfReader

from dicepress.core.errors import DicepressError
from dicepress.publish.printers.conversion.inks import Inks, profile_name, separated
from dicepress.publish.printers.preflight import Order, preflight
from publish.printers import proofs
from publish.printers.proofs import DRIVETHRU, address, for_drivethru, for_lulu, ink, laid_out


def holed():
    picture = proofs.rainbow()
    picture.putalpha(Image.radial_gradient("L").resize(picture.size))
    return address(picture)


def block(style, inner=""):
    return f'<div style="width: 2in; height: 1.5in; {style}">{inner}</div>'


def svg(inner):
    return f'<svg width="190" height="190">{inner}</svg>'


STRIPES = "background: linear-gradient(90deg, gold, teal)"
SEE_THROUGH = {
    "a colour on a colour": block("background: gold", block("background: #00f8; width: 1in")),
    "a colour over an edge": block(
        "background: gold; width: 1in", block("background: #00f8; height: 1in")
    ),
    "a colour in a rounded corner": block(
        "background: navy; border-radius: 1in", block("background: #f008")
    ),
    "a gradient that fades": block(
        "background: teal", block("background: radial-gradient(red, transparent)")
    ),
    "a holed picture on a colour": block("background: teal", f'<img width=96 src="{holed()}">'),
    "a holed picture on a gradient": block(STRIPES, f'<img width=96 src="{holed()}">'),
    "a turned and faded picture": block(
        STRIPES, f'<img width=96 style="opacity: .5; transform: rotate(30deg)" src="{holed()}">'
    ),
    "tiles": block(f"background: url({holed()}) 0 0 / .5in"),
    "faded text on a gradient": block(STRIPES, '<b style="font-size: 60pt; color: #0008">Ab</b>'),
    "a faded group": svg(
        '<g opacity=".5"><rect width="120" height="120" fill="red"/>'
        '<rect x="60" y="60" width="120" height="120" fill="blue"/></g>'
    ),
    "circles over text": svg(
        '<text y="110" font-size="70">Under</text><g fill-opacity=".5">'
        '<circle cx="70" cy="90" r="60" fill="red"/>'
        '<circle cx="120" cy="90" r="60" fill="lime"/></g>'
    ),
    "a dashed line": svg(
        '<path d="M0 90H190" stroke="oklch(60% .15 150)" stroke-width="40" stroke-dasharray="40"/>'
    ),
}
EVERYTHING = "".join(SEE_THROUGH.values())


@pytest.mark.parametrize("case", SEE_THROUGH)
def test_a_flattened_page_looks_as_it_did(case):
    before = laid_out(SEE_THROUGH[case])
    after = for_lulu(before)
    assert proofs.seen(before).min() < 200
    assert abs(proofs.seen(after) - proofs.seen(before)).max() < 24
    assert not any(key in after for key in (b"/SMask", b"/ca", b"/Group", b"/Pattern"))


def test_see_through_text_on_a_flat_colour_stays_text():
    words = '<span style="opacity: .5">Faded</span> <span style="color: #0008">veiled</span>'
    made = for_drivethru(laid_out(block("background: gold", words)))
    assert (proofs.text(made), proofs.pictures(made)) == (["Faded", "veiled"], [])


@pytest.mark.parametrize("with_profile", [False, True])
def test_every_kind_of_colour_ends_as_cmyk_within_the_limit(with_profile):
    dark = proofs.rainbow().point(lambda level: level // 3)
    heavy = Image.new("CMYK", (300, 300), (255, 230, 230, 255))
    before = laid_out(
        f'<img width=96 src="{address(dark, "JPEG")}"><img width=96 src="{address(heavy, "JPEG")}">'
        '<p style="height: 9pt; background: device-cmyk(1 1 1 1)"></p>'
        '<p style="height: 9pt; background: #100020"></p>'
        '<p style="height: 9pt; background: linear-gradient(90deg, navy, #200, transparent)"></p>'
    )
    made = for_drivethru(before, proofs.press_profile() if with_profile else b"")
    assert ink(before).sum(axis=2).max() > 390
    assert 230 < ink(made).sum(axis=2).max() <= 240
    assert proofs.pictures(made) == [("image", "cmyk", 300)] * 3
    assert preflight(made, "f", DRIVETHRU, Order()) == []


def test_a_designers_own_inks_are_kept():
    jpeg = address(Image.new("CMYK", (300, 300), (204, 0, 51, 0)), "JPEG")
    body = f'<img width=96 src="{jpeg}">' + block(
        "height: .5in; background: device-cmyk(.6 .4 .4 1)"
    )
    inked = ink(for_drivethru(laid_out(body)))
    assert inked[80, 70] == pytest.approx([80, 0, 20, 0], abs=1)
    assert inked[140, 70] == pytest.approx([60, 40, 40, 100], abs=1)


def test_small_text_is_in_black_alone_and_large_text_keeps_its_colour():
    small = laid_out('<p style="color: #1a1a1a">Black <b style="color: #a8321e">red</b>')
    assert ink(small, only_text=True)[..., :3].max() > 50
    assert list(ink(for_drivethru(small), only_text=True).max(axis=(0, 1))) == [0, 0, 0, 100]
    large = laid_out('<p style="color: #a8321e; font-size: 25pt">Red')
    assert ink(for_drivethru(large), only_text=True)[..., 1].max() > 70


def test_small_coloured_text_on_black_turns_white():
    made = for_drivethru(laid_out(block("background: black; color: #d00", "<b>Blood</b>")))
    assert set(np.unique(ink(made)[46:70, 40:100].sum(axis=2))) == {0, 100}


def test_a_patch_has_the_inks_of_the_flat_colour_round_it():
    fading = block("width: 1in; background: linear-gradient(red, #f000 20%)")
    inked = ink(for_drivethru(laid_out(block("background: #1f5c7a", fading))))
    assert inked[130, 70] == pytest.approx(inked[130, 150], abs=0.5)


@pytest.mark.parametrize("with_profile", [False, True])
def test_the_quick_table_agrees_with_converting_each_colour(with_profile):
    profile = proofs.press_profile() if with_profile else b""
    rgb = np.random.default_rng(1).integers(0, 256, (1, 2000, 3), dtype=np.uint8)
    quick = np.asarray(Inks("CMYK", profile, 240).picture(Image.fromarray(rgb)))[0] / 255
    assert np.percentile(abs(quick - separated(rgb[0] / 255, profile, 240)), 99) < 0.02
    assert quick.sum(axis=1).max() <= 2.4


def test_without_a_profile_colours_print_much_as_they_do_with_one():
    profile = proofs.press_profile()
    chosen = np.array([[(168, 50, 30), (31, 92, 122), (230, 159, 0), (249, 241, 239)]], np.uint8)
    press, screen = ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("LAB")
    shown = ImageCms.buildTransform(press, screen, "CMYK", "LAB", 1)
    ours, theirs = (
        np.asarray(shown.apply(Inks("CMYK", each, 240).picture(Image.fromarray(chosen))))
        for each in (b"", profile)
    )
    difference = (ours - theirs).astype(np.int8) * [100 / 255, 1, 1]
    assert np.linalg.norm(difference, axis=2).max() < 8  # CIE76's delta E.


def test_bleed_is_on_three_edges_and_the_spine_is_clear():
    made = for_drivethru(laid_out('<p style="break-after: page">1<p>2', "background: teal"))
    assert proofs.boxes(made, "MediaBox") == [(0, 0, 3.125, 3.25)] * 4
    assert proofs.boxes(made, "TrimBox") == [(0, 0.125, 3, 3.125), (0.125, 0.125, 3.125, 3.125)] * 2
    right, left = ink(made, 1).sum(axis=2), ink(made, 2).sum(axis=2)[:, ::-1]
    for page in (right, left):
        assert page[:, :8].max() == 0
        assert min(page[0, 10:].min(), page[-1, 10:].min(), page[:, -1].min()) > 100
    assert ink(made, 4).max() == 0


def test_the_file_says_what_it_is_and_is_the_same_each_time():
    before = laid_out(f'<a href="https://example.org">Link</a>{EVERYTHING}')
    made = for_drivethru(before)
    assert made == for_drivethru(before)
    assert "ISO 15930-1" in proofs.tool(made, "pdfinfo", "-").decode()
    assert b"/Annots" in before or b"/ObjStm" in before
    assert not any(key in made for key in (b"/Annots", b"/ObjStm", b"DeviceRGB", b"/Lab"))
    (intent,) = PdfReader(io.BytesIO(made)).root_object["/OutputIntents"]
    assert intent["/OutputConditionIdentifier"] == "CGATS21-2-CRPC1"
    (miss,) = preflight(made, "f", DRIVETHRU, Order())
    assert "from the spine" in miss  # The turned picture's corner.


def test_a_profile_is_the_output_intent():
    profile = proofs.press_profile()
    made = for_drivethru(laid_out("Text"), profile)
    (intent,) = PdfReader(io.BytesIO(made)).root_object["/OutputIntents"]
    assert intent["/DestOutputProfile"].get_data() == profile
    assert intent["/OutputConditionIdentifier"] == "Custom"
    newer = for_drivethru(laid_out("Text"), profile[:8] + b"\x04" + profile[9:])
    (intent,) = PdfReader(io.BytesIO(newer)).root_object["/OutputIntents"]
    assert intent["/OutputConditionIdentifier"] == "CGATS21-2-CRPC1"
    assert "/DestOutputProfile" not in intent


@pytest.mark.parametrize(
    "data", [b"", b"words", (files("weasyprint") / "pdf/sRGB2014.icc").read_bytes()], ids=len
)
def test_what_is_no_press_profile_is_refused(data):
    with pytest.raises(DicepressError, match="not a printer's CMYK profile"):
        profile_name(data)


def test_black_and_white_has_one_ink():
    made = for_lulu(laid_out(SEE_THROUGH["a holed picture on a gradient"]), "L")
    assert {colours for _, colours, _ in proofs.pictures(made)} == {"gray"}
    assert np.ptp(proofs.seen(made), axis=2).max() == 0


def test_only_a_picture_finer_than_the_printer_can_use_is_reduced():
    body = "".join(f'<img width=48 src="{address(proofs.rainbow(n))}">' for n in (200, 500))
    assert [ppi for *_, ppi in proofs.pictures(for_lulu(laid_out(body)))] == [400, 600]


def test_an_opentype_font_is_embedded_as_pdf_1_3_allows(tmp_path):
    def square(side):
        pen = T2CharStringPen(1000, None)
        pen.moveTo((0, 0))
        for corner in ((side, 0), (side, side), (0, side)):
            pen.lineTo(corner)
        pen.closePath()
        return pen.getCharString()

    glyphs = {".notdef": square(10), "A": square(100), "B": square(700)}
    font = FontBuilder(1000, isTTF=False)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({65: "A", 66: "B"})
    font.setupCFF("Blocks", {}, glyphs, {})
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Blocks", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(tmp_path / "blocks.otf")
    face = f"@font-face {{ font-family: Blocks; src: url({(tmp_path / 'blocks.otf').as_uri()}) }}"
    before = laid_out(f'<style>{face}</style><p style="font: 50pt Blocks">B')
    made = for_drivethru(before)
    assert "(OT)" in proofs.fonts(before)[0]
    assert any("font Blocks is not" in miss for miss in preflight(before, "f", DRIVETHRU, Order()))
    assert "CID Type 0C  " in proofs.fonts(made)[0]
    assert (ink(made)[..., 3] > 99).sum() == pytest.approx(35 * 35, rel=0.07)
