"""WeasyPrint draws an inline SVG's `currentColor` black, whatever the text round it is."""

from collections.abc import Callable
from typing import Any


def in_text_colour(plain: Callable[..., Any], element: Any, box: Any, image: Any) -> Any:
    if element.get("class") == "maths":
        red, green, blue = box.style["color"].to("srgb").coordinates
        image._svg.tree.attrib["color"] = f"rgb({red:.1%}, {green:.1%}, {blue:.1%})"
    return plain(element, box, image)
