"""A chapter's HTML as a tree that can be changed."""

from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup


def parse(html: str) -> Element:
    """An element that holds the fragment."""
    import tinyhtml5

    body: Element = tinyhtml5.parse(f"<body>{html}", namespace_html_elements=False).find("body")
    # Written out as HTML, inline SVG needs no namespaces, and would not be known with prefixes.
    for element in body.iter():
        if isinstance(element.tag, str):
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
    return body


def inner_html(holder: Element) -> Markup:
    inside = "".join(tostring(child, encoding="unicode", method="html") for child in holder)
    return Markup.escape(holder.text or "") + Markup(inside)


def has_class(element: Element, name: str) -> bool:
    return name in element.get("class", "").split()


def add_class(element: Element, name: str) -> None:
    if not has_class(element, name):
        element.set("class", f"{element.get('class', '')} {name}".strip())


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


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
