"""HTML that browsers forgive, rewritten as the strict XHTML that shops and e-readers demand."""

import re
from xml.etree.ElementTree import Element

from dicepress.prose.html.tree import HEADINGS, add_styles, classes

_INLINE = {
    *("a", "abbr", "b", "bdi", "br", "cite", "code", "del", "dfn", "em", "i", "img", "ins", "kbd"),
    *("mark", "q", "rp", "rt", "ruby", "s", "samp", "small", "span", "strong", "sub", "sup"),
    *("svg", "u", "var", "wbr", "bdo"),
}
_BLOCKS = {
    *("aside", "blockquote", "caption", "col", "colgroup", "dd", "div", "dl", "dt", "figcaption"),
    *("figure", "hr", "li", "ol", "p", "pre", "section", "table", "tbody", "td", "tfoot", "th"),
    *("thead", "tr", "ul", *HEADINGS),
}
_OTHER_BLOCKS = {
    *("address", "article", "center", "details", "fieldset", "footer", "header", "legend", "nav"),
    "summary",
}
_HOLD_ONLY_TEXT = {*_INLINE, *HEADINGS, "p", "pre", "dt", "th", "caption"}
_PARENTS = {
    "li": ("ul", "ol"),
    "figcaption": ("figure",),
    **dict.fromkeys(("dt", "dd"), ("dl",)),
    **dict.fromkeys(("rt", "rp"), ("ruby",)),
}
_TABLE_ORDER = ("caption", "colgroup", "thead", "tbody", "tr", "tfoot")
_ANY, _COUNT = "(?s).*", "[1-9][0-9]{0,2}"
_EVERYWHERE = {
    **dict.fromkeys(("class", "style", "title"), _ANY),
    "id": "(?s).+",
    "dir": "ltr|rtl|auto",
    "lang": "[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*",
}
_SPANS = {"colspan": _COUNT, "rowspan": _COUNT}
_ATTRIBUTES = {
    "a": {"href": _ANY},
    "img": {"src": _ANY, "alt": _ANY},
    "ol": {"start": "-?[0-9]+", "type": "[1aAiI]"},
    "li": {"value": "-?[0-9]+"},
    "td": _SPANS,
    "th": _SPANS | {"scope": "row|col|rowgroup|colgroup"},
    **{tag: {"span": _COUNT} for tag in ("col", "colgroup")},
}
_AS_STYLE = {"align": "text-align", "valign": "vertical-align", "color": "color", "width": "width"}
# EPUB forbids these in CSS.
_NO_STYLES = ("direction", "unicode-bidi")
_NOT_IN_DRAWINGS = re.compile(r"data-.*|aria-(?!label$|hidden$).*|align|alt|name|title|hidden")


def make_valid(parent: Element, within: frozenset[str] = frozenset()) -> None:
    """What cannot stand where it is becomes a `div` or `span` of the class `as-TAG`."""
    in_text = not within.isdisjoint(_HOLD_ONLY_TEXT)
    _mend_children(parent)
    for element in parent:
        if element.tag == "svg":
            _mend_drawing(element)
            continue
        tag = element.tag
        if tag in _OTHER_BLOCKS or tag in _BLOCKS:
            if in_text:
                _stand_in(element, "span")
            elif tag in _OTHER_BLOCKS or not _fits(element, parent):
                _stand_in(element, "div")
        elif tag not in _INLINE or not _fits(element, parent) or tag in within & {"a", "dfn"}:
            _stand_in(element, "span")
        _mend_attributes(element, parent)
        make_valid(element, within | {element.tag})


def _stand_in(element: Element, tag: str) -> None:
    if element.tag != tag:
        element.set("class", " ".join([*classes(element), f"as-{element.tag}"]))
        element.tag = tag


def _has_loose_text(element: Element) -> bool:
    return any((text or "").strip() for text in (element.text, *(each.tail for each in element)))


def _fits(element: Element, parent: Element) -> bool:
    tag, inside = element.tag, "".join(f"{child.tag} " for child in element)
    if tag in _PARENTS and parent.tag not in _PARENTS[tag]:
        return False
    if tag == "figcaption":
        at_an_end = element in (parent[0], parent[-1]) and not _has_loose_text(parent)
        return at_an_end and parent.find(tag) is element
    if tag == "dl":
        return bool(re.fullmatch("((dt )+(dd )+)*", inside)) and not _has_loose_text(element)
    if tag == "ruby":
        return bool(re.search("(rt|rp rt rp) $", inside)) and not (element[-1].tail or "").strip()
    return tag != "bdo" or element.get("dir") in ("ltr", "rtl")


def _mend_children(parent: Element) -> None:
    if parent.tag == "table":
        for tag in ("thead", "tfoot"):
            for extra in parent.findall(tag)[1:]:
                extra.tag = "tbody"
        order = {tag: place for place, tag in enumerate(_TABLE_ORDER)}
        parent[:] = sorted(parent, key=lambda child: order.get(child.tag, 0))
    elif parent.tag in ("ul", "ol"):
        pieces = [parent.text, *(each for child in parent for each in (child, child.tail))]
        parent.text, parent[:] = None, []
        for piece in pieces:
            if isinstance(piece, Element):
                piece.tail = None
                parent.append(piece if piece.tag == "li" else _unmarked_item(piece))
            elif piece and piece.strip():
                parent.append(_unmarked_item(piece))


def _unmarked_item(content: Element | str) -> Element:
    item = Element("li", {"class": "unmarked"})
    if isinstance(content, str):
        item.text = content
    else:
        item.append(content)
    return item


def _mend_attributes(element: Element, parent: Element) -> None:
    styles = ["display: none"] * ("hidden" in element.attrib)
    for name, style in _AS_STYLE.items():
        if re.fullmatch(r"[\w#%.]+", value := element.get(name, "")):
            floats = element.tag == "img" and name == "align"
            styles.append(f"{'float' if floats else style}: {value}{'px' * value.isdecimal()}")
    add_styles(element, styles)
    allowed = _EVERYWHERE | _ATTRIBUTES.get(element.tag, {})
    if element.tag == "li" and parent.tag != "ol":
        del allowed["value"]
    element.attrib = {
        name: value
        for name, value in element.items()
        if name in allowed and re.fullmatch(allowed[name], value)
    }
    _mend_style(element)


def _mend_style(element: Element) -> None:
    if not (style := element.attrib.pop("style", "")):
        return
    import tinycss2

    kept = [
        each.serialize()
        for each in tinycss2.parse_blocks_contents(style, skip_comments=True)
        if each.type == "declaration"
        and each.lower_name not in _NO_STYLES
        and tinycss2.serialize(each.value).strip() not in ("", "fixed")
        and not any(token.type in ("error", "{} block") for token in each.value)
    ]
    if kept:
        element.set("style", "; ".join(kept))


def _mend_drawing(drawing: Element) -> None:
    for shape in drawing.iter():
        if shape.tag == "a":
            shape.tag, shape.attrib = "g", {}
        shape.attrib = {k: v for k, v in shape.items() if not _NOT_IN_DRAWINGS.fullmatch(k)}
        _mend_style(shape)
    drawing.set("xmlns", "http://www.w3.org/2000/svg")
    drawing.set("xmlns:xlink", "http://www.w3.org/1999/xlink")
