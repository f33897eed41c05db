"""Laying pages out with our steps in WeasyPrint's loops."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dicepress.publish.pdf.internals.art import margins_round_art
from dicepress.publish.pdf.internals.columns import in_our_columns
from dicepress.publish.pdf.internals.floats import make_full_page
from dicepress.publish.pdf.internals.hooks import CHANGED, go_without, wrapped
from dicepress.publish.pdf.internals.line_breaks import split_full_line, with_line_width
from dicepress.publish.pdf.internals.maths_colour import in_text_colour


def with_full_pages(render: Callable[[], Any]) -> Any:
    pages, lines = "weasyprint.layout.page.remake_page", "weasyprint.layout.inline.split_first_line"
    images = "weasyprint.html.make_replaced_box"
    inlines = "weasyprint.layout.inline.split_inline_box"
    columns = "weasyprint.layout.block.columns_layout"
    margins = "weasyprint.layout.make_margin_boxes"
    try:
        with (
            wrapped(pages, lambda plain: partial(make_full_page, plain, set()), "full pages"),
            wrapped(lines, lambda plain: partial(split_full_line, plain), "full lines"),
            wrapped(inlines, lambda plain: partial(with_line_width, plain), "whole words"),
            wrapped(columns, lambda plain: partial(in_our_columns, plain), "full columns"),
            wrapped(margins, lambda plain: partial(margins_round_art, plain), "art that bleeds"),
            wrapped(images, lambda plain: partial(in_text_colour, plain), "coloured maths"),
        ):
            return render()
    except CHANGED:
        document = render()  # If this fails too, our steps were not the cause.
        go_without("full pages and lines")
        return document
