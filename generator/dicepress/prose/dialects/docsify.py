"""Docsify's hints, and the options that it hides in headings and in the titles of links."""

import re
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

from dicepress.prose.tokens import box_class, enclosed

_HINTS = {"!> ": "important", "?> ": "tip"}
_OPTION = re.compile(
    r"(?<!\S):(size|class|id|no-zoom|ignore|target|disabled|include|type|fragment)\b=?(\S*)"
)


def add_docsify_rules(markdown: MarkdownIt) -> None:
    markdown.core.ruler.before("inline", "hints", _box_hints)


def _box_hints(state: StateCore) -> None:
    tokens = state.tokens
    for index in reversed(range(len(tokens) - 2)):
        if tokens[index].tag == "p" and (name := _HINTS.get(tokens[index + 1].content[:3])):
            tokens[index + 1].content = tokens[index + 1].content[3:]
            tokens[index : index + 3] = enclosed(box_class(name), tokens[index : index + 3])


def with_usual_anchor(heading: str) -> str:
    heading = re.sub(r" ?\{docsify-ignore(?:-all)?\}", "", heading)
    return re.sub(r" :id=([\w-]+)$", r" {#\1}", heading)


def take_options(root: Element) -> None:
    for element in root.iterfind(".//*[@title]"):
        title = element.attrib["title"]
        if element.tag not in ("a", "img") or not (options := dict(_OPTION.findall(title))):
            continue
        del element.attrib["title"]
        if rest := _OPTION.sub("", title).strip():
            element.set("title", rest)
        if options.get("size"):
            element.set("width", options["size"].partition("x")[0])
        if "include" in options and element.tag == "a":
            element.set("data-wiki", "embed")
