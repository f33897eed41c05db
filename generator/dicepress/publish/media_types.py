"""Media types by suffix. `mimetypes` would ask the computer, and Windows's answers can be wrong."""

from pathlib import PurePosixPath

_TYPES = {
    **{f".{name}": f"text/{name}" for name in ("html", "css", "csv")},
    **{f".{name}": f"application/{name}" for name in ("json", "pdf", "xml", "wasm")},
    **{f".{name}": f"font/{name}" for name in ("otf", "ttf", "woff", "woff2")},
    **{f".{name}": f"image/{name}" for name in ("avif", "bmp", "gif", "png", "tiff", "webp")},
    **dict.fromkeys((".jpg", ".jpeg", ".jfif"), "image/jpeg"),
    **dict.fromkeys((".js", ".mjs"), "text/javascript"),
    ".svg": "image/svg+xml",
    ".tif": "image/tiff",
    ".txt": "text/plain",
}


def media_type(name: str) -> str:
    return _TYPES.get(PurePosixPath(name).suffix.lower(), "application/octet-stream")
