"""Line breaks around Jinja's tags. Markdown gives them meaning, so none may go by accident.

A line that holds only tags vanishes. Any other keeps its indentation and its line break.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from dicepress.prose.marks import ASKED


class Kind(Enum):
    TEXT = auto()
    QUESTION = auto()
    STATEMENT = auto()
    HIDDEN = auto()
    BREAK_AFTER = auto()
    """Text that asks for its line to end in a hard break."""


class Piece(NamedTuple):
    kind: Kind
    text: str


_PLAIN = (Kind.TEXT, Kind.BREAK_AFTER)
_ROW = re.compile(r"[ \t>]*+(?:\||[-+*] )")
_TRIM, _END_TRIM = (Piece(Kind.STATEMENT, f"{{% {tag} %}}") for tag in ("filter trim", "endfilter"))
_CLAIM = re.compile(r"\{\{\s*claim\(")


def join_pieces(pieces: Iterable[Piece]) -> str:
    joined, previous = [], [Piece(Kind.TEXT, "")]
    for line, ended in _lines(pieces):
        if _prints_nothing(line):
            tags = line[1:-1] if _is_definition(line) else line[1::2]
            # After `-%}` Jinja takes the break itself, and the next line's indentation with it.
            ending = "\n" if tags[-1].text[-3:-2] == "-" else "{#+\n+#}"
            joined.append(_write(tags) + ending * ended)
            continue
        if len(line) == 3 and _word(line[1]) == "include" and _ROW.match(previous[0].text):
            # The included file's own last line break would end the table or loosen the list.
            line[1:2] = [_TRIM, line[1], _END_TRIM]
        else:
            _keep_from_list(line, previous)
            previous = line
        ending = "  " * any(piece.kind is Kind.BREAK_AFTER for piece in line) + "\n" * ended
        if _is_conditional(line):
            # The line break goes inside, or a row that is left out would leave a blank line.
            margin, opening, *body, closing, _ = line
            joined.append(_write([opening, margin, *body]) + ending + _write([closing]))
        else:
            joined.append(_write(line) + ending)
    return "".join(joined)


def _lines(pieces: Iterable[Piece]) -> Iterator[tuple[list[Piece], bool]]:
    """Each line, starting and ending with text (perhaps empty), and whether a break ends it."""
    line = [Piece(Kind.TEXT, "")]
    for kind, run in groupby(pieces, key=lambda piece: piece.kind):
        if kind is not Kind.TEXT:
            for piece in run:
                line += [piece, Piece(Kind.TEXT, "")]
            continue
        first, *others = "".join(piece.text for piece in run).split("\n")
        line[-1] = Piece(Kind.TEXT, first)
        for text in others:
            yield line, True
            line = [Piece(Kind.TEXT, text)]
    yield line, False


def _word(piece: Piece) -> str:
    found = re.match(r"\{%[-+]?\s*(\w+)", piece.text) if piece.kind is Kind.STATEMENT else None
    return found[1] if found else ""


def _is_wrapped(line: list[Piece]) -> bool:
    """Whether the line starts and ends with a tag, margins apart."""
    return len(line) > 1 and not line[0].text.strip(" \t>") and not line[-1].text.strip()


def _is_definition(line: list[Piece]) -> bool:
    words = [word for piece in line if (word := _word(piece))]
    return (
        _is_wrapped(line)
        and _word(line[1]) in ("set", "macro")
        and _word(line[-2]) == f"end{words[0]}"
        and words.count(words[0]) == 1
    )


def _prints_nothing(line: list[Piece]) -> bool:
    def is_silent(piece: Piece) -> bool:
        if piece.kind is Kind.QUESTION:
            return bool(_CLAIM.match(piece.text))
        if _word(piece) == "include":
            return False
        return piece.kind not in _PLAIN or not piece.text.strip()

    return _is_wrapped(line) and (all(map(is_silent, line[1:])) or _is_definition(line))


def _is_conditional(line: list[Piece]) -> bool:
    """Whether the whole line is one `if` with no other branch."""
    if not _is_wrapped(line) or _word(line[1]) != "if" or line[-1].text:
        return False
    depth = 0
    for index, piece in enumerate(line[1:], start=1):
        word = _word(piece)
        depth += (word == "if") - (word == "endif")
        if depth == 1 and word in ("else", "elif"):
            return False
        if depth == 0:
            return index == len(line) - 2 and "-" not in (piece.text[2], piece.text[-3])
    return False


def _keep_from_list(line: list[Piece], previous: list[Piece]) -> None:
    """An answer that ends a wrapped sentence starts no list. One that starts an item is marked."""
    at = next((at for at, piece in enumerate(line) if piece.kind is Kind.QUESTION), 0)
    if not (
        at
        and not any(piece.text.strip(" \t>") for piece in line[:at] if piece.kind in _PLAIN)
        and "loop." not in line[at].text
        and re.match(r"[.)](?: |$)", line[at + 1].text)
    ):
        return
    stop, rest = line[at + 1].text[0], line[at + 1].text[1:]
    before = "".join("0" if each.kind is Kind.QUESTION else each.text for each in previous)
    is_item = at > 1 or re.match(r"[ \t>]*\d+[.)] ", before)
    if re.search(r"[\w,(]$", previous[-1].text[-1:]) and not is_item:
        line[at + 1] = Piece(Kind.TEXT, f"&#{ord(stop)};{rest}")
    elif rest:
        line[at + 1] = Piece(Kind.TEXT, f"{stop} {ASKED}{rest[1:]}")


def _write(pieces: Iterable[Piece]) -> str:
    return "".join(map(_written, pieces))


def _written(piece: Piece) -> str:
    """Jinja source that trims no space of its own accord, unless the writer asked with `-`."""
    kind, text = piece
    if kind in _PLAIN:
        # A last brace would join the tag that follows it.
        return re.sub(r"\{+[{%#]|\{\Z", r"{%+ raw %}\g<0>{%+ endraw +%}", text)
    if kind is Kind.QUESTION:
        return text
    if kind is Kind.HIDDEN:
        before = "-" if text[:3] in ("{#-", "{%-") else "+"
        after = "-" if text[-3:] in ("-#}", "-%}") else "+"
        return f"{{#{before} " + "\n" * text.count("\n") + f"{after}#}}"
    before = "" if text[2] in "-+" else "+"
    after = "" if text[-3] in "-+" else "+"
    return f"{{%{before}{text[2:-2]}{after}%}}"
