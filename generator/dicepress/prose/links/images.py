"""Checking that an image is one, and that it brings nothing else with it."""

import io
import re
import warnings
from typing import NamedTuple
from xml.etree import ElementTree

from dicepress.core.errors import TooLargeError
from dicepress.prose.limits import IMAGE_SIZE

_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "MPO": ".jpg", "GIF": ".gif", "WEBP": ".webp"}
_READABLE = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
_SVG = "http://www.w3.org/2000/svg"
_ACTIVE = {"script", "foreignobject", "set", "animate", "handler", "listener"}
_EMBEDDED = r"#|data:(?:image/(?:png|jpe?g|gif|webp)|font/|application/(?:x-)?font)"
_FETCH = re.compile(
    rf"""url\((?!\s*+["']?+(?:{_EMBEDDED}))[^)]*\)?|@import[^;]*;?|(?:image-set|src)\(|\\""",
    re.IGNORECASE,
)


class Image(NamedTuple):
    data: bytes
    suffix: str
    was_cut: bool = False
    """Whether scripts or references to other files were taken out."""


def read_image(data: bytes, name: str) -> Image | None:
    """The image in a form that browsers and PDFs both show, or None if it is not one."""
    if data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        return _drawing(data)
    return _picture(data, name)


def _picture(data: bytes, name: str) -> Image | None:
    import PIL.Image
    from PIL import ImageFile

    what, reduce = f"The image '{name}'", "Scale it down."
    # Importing WeasyPrint turns this on for the whole process.
    lenient, ImageFile.LOAD_TRUNCATED_IMAGES = ImageFile.LOAD_TRUNCATED_IMAGES, False
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = PIL.Image.open(io.BytesIO(data), formats=_READABLE)
            IMAGE_SIZE.check(picture.width * picture.height / 1e6, what, reduce)
            suffix = _SUFFIXES.get(picture.format or "")
            # Only decoding shows that a file was cut short. A JPEG can be decoded small.
            picture.draft(None, (64, 64))
            picture.load()
            if suffix:
                return Image(data, suffix)
            converted = io.BytesIO()
            picture.convert("RGBA").save(converted, "PNG")
            return Image(converted.getvalue(), ".png")
    except PIL.Image.DecompressionBombError:
        raise TooLargeError(f"{what} has too many pixels to be read.", fix=reduce) from None
    except TooLargeError:
        raise
    except Exception:  # Pillow's decoders raise many kinds on a damaged file.
        return None
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = lenient


def _drawing(data: bytes) -> Image | None:
    import defusedxml.ElementTree  # type: ignore[import-untyped]

    try:
        root = defusedxml.ElementTree.fromstring(_without_entities(data))
        if root.tag not in ("svg", f"{{{_SVG}}}svg"):
            return None
        was_cut = any([_cut(element) for element in root.iter()])  # noqa: C419
        for element in root.iter():
            element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
        root.set("xmlns", _SVG)
        ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
        # Written afresh, it also loses any stylesheet named outside its root element.
        return Image(ElementTree.tostring(root, encoding="utf-8"), ".svg", was_cut)
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError):
        return None


def _without_entities(data: bytes) -> bytes:
    """Illustrator names its namespaces by entities. Short plain ones are safe to spell out."""
    declaration = re.compile(rb'<!ENTITY\s+(\w{1,40})\s+"([^"&<%]{0,100})"\s*>')
    values = dict(declaration.findall(data))
    if not values:
        return data
    return re.sub(rb"&(\w+);", lambda use: values.get(use[1], use[0]), declaration.sub(b"", data))


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()


def _cut(element: ElementTree.Element) -> bool:
    """Remove whatever could run or fetch. Says whether there was any."""
    before = (len(element), dict(element.attrib), element.text)
    element[:] = [
        child
        for child in element
        if _local(child.tag) not in _ACTIVE and "/1999/xhtml}" not in child.tag
    ]
    for name, value in list(element.items()):
        local = _local(name)
        if local in ("href", "src", "base"):
            if not re.match(_EMBEDDED, value.strip()):
                del element.attrib[name]
        elif local.startswith("on"):
            del element.attrib[name]
        elif "}" not in name:
            element.set(name, _without_fetches(value))
    if _local(element.tag) == "style":
        element.text, element[:] = _without_fetches("".join(element.itertext())) or None, []
    return before != (len(element), element.attrib, element.text)


def _without_fetches(css: str) -> str:
    # A word takes their place, so that what is left cannot join up into another.
    return _FETCH.sub(" none ", css)
