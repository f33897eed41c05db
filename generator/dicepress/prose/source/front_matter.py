"""The YAML between two lines of dashes at the top of a chapter."""

import json
import re
from typing import Any

from dicepress.core.errors import DicepressError

_BLOCK = re.compile(r"\n*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_ENTRY = re.compile(r"([^\W\d][\w -]{0,60}):(?:[ \t]+(.*))?")
# To YAML, the braces of a question are a table.
_ASKING = re.compile(r"""^([\w -]+:[ \t]+)(?![\s"'\[|>])(.*\{[{%].*?)[ \t]*$""", re.MULTILINE)
_LONGEST, _DEEPEST = 20_000, 20


def split_front_matter(text: str) -> tuple[dict[str, object], int]:
    """The front matter as plain values, and where the rest of the text starts."""
    block = _BLOCK.match(text)
    if not block:
        return {}, 0
    lines = [line for line in block[1].split("\n") if line.strip() and not line.startswith("#")]
    if not block[1].strip():
        return {}, block.end()
    # A chapter may also open with a rule across the page, and have another further down.
    if not lines or not _ENTRY.fullmatch(re.sub("[\"']", "", lines[0])):
        return {}, 0
    values = _read(block[1], lines, first_line=text.count("\n", 0, block.start(1)) + 1)
    return {key.strip().lower(): value for key, value in values.items()}, block.end()


def _read(text: str, lines: list[str], first_line: int) -> dict[str, object]:
    import yaml

    if len(text) > _LONGEST:
        raise DicepressError(
            "The front matter is too long.", line=1, fix="End it with a line of three dashes."
        )
    text = _ASKING.sub(lambda entry: entry[1] + json.dumps(entry[2], ensure_ascii=False), text)
    try:
        _check_shape(text, first_line)
        values = _plain(yaml.compose(text, yaml.BaseLoader))
        if isinstance(values, dict):
            return values
        line = first_line
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        line = first_line + getattr(getattr(error, "problem_mark", None), "line", 0)
    # "title: Combat: the basics" is not YAML, but only one thing can be meant.
    entries = [_ENTRY.fullmatch(each) for each in lines]
    if all(entries):
        return {entry[1]: (entry[2] or "").strip() for entry in entries if entry}
    raise DicepressError(
        "The front matter cannot be read.",
        line=line,
        fix='Write each entry as name: value, with quotes round the value: title: "A: B".',
    )


def _check_shape(text: str, first_line: int) -> None:
    import yaml

    depth = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent) or depth > _DEEPEST:
            raise DicepressError(
                "Front matter cannot use YAML's aliases or deep nesting.",
                line=first_line + getattr(event.start_mark, "line", 0),
                fix="Write the value out, in quotes if it starts with *.",
            )


def _plain(node: Any, key: str = "") -> object:
    if node.id == "sequence":
        return [_plain(item, key) for item in node.value]
    if node.id == "mapping":
        if any(name.id != "scalar" for name, _ in node.value):
            raise ValueError("Only text can be a name")
        return {name.value: _plain(value, name.value) for name, value in node.value}
    text: str = node.value.encode(errors="replace").decode()
    # YAML would make "title: No" false and "version: 1.10" 1.1.
    if node.style or key.lower() in ("title", "aliases"):
        return text
    if text.lower() in ("true", "false", "yes", "no"):
        return text.lower() in ("true", "yes")
    if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?[0-9]{1,9}\.[0-9]{0,8}[1-9]", text) else text
