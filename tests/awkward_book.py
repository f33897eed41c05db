"""A book with all that strict XHTML and e-readers object to. Run this to write it in a folder."""

import io
import sys
from pathlib import Path

from PIL import Image

from books import write_files

SETTINGS = """title = 'Swords & <Sorcery> "2"'
subtitle = "كتاب القواعد"
authors = ["A & B", "<C>"]
copyright = "© <nobody> & co"
version = "1 < 2"
language = "ar"
cover_image = "art/cover.webp"
"""

TEXT = r"""# Fight & \<Flight\> {{ die(6, 3) }}

مرحبا بالعالم. Roll {{ die(6, 2) }} {{ die(10, 9, "kept") }} {{ die(20, 1, "dropped") }} against
the {{ term("ante", "What a roll must beat.") }}.[^why] The mean is $\frac{n+1}{2}$.

[^why]: Because 1 < 2 & so on.

$$\sum_{k=1}^{6} k = 21$$

## 1st *steps*

## القتال

See [the steps](#1st-steps), [the fight](#القتال), [odd](#a%20b), [the rat](bestiary/rat.md),
[the sheet](../handouts/sheet.md), [a file](../art/notes.txt) and
<a href="https://example.org/a b|c?d=[1]&e=100%#f#g">the web</a>.

<p id="a b">Spaced</p><p id="9:é/%">Odd</p><p id="">Empty</p><a name="old">Named</a>

!!! example "A & B"
    Words in a box.

!!! rule
    A rule with no title.

{% set wide = table("dice(pool).at_least(target)", rows={"pool": ["d20", "2d10"]},
                    columns={"target": range(2, 18)}, title="Wide <odds>") %}
{{ wide }}

{{ wide }}

{{ distribution("2d6", title="Two & dice") }}

{{ stat_block({"Kind": "Tiny beast", "Might": 2, "Speed": 12, "Bite": "d4",
               "Senses": "Smells blood a mile off"}, name="Bog Rat") }}

- [x] Done
- [ ] Not done

{{ glossary() }}
"""

RAW = """# Raw HTML

<center><font color="red" size="4">Old</font> <big>big</big> <tt>tt</tt> <strike>x</strike></center>

<span><div>A block in a span</div><ul><li>and a list</li></ul></span>

<ul>Loose<li value="2">Item</li><ul><li>Nested</li></ul></ul>

<div><li>Alone</li><dd>Alone</dd><figcaption>Alone</figcaption><bdo>No way</bdo></div>

<dl><dd>First</dd><dt>Last</dt></dl>

<ruby>漢<rt>kan</rt></ruby> <ruby>bare</ruby> <dfn><dfn>twice</dfn></dfn> <time>soon</time>

<table align="center" width="80%"><tfoot><tr><td>Foot</td></tr></tfoot>
<tr><th scope="no"><h3>Head</h3></th><td colspan="x" valign="top" headers="none">Cell</td></tr>
<caption>Late</caption></table>

<details open><summary>More</summary><header><footer>Nested</footer></header></details>

<p role="nonsense" aria-labelledby="gone" data-X="1" lang="no such" dir="up" tabindex="x"
 style="direction: rtl; color: ; position: fixed; {{ '{' }}; font-weight: bold">Styled</p>

<fieldset><legend>Form</legend><label for="gone">Name <input value="Ines"></label>
<input type="radio" checked> <select><option>One<option>Two</select>
<textarea>Notes</textarea> <button>Go</button> <meter value="2" max="5"></meter></fieldset>

<svg viewBox="0 0 40 10" width="120" data-x="1"><defs><linearGradient id="1g">
<stop offset="0" stop-color="red"/></linearGradient><circle id="dot" r="4"/></defs>
<rect width="20" height="10" fill="url(#1g)"/><use href="#dot" x="30" y="5"/><use href="#gone"/>
<a href="https://example.org"><text y="8" font-size="6">Hi</text></a></svg>

{{ field("Name", "in full") }}{{ field("Story", lines=3) }}{{ ticks("Harm", 3) }}
{{ fill_in_table(["Item", "Cost"], 2) }}
{{ flow_chart(["Roll", {"title": "Compare", "exits": {"Miss": "Stop"}}], back_to=1) }}

![WebP](../art/cover.webp) ![BMP](<../art/a b.bmp>) ![](../art/cmyk.jpg) ![TIFF](../art/é.tif)
![Turned](../art/turned.jpg) ![GIF](../art/not.png) ![Drawn](../art/drawn.svg)
![Far](https://example.org/far.png) <img src="../art/cmyk.jpg" width="50%" align="right">
"""

DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20" version="1.1"
xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"><g inkscape:label="Layer" id="g1"
data-name="Layer 1"><rect width="40" height="20" fill="teal"/></g></svg>"""


def picture(kind, mode="RGB", size=(40, 20), **options):
    saved = io.BytesIO()
    Image.new("RGB", size, "teal").convert(mode).save(saved, kind, **options)
    return saved.getvalue()


def write_awkward_book(folder):
    turned = Image.Exif()
    turned[0x0112] = 6
    files = {
        "book.toml": SETTINGS + 'entry_folders = ["chapters/bestiary"]\n',
        "rules.toml": "",
        "chapters/1-text.md": TEXT,
        "chapters/2-raw.md": RAW,
        "chapters/bestiary/ape.md": "# Ape\n\nStrong.\n\n## Habits\n\nClimbs.\n",
        "chapters/bestiary/bat.md": "# Bat\n\nBlind.\n",
        "chapters/bestiary/rat.md": "# Rat\n\nSmall.\n",
        "chapters/world/north.md": "# North\n\nCold.\n",
        "chapters/world/south.md": "# South\n\nWarm.\n",
        "handouts/sheet.md": "# Sheet\n",
        "art/notes.txt": "Notes",
        "art/cover.webp": picture("WEBP", size=(60, 90)),
        "art/a b.bmp": picture("BMP"),
        "art/cmyk.jpg": picture("JPEG", "CMYK"),
        "art/é.tif": picture("TIFF"),
        "art/turned.jpg": picture("JPEG", exif=turned),
        "art/not.png": picture("GIF"),
        "art/drawn.svg": DRAWING,
    }
    return write_files(folder, files)


if __name__ == "__main__":
    write_awkward_book(Path(sys.argv[1]))
