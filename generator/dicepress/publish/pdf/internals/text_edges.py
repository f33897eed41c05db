"""Where text ends on a finished page."""

from typing import Any

from dicepress.publish.pdf.internals.hooks import optional


def runs_into_margin(page: Any) -> bool:
    """A word or a table that is too wide is set past the right margin, without complaint."""
    with optional("the check of its text's width"):
        box = page._page_box
        edge = box.content_box_x() + box.width + 1
        texts = (each for each in box.children[0].descendants() if hasattr(each, "pango_layout"))
        return any(text.position_x + text.width > edge for text in texts if text.text.strip())
    return False
