"""TOML as designers type it. What can mean only one thing is read; the rest is named."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from dicepress.core.errors import DicepressError, raise_all
from dicepress.core.text import key_name
from dicepress.values.typed import typed_number

KeyPath = tuple[str | int, ...]

_MOST_ERRORS = 20
_DEEPEST = 20
_LONG_STRING = r'''"""(?:[^\\]|\\.)*?(?:"{3,5}|\Z)|\'\'\'.*?(?:\'{3,5}|\Z)'''
_STRING = r""""(?:[^"\\\n]|\\[^\n])*+"|'[^'\n]*+'"""
# A line, running on to the end of any string that spans lines.
_LINE = re.compile(rf"(?:{_LONG_STRING}|{_STRING}|#[^\n]*|[^\n])+", re.DOTALL)
_KEY = rf"(?:{_STRING}|[^\W][\w \xa0\-‐‑–]*+)"
_KEYS = rf"{_KEY}(?:\s*\.\s*{_KEY})*+"
_HEADER = re.compile(rf"\s*(\[\[?)\s*({_KEYS})\s*(\]\]?)\s*(#.*)?")
_PAIR = re.compile(rf"\s*({_KEYS})\s*=\s*(.*)", re.DOTALL)
_BARE_TEXT = re.compile(r"(\d*d[\d%F][\w +\-!]*?|\d+(?:\.\d+)? ?%)\s*(#.*)?", re.IGNORECASE)
_BARE_TRUTH = re.compile(r"(true|false)\s*(#.*)?", re.IGNORECASE)


@dataclass(frozen=True)
class TomlFile:
    name: str
    data: dict[str, Any] = field(default_factory=dict)
    lines: dict[KeyPath, int] = field(default_factory=dict)
    errors: tuple[DicepressError, ...] = ()
    """Lines that could not be read, kept so that they are reported with the file's other faults."""

    def line_of(self, path: KeyPath) -> int:
        """The line of a key, or else of the nearest table that holds it."""
        while path and path not in self.lines:
            path = path[:-1]
        return self.lines.get(path, 0)


def _decimal(text: str) -> Any:
    typed = typed_number(text)
    return float(text) if typed is None else typed


def _loads(text: str) -> dict[str, Any]:
    try:
        data = tomllib.loads(text, parse_float=_decimal)
    except tomllib.TOMLDecodeError:
        raise
    except (RecursionError, ValueError):
        data = None
    level: list[Any] = [data]
    for _ in range(_DEEPEST):
        inner = (each.values() if isinstance(each, dict) else each for each in level if each)
        level = [each for group in inner for each in group if isinstance(each, dict | list)]
    if data is None or level:
        raise DicepressError(
            "A value is nested too deeply or is too long a number.",
            fix=f"Keep lists and tables within {_DEEPEST} levels.",
        )
    return data


def read_value(text: str) -> Any:
    """A value from the command line: TOML, and failing that, text."""
    try:
        data = _loads(f"value = {text}")
    except tomllib.TOMLDecodeError:
        return text.strip()
    return data["value"] if len(data) == 1 and "#" not in text.split('"')[0] else text.strip()


def read_toml(text: str, name: str) -> TomlFile:
    lines = _LINE.sub(lambda line: _repaired(line[0]), text).split("\n")
    typed_lines = text.split("\n")
    errors: list[DicepressError] = []
    while True:
        try:
            return TomlFile(name, _loads("\n".join(lines)), _key_lines(text), tuple(errors))
        except DicepressError as error:
            error.locate(file=name)
            raise
        except tomllib.TOMLDecodeError as error:
            at = re.search(r"\(at line (\d+)", str(error))
            number = int(at[1]) if at else len(text.rstrip().split("\n"))
            errors.append(_explained(str(error), typed_lines[number - 1], name, number))
            # Only a line that stands alone can be set aside without confusing those after it.
            line = lines[number - 1]
            alone = _PAIR.match(line) and line.count("[") == line.count("]") and at
            if not alone or len(errors) == _MOST_ERRORS:
                raise_all(errors)
            lines[number - 1] = ""


def _split_keys(keys: str) -> list[str]:
    return [key.strip() for key in re.findall(_KEY, keys)]


def _quoted(keys: str) -> str:
    return ".".join(key if key[0] in "\"'" else f'"{key}"' for key in _split_keys(keys))


def _repaired(line: str) -> str:
    """Quote keys with spaces or accents, and values that can only be dice or percentages."""
    if header := _HEADER.fullmatch(line):
        return f"{header[1]}{_quoted(header[2])}{header[3]}"
    if not (pair := _PAIR.fullmatch(line)):
        return line if line.strip() else ""
    value = pair[2].rstrip()
    if len(value) < 200 and (bare := _BARE_TEXT.fullmatch(value)):
        value = f'"{bare[1]}"'
    elif truth := _BARE_TRUTH.fullmatch(value):
        value = truth[1].lower()
    return f"{_quoted(pair[1])} = {value}"


def _key_lines(text: str) -> dict[KeyPath, int]:
    found: dict[KeyPath, int] = {}
    repeats: Counter[KeyPath] = Counter()
    table: KeyPath = ()
    number, counted_to = 1, 0
    for line in _LINE.finditer(text):
        number += text.count("\n", counted_to, line.start())
        counted_to = line.start()
        if header := _HEADER.fullmatch(line[0]):
            table = _path(header[2])
            found.setdefault(table[:1], number)
            if header[1] == "[[":
                repeats[table] += 1
                table = (*table, repeats[table] - 1)
            found[table] = number
        elif pair := _PAIR.fullmatch(line[0]):
            found[*table, *_path(pair[1])] = number
    return found


def _path(keys: str) -> KeyPath:
    return tuple(key_name(key.strip("\"'")) for key in _split_keys(keys))


def _explained(reason: str, line: str, name: str, number: int) -> DicepressError:
    pair = _PAIR.fullmatch(line)
    problem = f"This line cannot be read ({reason.split(' (at ')[0].lower()}): {line.strip()[:80]}"
    fix = 'Write each setting as key = value, with text in "straight quotes" and lists in [ ].'
    if re.search("[“”„‘’«»]", re.sub(_STRING, "", line)):
        problem = f"Curly quotes cannot surround a value: {line.strip()[:80]}"
        fix = 'Retype them as straight quotes ("), and turn off smart quotes in your editor.'
    elif line.lstrip().startswith("```"):
        problem = "This line is a Markdown code fence, not a setting."
        fix = "Delete the lines of ``` at the start and the end."
    elif "overwrite" in reason or "twice" in reason:
        problem, fix = f"This is set twice: {line.strip()[:80]}", "Keep one of the two."
    elif "\\" in line:
        fix = "Write folders with / in place of \\."
    elif pair and re.fullmatch(r"\d+,\d+\s*", pair[2]):
        fix = "Write a decimal with a point, a large number with no comma, or a list in [ ]."
    elif pair and re.fullmatch(r"\w[^\"#\[\]]{0,80}", pair[2]):
        fix = f'Put text in quotes: {pair[1].strip()} = "{pair[2].strip()}"'
    return DicepressError(problem, file=name, line=number, fix=fix)
