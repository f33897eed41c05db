"""mdBook: its `{{#include}}` and `{{#title}}`, and the fences of its admonish plugin."""

import re

HELPER = r"\{\{ *#(?:include|title) [^{}\n]+\}\}"
_ADMONISH = re.compile(r'admonish(?: +([a-z]+)(?![\w=]))?(?:[^"]*?(?:title=| )"([^"]*)")?.*')


def as_markdown(helper: str) -> str:
    """A part of a file is asked for as a heading, so that a range of lines gets a warning."""
    name, _, argument = helper.strip("{ #}").partition(" ")
    return f"![[{argument.strip().replace(':', '#', 1)}]]" if name == "include" else ""


def admonish(info: str) -> tuple[str, dict[str, str]]:
    """The kind of box, and its title if it has one."""
    found = _ADMONISH.match(info.strip())
    kind, title = found.groups() if found else (None, None)
    return kind or "note", {} if title is None else {"title": title}
