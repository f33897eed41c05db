"""Writing a trial's values into rules.toml, and changing no other byte of it."""

import json
import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from dicepress.book.book import Book
from dicepress.book.rules import Rules, read_rules
from dicepress.book.toml_file import KeyPath, read_toml
from dicepress.core.errors import DicepressError
from dicepress.core.fingerprint import fingerprint
from dicepress.core.resources import PACKAGE
from dicepress.core.text import decode, key_name
from dicepress.preview.controls import literal
from dicepress.preview.toml_places import Places

FILE = "rules.toml"
# Each of these leaves a byte-order mark in the text, and so writes it back.
_CODECS = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "cp1252")


def _file(root: Path) -> Path:
    """In any letter case, as a book is read, and past any link."""
    alike = (each for each in root.glob("*") if each.name.casefold() == FILE)
    return max(alike, default=root / FILE).resolve()


def _bytes(root: Path) -> bytes:
    with suppress(OSError):  # Opening the book reports that.
        return _file(root).read_bytes()
    return b""


def stamp(root: Path) -> str:
    return fingerprint(_bytes(root))


def require_unchanged(root: Path, since: str) -> None:
    if stamp(root) != since:
        raise DicepressError(
            "It has changed since this trial began, so nothing was saved.",
            file=FILE,
            fix="Look over the trial against the new file, choose Carry on, and save again.",
        )


def save(book: Book, values: Mapping[str, Any], since: str) -> None:
    """Whole or not at all, and only if the file's stamp is still `since`."""
    root = book.folder.root
    if root.is_relative_to(PACKAGE):
        raise DicepressError(
            "This is the book that comes with Dicepress, so nothing was saved.",
            fix="Make a book of your own with `dicepress new`.",
        )
    file, data = _file(root), with_values(_bytes(root), book.rules, values)
    aside = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        try:
            with aside.open("wb") as writing:
                writing.write(data)
                writing.flush()
                os.fsync(writing.fileno())
            if file.exists():
                file.open("r+b").close()  # Replacing it would get round its being read-only.
                shutil.copymode(file, aside)
            require_unchanged(root, since)
            aside.replace(file)
        finally:
            aside.unlink(missing_ok=True)
    except OSError as error:
        raise DicepressError(
            f"It cannot be written: {error.strerror}.", file=FILE, fix="Check its permissions."
        ) from None


def with_values(data: bytes, rules: Rules, values: Mapping[str, Any]) -> bytes:
    """The file from which `rules` were read, with some rules changed."""
    wanted, codec = rules.changed(values), _codec(data)
    text = _Text(data.decode(codec))
    for name, value in wanted.changes.items():
        old: Any = rules.tables
        for key in name.split("."):
            old = old[key]
        text.set(tuple(name.split(".")), old, value)
    # What the encoding lacks can only be in a new value, which TOML lets us spell by number.
    lacking = (each for each in set(text.text) if not each.encode(codec, "ignore"))
    result = text.text.translate({ord(e): f"\\U{ord(e):08X}" for e in lacking}).encode(codec)
    with suppress(DicepressError):
        if read_rules(read_toml(decode(result, FILE), FILE), rules.mechanics).flat == wanted.flat:
            return result
    raise DicepressError(
        "These values would not be read back as they are meant, so nothing was saved.",
        file=FILE,
        fix=f"Change {', '.join(values)} in the file itself.",
    )


def _codec(data: bytes) -> str:
    """The one that gives the text that the book was read from."""
    read = decode(data, FILE)
    for codec in _CODECS:
        with suppress(UnicodeError, DicepressError):
            if decode(data.decode(codec).encode(), FILE) == read:
                return codec
    raise DicepressError("Its encoding cannot be kept.", file=FILE, fix="Save it as UTF-8.")


