"""Mends to WeasyPrint's line breaking.

Text that fills a line exactly, but for the space before a bold word or a link, is broken after its
first word, which is left alone on the line. And anywhere inside italics that begin a line, a word
that does not fit is cut, as if it were too long for any line. No such cut has a hyphen.
"""

from collections.abc import Callable
from typing import Any


def with_line_width(
    plain: Callable[..., Any], context: Any, box: Any, start: float, end: float, *rest: Any
) -> Any:
    if type(box).__name__ == "LineBox":
        context.line_width = end - start
    return plain(context, box, start, end, *rest)


def split_full_line(
    plain: Callable[..., Any],
    text: str,
    style: Any,
    context: Any,
    room: float | None,
    *rest: Any,
    **options: Any,
) -> Any:
    may_cut = options.get("is_line_start") and style["overflow_wrap"] == "break-word"
    if may_cut and room is not None and not options.get("minimum"):
        line = plain(text, style, context, room, *rest, is_line_start=False)
        if line[3] > room >= getattr(context, "line_width", room) - style["font_size"]:
            return _cut(lambda words: plain(words, style, context, room, *rest, **options), text)
        options = {"is_line_start": False}
    else:
        line = plain(text, style, context, room, *rest, **options)
    _, length, resume_at, *_ = line
    if resume_at is None or room is None or not text.endswith(" "):
        return line
    if b" " in text.encode()[:length].strip():
        return line
    _, _, resume_at, width, *_ = plain(text.rstrip(" "), style, context, room, *rest, **options)
    if resume_at is None and width <= room:
        return plain(text, style, context, None, *rest, **options)  # The space may hang over.
    return line


def _cut(split: Callable[[str], Any], text: str) -> Any:
    """A word that is longer than the line gets a hyphen. An address must not."""
    line = split(text)
    head = text.encode()[: line[1]].decode()
    if line[2] is None or len(head) < 4 or not text[: len(head) + 1].isalpha():
        return line
    layout, length, resume_at, *sizes = split(f"{head[:-2]}\xad{text[len(head) - 2 :]}")
    kept = len(head[:-2].encode())
    return (layout, kept, kept, *sizes) if resume_at == kept + 2 and length else line
