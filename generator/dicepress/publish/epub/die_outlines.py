"""A picture cannot use the book's fonts, and a wider one spills over a die. So draw the letters."""

import io
from functools import lru_cache
from xml.etree.ElementTree import SubElement, fromstring, tostring

from dicepress.figures.style.fonts import face
from dicepress.figures.style.look import Look


@lru_cache(maxsize=500)
def outlined(die_svg: str, look: Look) -> bytes:
    """A face that the font lacks stays as text."""
    from fontTools.pens.svgPathPen import SVGPathPen
    from fontTools.ttLib import TTFont

    root = fromstring(die_svg)
    (text,) = root.findall("{*}text")
    data = face(look, "sans", int(text.attrib["font-weight"])).data
    font = TTFont(io.BytesIO(data), fontNumber=0, lazy=True)
    names = [font.getBestCmap().get(ord(letter)) for letter in text.text or ""]
    if None in names:
        return die_svg.encode()
    glyphs = font.getGlyphSet()
    scale = float(text.attrib["font-size"]) / font["head"].unitsPerEm
    x = float(text.attrib["x"]) - scale * sum(glyphs[name].width for name in names) / 2
    root.remove(text)
    for element in root.iter():
        element.tag = element.tag.partition("}")[2]
    root.set("xmlns", "http://www.w3.org/2000/svg")
    for name in names:
        glyphs[name].draw(pen := SVGPathPen(glyphs))
        place = f"translate({x:.2f} {text.get('y')}) scale({scale:.5f} {-scale:.5f})"
        SubElement(root, "path", d=pen.getCommands(), transform=place, style=text.attrib["style"])
        x += scale * glyphs[name].width
    return tostring(root, "unicode").encode()