class _Text:
    def __init__(self, text: str) -> None:
        self.text = text
        ending = re.search(r"\r*\n|\r", text)
        self._newline = ending[0] if ending else "\n"

    def _put(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def set(self, path: KeyPath, old: Any, new: Any) -> None:
        """Item by item, so that the comments and spacing inside a list stay."""
        if literal(old) == literal(new):
            return
        place = Places(self.text).get(path)
        if place is None:
            self._add(path, new)
        elif isinstance(old, Mapping) and isinstance(new, Mapping):
            for key, item in new.items():
                self.set((*path, key_name(key)), old.get(key), item)
        elif isinstance(old, tuple) and isinstance(new, list | tuple) and place.inner:
            for index, pair in enumerate(zip(old, new, strict=False)):
                self.set((*path, index), *pair)
            for _ in old[len(new) :] if place.end else ():
                self._drop_last(path)
            for item in new[len(old) :] if place.end else ():
                self._append(path, literal(item))
        else:
            # Only a value on a line of its own may go without quotes.
            was_bare = place.line_end and _is_bare(self.text[place.start : place.end])
            quote = "" if was_bare else "'" if self.text[place.start] == "'" else '"'
            self._put(place.start, place.end, _in_quotes(quote, new))

    def _append(self, path: KeyPath, written: str) -> None:
        """To a list, or to a table in braces."""
        places = Places(self.text)
        if not places[path].inner:
            self._put(places[path].start + 1, places[path].start + 1, written)
            return
        last = places[path].inner[-1]
        start, end, comma = places[last].start, places[last].end, places.comma_after(last)
        indent = places.text[:start].rpartition("\n")[2]
        rest = re.match(r"[^\S\r\n]*(#[^\r\n]*)?(?=[\r\n])", self.text[comma or end :])
        if rest and not indent.strip():
            at = (comma or end) + rest.end()
            self._put(at, at, f"{self._newline}{indent}{written}{',' if comma else ''}")
            self._put(end, end, "" if comma else ",")
        else:
            self._put(end, end, f", {written}")

    def _drop_last(self, path: KeyPath) -> None:
        places = Places(self.text)
        *others, last = places[path].inner
        start, comma = places[last].start, places.comma_after(last)
        end = places[last].end
        if comma:
            self._put(comma - 1, comma, "")
        before = self.text[:start].rstrip(" \t")
        if re.match(r"[^\S\r\n]*[\r\n]", self.text[end:]):
            before = before.removesuffix(self._newline)
        self._put(len(before), end, "")
        if others and not comma and (earlier := places.comma_after(others[-1])):
            self._put(earlier - 1, earlier, "")

    def _add(self, path: KeyPath, value: Any) -> None:
        """A default that the file did not mention."""
        places = Places(self.text)
        table = places.get(path[:-1])
        holder = path[:-1] if table is None or table.end else table.holder
        inner = places[holder].inner if table else []
        siblings = [each for each in inner if each[: len(path) - 1] == path[:-1]]
        if table is None or not (table.end or siblings):
            at = len(self.text.rstrip("\x1a"))
            gap = [""] * (2 - self.text[:at].endswith(("\r", "\n"))) if self.text else []
            lines = [*gap, f"[{_keys(path[:-1])}]", f"{_keys(path[-1:])} = {literal(value)}", ""]
            self._put(at, at, self._newline.join(lines))
            return
        pair = f"{_keys(path[len(holder) :])} = {literal(value)}"
        if places[holder].is_header:
            at = places[siblings[-1] if siblings else holder].line_end
            self._put(at, at, self._newline + pair)
        else:
            self._append(holder, pair)


def _keys(path: KeyPath) -> str:
    keys = map(str, path)
    return ".".join(key if re.fullmatch(r"\w+", key, re.ASCII) else json.dumps(key) for key in keys)


def _is_bare(written: str) -> bool:
    """Whether this is text as it stands: 2d6, or 65%."""
    with suppress(DicepressError):
        return read_toml(f"rule = {written}", FILE).data == {"rule": written}
    return False


def _in_quotes(quote: str, value: Any) -> str:
    """Text keeps its kind of quotes, or its lack of them, where it can."""
    written = literal(value)
    if not written.startswith('"') or not written.isascii() or re.search(r"['\\]", written):
        return written
    return f"{quote}{written[1:-1]}{quote}" if quote or _is_bare(written[1:-1]) else written
