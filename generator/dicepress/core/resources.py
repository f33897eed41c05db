"""The product's own files: inside the package in a wheel, at the top of a checkout otherwise."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parents[1]

TEMPLATES = _ROOT / "templates"
SITE = _ROOT / "site"
SHIPPED_BOOK = _ROOT / "content"


def product_file(folder: Path, name: str) -> bytes | None:
    """A file under one of the folders above, or None if `name` is missing or leads elsewhere."""
    try:
        path = (folder / name).resolve()
        return path.read_bytes() if path.is_relative_to(folder.resolve()) else None
    except (OSError, ValueError):
        return None
