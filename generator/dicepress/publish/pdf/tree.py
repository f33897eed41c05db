"""Changing a chapter's HTML as a tree."""

from xml.etree.ElementTree import Element, fromstring

from markupsafe import Markup

from dicepress.prose.html.tree import classes, printable, write


def parse(html: str) -> Element:
    """An element that holds the fragment."""
    return fromstring(f"<body>{printable(html)}</body>")


def inner_html(holder: Element) -> Markup:
    return Markup(write(holder))


def has_class(element: Element, name: str) -> bool:
    return name in classes(element)


def add_class(element: Element, name: str) -> None:
    if not has_class(element, name):
        element.set("class", " ".join([*classes(element), name]))


def parents_in(root: Element) -> dict[Element, Element]:
    return {child: parent for parent in root.iter() for child in parent}


def replace(parent: Element, old: Element, *new: Element) -> None:
    """Put `new` in the place of `old`, and keep the text that follows it."""
    at = list(parent).index(old)
    if new:
        new[-1].tail = old.tail
    elif at:
        parent[at - 1].tail = (parent[at - 1].tail or "") + (old.tail or "")
    else:
        parent.text = (parent.text or "") + (old.tail or "")
    parent[at : at + 1] = new
