"""What WeasyPrint complains of, each with the file that it came from."""

import html
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from urllib.parse import unquote

from dicepress.publish.pdf.resources import BASE


class _Collector(logging.Handler):
    def __init__(self, records: list[logging.LogRecord]) -> None:
        super().__init__(logging.WARNING)
        self.records = records

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(record)


@contextmanager
def logged() -> Iterator[list[logging.LogRecord]]:
    """Gather WeasyPrint's complaints, which it only logs."""
    records: list[logging.LogRecord] = []
    logger, collector = logging.getLogger("weasyprint"), _Collector(records)
    logger.addHandler(collector)
    propagates, logger.propagate = logger.propagate, False
    try:
        yield records
    finally:
        logger.removeHandler(collector)
        logger.propagate = propagates


def from_log(
    records: Sequence[logging.LogRecord], sources: Mapping[str, str], otherwise: str
) -> Iterator[str]:
    """A record belongs to the source that holds the most of what it quotes."""
    texts = {file: unquote(html.unescape(text)) for file, text in sources.items()}
    for record in records:
        if str(record.msg).startswith(".notdef"):
            continue  # `on_pages` names these with their chapter.
        if str(record.msg).startswith("Using fontTools instead"):
            continue  # That is about the computer, not the book: `harfbuzz_note` says it.
        quoted = record.args if isinstance(record.args, tuple) else ()
        clues = [unquote(a.removeprefix(BASE)).strip() for a in quoted if isinstance(a, str)]
        scores = {file: sum(len(c) for c in clues if c in text) for file, text in texts.items()}
        best = max(scores, key=scores.__getitem__, default=otherwise)
        message = record.getMessage().replace(BASE, "").replace("ValueError: ", "")
        yield f"{best if scores.get(best) else otherwise}: {_shortened(message)}"


def _shortened(message: str) -> str:
    message = " ".join(message.split()).rstrip(".")
    return f"{message[:150]}…{message[-80:]}." if len(message) > 240 else f"{message}."
