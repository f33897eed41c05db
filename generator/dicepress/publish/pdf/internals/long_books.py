"""Keep the time that a PDF takes in step with its length."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dicepress.publish.pdf.internals.hooks import wrapped

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@contextmanager
def in_step_with_length() -> Iterator[None]:
    thresholds = gc.get_threshold()
    # Nearly every box lives to the end, so frequent collections only walk the book again.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *thresholds[1:])
    try:
        with wrapped("pydyf.PDF.page_references", _listed_once, "a shortcut for long books"):
            yield
    finally:
        gc.set_threshold(*thresholds)


def _listed_once(plain: Any) -> property:
    """WeasyPrint asks for one page's reference at every tag, and pydyf lists them all each time."""
    import pydyf

    list_all, _ = plain.fget, pydyf.PDF().pages["Count"]  # Fail now, if either has gone.

    def references(pdf: Any) -> Any:
        if len(getattr(pdf, "listed_pages", ())) != pdf.pages["Count"]:
            pdf.listed_pages = list_all(pdf)
        return getattr(pdf, "listed_pages", ())

    return property(references)
