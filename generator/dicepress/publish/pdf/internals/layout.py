"""Laying pages out with our steps in WeasyPrint's loops."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dicepress.publish.pdf.internals.floats import make_full_page
from dicepress.publish.pdf.internals.hooks import CHANGED, go_without, wrapped
from dicepress.publish.pdf.internals.line_breaks import split_full_line
from dicepress.publish.pdf.internals.maths_colour import in_text_colour


def with_full_pages(render: Callable[[], Any]) -> Any:
    pages, lines = "weasyprint.layout.page.remake_page", "weasyprint.layout.inline.split_first_line"
    images = "weasyprint.html.make_replaced_box"
    try:
        with (
            wrapped(pages, lambda plain: partial(make_full_page, plain, set()), "full pages"),
            wrapped(lines, lambda plain: partial(split_full_line, plain), "full lines"),
            wrapped(images, lambda plain: partial(in_text_colour, plain), "coloured maths"),
        ):
            return render()
    except CHANGED:
        document = render()  # If this fails too, our steps were not the cause.
        go_without("full pages and lines")
        return document
