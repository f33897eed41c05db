"""Keep the time that a PDF takes in step with its length."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@contextmanager
def in_step_with_length() -> Iterator[None]:
    import pydyf

    plain, thresholds = pydyf.PDF.page_references, gc.get_threshold()

    # WeasyPrint asks for one page's reference at every tag, and pydyf lists them all each time.
    def listed_once(pdf: Any) -> Any:
        if len(getattr(pdf, "listed_pages", ())) != pdf.pages["Count"]:
            pdf.listed_pages = plain.fget(pdf)
        return getattr(pdf, "listed_pages", ())

    pydyf.PDF.page_references = property(listed_once)
    # Nearly every box lives to the end, so frequent collections only walk the book again.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *thresholds[1:])
    try:
        yield
    finally:
        pydyf.PDF.page_references = plain
        gc.set_threshold(*thresholds)
