"""Anchors that every e-reader can find, and links that lead to the file that holds them."""

import re
from collections.abc import Sequence
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element

_PLAIN_ID = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_OUTSIDE = re.compile(r"(?i)https?://[^/?#\s]|(mailto|tel):.")
_PAINT = re.compile(r"url\(#([^)]*)\)")


def _plain(anchor: str) -> str:
    """Only a changed id starts with an underscore, so two never become one."""
    return anchor if _PLAIN_ID.fullmatch(anchor) else f"_{anchor.encode().hex()}"


def tie_links(bodies: Sequence[tuple[str, Element]]) -> None:
    """Each body comes with its file's name. A link that cannot be followed becomes text."""
    file_of: dict[str, str] = {}
    for file, body in bodies:
        for element in body.findall(".//*[@id]"):
            # A figure that is printed twice keeps its anchor in the first place.
            if (anchor := element.attrib.pop("id")) not in file_of:
                file_of[anchor] = file
                element.set("id", _plain(anchor))
    for file, body in bodies:
        for element in body.iter():
            if element.tag == "a":
                _lead(element, file_of)
        for drawing in body.iter("svg"):
            for shape in drawing.iter():
                _tie_shape(shape, file, file_of)


def _lead(link: Element, file_of: dict[str, str]) -> None:
    target = link.attrib.pop("href", "").strip()
    anchor = next((each for each in (target[1:], unquote(target[1:])) if each in file_of), None)
    if target.startswith("#") and anchor is not None:
        link.set("href", f"{file_of[anchor]}#{_plain(anchor)}")
    elif _OUTSIDE.match(target):
        parts = re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", target).split("#", 1)
        link.set("href", "#".join(quote(part, safe="%/:?@!$&'()*+,;=") for part in parts))
    else:
        link.tag = "span"
        link.attrib.pop("epub:type", None)


def _tie_shape(shape: Element, file: str, file_of: dict[str, str]) -> None:
    """A drawing can use only the shapes and paints of its own file."""

    def paint(found: re.Match[str]) -> str:
        return f"url(#{_plain(found[1])})" if file_of.get(found[1]) == file else "none"

    shape.attrib = {name: _PAINT.sub(paint, value) for name, value in shape.items()}
    if target := shape.attrib.pop("href", "")[1:]:
        if file_of.get(target) == file:
            shape.set("xlink:href", f"#{_plain(target)}")
        elif shape.tag in ("use", "textPath"):
            shape.tag, shape.attrib = "g" if shape.tag == "use" else "tspan", {}
