"""A book's own art, for pages with no colour."""

import io
import re

_PAINT = re.compile(
    rb"""((?:fill|stroke|color)\s*[:=]\s*["']?)(#\w+|(?:rgb|hsl)a?\([^)]*\)|[a-zA-Z]+)"""
)


def picture_in_grey(data: bytes) -> bytes:
    from PIL import Image, ImageOps

    with Image.open(io.BytesIO(data)) as image:
        upright = ImageOps.exif_transpose(image)
        grey = upright.convert("RGBA").convert("LA" if image.has_transparency_data else "L")
        saved = io.BytesIO()
        grey.save(saved, "JPEG" if image.format == "JPEG" else "PNG", quality=92)
    return saved.getvalue()


def drawing_in_grey(svg: bytes) -> bytes:
    from tinycss2.color3 import RGBA, parse_color

    def greyed(found: re.Match[bytes]) -> bytes:
        colour = parse_color(found[2].decode(errors="replace"))
        if not isinstance(colour, RGBA):
            return found[0]
        level = round(255 * (0.299 * colour.red + 0.587 * colour.green + 0.114 * colour.blue))
        return found[1] + f"rgba({level},{level},{level},{colour.alpha:g})".encode()

    return _PAINT.sub(greyed, svg)
