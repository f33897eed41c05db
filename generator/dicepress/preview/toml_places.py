"""Where each value and comment stands in rules.toml, which has been read and so is sound.

TOML libraries that keep a file's layout refuse what designers type: bare dice, keys with spaces.
"""

import re
import tomllib
from dataclasses import dataclass, field

from dicepress.book.toml_file import KeyPath
from dicepress.core.text import key_name

_STRING = r'"""(?:[^\\]|\\.)*?"{3,5}' r"|'''.*?'{3,5}" r'|"(?:[^"\\\n]|\\.)*+"' r"|'[^'\n]*+'"
_KEYS = re.compile(rf"(?:{_STRING}|[^=\]\n])+")
_KEY = re.compile(rf"\s*({_STRING}|[^.]+)\s*\.?")
_SINGLE = re.compile(rf"{_STRING}|[^\n#,\]}}]*[^\s#,\]}}]", re.DOTALL)
_GAP = re.compile(r"(?:\s|#[^\n]*)*")
_REST_OF_LINE = re.compile(r"[^\n#]*(?:#([^\n]*))?")


@dataclass
class Place:
    """A value, or the header of a table. A table that only dotted keys name has no length."""

    start: int = 0
    end: int = 0
    comment: str = ""
    inner: list[KeyPath] = field(default_factory=list)
    """The items of a list, or the keys that are written under a header or between braces."""
    is_header: bool = False
    holder: KeyPath = ()
    """The header or braces within which it is written."""
    line_end: int = 0


class Places(dict[KeyPath, Place]):
    def __init__(self, text: str) -> None:
        super().__init__({(): Place(is_header=True)})
        # Letter for letter, so that each place holds in the text as it was saved.
        self.text = re.sub("[\r\x1a]", "\n", re.sub(r"\r(?=\r*\n)|\ufeff", " ", text))
        table: KeyPath = ()
        at = 0
        while (start := self._end(_GAP, at)) < len(self.text):
            above = self.text[at:start]
            if self.text[start] == "[":
                path = table = self._header(start)
            else:
                path = self._pair(start, table)
            place = self[path]
            rest = _REST_OF_LINE.match(self.text, place.end)
            assert rest
            place.comment = (rest[1] or "").strip("# \t") or _just_above(above)
            at = rest.end()
            place.line_end = len(text[:at].rstrip("\r"))

    def _end(self, pattern: re.Pattern[str], at: int) -> int:
        match = pattern.match(self.text, at)
        return match.end() if match else at + 1

    def _keys(self, at: int) -> tuple[list[str], int]:
        end = self._end(_KEYS, at)
        keys = (each.strip() for each in _KEY.findall(self.text[at:end].strip()))
        return [key_name(tomllib.loads(f"k={k}")["k"] if k[0] in "\"'" else k) for k in keys], end

    def _header(self, start: int) -> KeyPath:
        repeats = self.text.startswith("[[", start)
        keys, end = self._keys(start + 1 + repeats)
        path: KeyPath = ()
        for number, key in enumerate(keys, 1):
            items = self.setdefault(path := (*path, key), Place()).inner
            if repeats and number == len(keys):
                items.append((*path, len(items)))
            if items and isinstance(items[-1][-1], int):
                path = items[-1]
        self[path] = Place(start, end + 1 + repeats, is_header=True)
        return path

    def _pair(self, start: int, holder: KeyPath) -> KeyPath:
        keys, end = self._keys(start)
        for length in range(1, len(keys)):
            self.setdefault((*holder, *keys[:length]), Place(holder=holder))
        return self._value(self._end(_GAP, end + 1), (*holder, *keys), holder)

    def _value(self, start: int, path: KeyPath, holder: KeyPath) -> KeyPath:
        place = self[path] = Place(start, holder=holder)
        self[holder].inner.append(path)
        if (opening := self.text[start]) not in "[{":
            place.end = self._end(_SINGLE, start)
            return path
        at = self._end(_GAP, start + 1)
        while self.text[at] not in "]}":
            if opening == "{":
                inner = self._pair(at, path)
            else:
                inner = self._value(at, (*path, len(place.inner)), path)
            at = self._end(_GAP, self.comma_after(inner) or self[inner].end)
        place.end = at + 1
        return path

    def comma_after(self, path: KeyPath) -> int | None:
        """The end of the comma that follows a value, if one does."""
        at = self._end(_GAP, self[path].end)
        return at + 1 if self.text.startswith(",", at) else None


def _just_above(gap: str) -> str:
    """The comment that no empty line parts from what follows."""
    lines = re.split(r"\n[^\S\n]*\n", gap)[-1].split("\n")
    return " ".join(filter(None, (line.strip("# \t") for line in lines)))
