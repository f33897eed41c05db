"""From a chapter's Markdown, its questions answered, to a page. Binding finishes it."""

import copy
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from xml.etree.ElementTree import Element

from dicepress.core.errors import located
from dicepress.prose.draft import Draft
from dicepress.prose.html import tree
from dicepress.prose.html.outline import set_anchors, set_outline
from dicepress.prose.html.sanitise import sanitise
from dicepress.prose.links.art import mark_art, opener_markdown
from dicepress.prose.links.nearest import SearchedFiles
from dicepress.prose.markdown.parser import inline_html
from dicepress.prose.marks import BOX_KINDS
from dicepress.prose.names import file_slug
from dicepress.prose.page import Box, Heading, Page, Term


def read_page(
    markdown: str,
    file: str,
    front_matter: Mapping[str, object],
    files: SearchedFiles,
    language: str = "en",
    answered: Callable[[str], str] | None = None,
) -> Page:
    """`language` chooses the quotation marks. `answered` gives the Markdown of a note to embed."""
    draft = Draft(files, language, answered)
    warn = partial(draft.warn, file)
    with located(file=file):
        root = draft.read(markdown, file, front_matter)
        if opener := opener_markdown(front_matter):
            root[:0] = draft.read(opener, file, {})
        mark_art(root)
        title = set_outline(root, file, _given_title(front_matter))
        set_anchors(root, warn)
        terms = tuple(_take_terms(root))
    return Page(
        file=file,
        slug=file_slug(file),
        title=title,
        html=tree.write(root),
        front_matter=dict(front_matter),
        headings=tuple(
            Heading(int(each.tag[1]), each.attrib["id"], tree.plain_text(each))
            for each in root.iter()
            if each.tag in tree.HEADINGS
        ),
        terms=terms,
        boxes=tuple(_boxes(root)),
        attachments=draft.attachments,
        warnings=tuple(draft.warnings),
    )


def _given_title(front_matter: Mapping[str, object]) -> str:
    title = front_matter.get("title")
    if isinstance(title, list):  # YAML's reading of "title: [Draft]".
        title = f"[{', '.join(map(str, title))}]"
    return "" if title is None else " ".join(tree.printable(str(title)).split())


def _take_terms(root: Element) -> Iterator[Term]:
    for element in root.iter("dfn"):
        if name := element.get("data-term"):
            written = element.attrib.pop("data-definition", "")
            definition = sanitise(inline_html(written), lambda _: None)
            yield Term(tree.printable(name), tree.plain_text(definition), element.attrib["id"])


def _boxes(root: Element) -> Iterator[Box]:
    for element in root.iter("div"):
        names = tree.classes(element)
        if kind := next((kind for kind in BOX_KINDS if f"box-{kind}" in names), None):
            box, title = copy.deepcopy(element), ""
            for die in box.iter("span"):
                _spell_die(die)
            if len(box) and "box-title" in tree.classes(box[0]):
                title = tree.plain_text(box[0])
                tree.unwrap(box[0], "")
            yield Box(kind, title, tree.plain_text(box))


def _spell_die(die: Element) -> None:
    if "die" in (names := tree.classes(die)):
        name, face = f"d{die.get('data-sides', '')}", tree.plain_text(die)
        state = "".join(f", {each}" for each in ("kept", "dropped") if f"die-{each}" in names)
        tree.unwrap(die, f"[{name if face == name else f'{name}: {face}'}{state}]")
