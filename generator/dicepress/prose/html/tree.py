"""Sanitised HTML as a tree, and written out again in the one form that binding relies on."""

import re
from collections.abc import Iterator
from html import unescape
from xml.etree.ElementTree import Element, TreeBuilder

from dicepress.core.errors import TooLargeError
from dicepress.prose.limits import DEEPEST

VOID = frozenset({"br", "col", "hr", "img", "input", "wbr"})
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_TOKEN = re.compile(r'</[^>]+>|<([^\s>]+)((?: [^ ][^ =]*="[^"]*")*)>|([^<]+)')
_ATTRIBUTE = re.compile(r' ([^ ][^ =]*)="([^"]*)"')
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def too_deep() -> TooLargeError:
    return TooLargeError(
        f"Lists, quotes, brackets or HTML tags are nested more than {DEEPEST} deep.",
        fix="Look for one that is opened many times and never closed.",
    )


def printable(text: str) -> str:
    return _NOT_XML.sub(" ", text)


def parse(html: str) -> Element:
    """Read what the sanitiser wrote: balanced tags, and attributes in double quotes."""
    builder, open_tags = TreeBuilder(), ["body"]
    builder.start("body", {})
    for token in _TOKEN.finditer(html):
        tag, attributes, text = token.groups()
        if text:
            builder.data(unescape(text))
        elif tag:
            pairs = _ATTRIBUTE.findall(attributes)
            builder.start(tag, {name: unescape(value) for name, value in pairs})
            if tag in VOID:
                builder.end(tag)
            else:
                open_tags.append(tag)
            if len(open_tags) > DEEPEST:
                raise too_deep()
        elif token[0] == f"</{open_tags[-1]}>":
            builder.end(open_tags.pop())
    for tag in reversed(open_tags):
        builder.end(tag)
    return builder.close()


def escape(text: str) -> str:
    """Quotes too, even in text, so that ` id="` can only be an attribute."""
    return (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    )


def write(root: Element) -> str:
    return printable("".join(_inside(root)))


def _inside(parent: Element) -> Iterator[str]:
    yield escape(parent.text or "")
    for child in parent:
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in child.items())
        if child.tag in VOID:
            yield f"<{child.tag}{attributes}/>"
        elif child.tag:
            yield f"<{child.tag}{attributes}>{''.join(_inside(child))}</{child.tag}>"
        else:
            yield from _inside(child)
        yield escape(child.tail or "")


def unwrap(element: Element, text: str | None = None) -> None:
    """Leave only an element's content, or `text` in its place."""
    element.tag = ""
    element.attrib.clear()
    if text is not None:
        element.text, element[:] = text, []


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def add_styles(element: Element, styles: list[str]) -> None:
    """The element's own style still has the last word."""
    if styles:
        element.set("style", "; ".join(filter(None, [*styles, element.get("style")])))


def plain_text(element: Element) -> str:
    """An element's words on one line, without its footnote numbers."""
    return re.sub(r"[ \t\n\u2028]+", " ", printable("".join(_words(element)))).strip()


def _words(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if "footnote-ref" not in classes(child):
            yield from _words(child)
        yield " " * (child.tag in ("br", "p", "td", "th", "li")) + (child.tail or "")
