"""A mend to WeasyPrint's line breaking.

Text that fills a line exactly, but for the space before a bold word or a link, is broken after its
first word, which is left alone on the line.
"""

from collections.abc import Callable
from typing import Any


def split_full_line(
    plain: Callable[..., Any],
    text: str,
    style: Any,
    context: Any,
    room: float | None,
    *rest: Any,
    **options: Any,
) -> Any:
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
