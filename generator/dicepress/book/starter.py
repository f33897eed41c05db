"""Starting a book from the starter or from the shipped one. No file is ever overwritten."""

import json
import re
from pathlib import Path

from dicepress.book.folder import BookFolder
from dicepress.core.errors import DicepressError, suggest
from dicepress.core.resources import SHIPPED_BOOK, TEMPLATES

_STARTER = TEMPLATES / "starter"
_SOURCES = {"starter": _STARTER, "sparks-and-stakes": SHIPPED_BOOK}
# Stored without their dots, which packaging tools would take as their own.
_HIDDEN = {"gitignore": ".gitignore", "pages.yml": ".github/workflows/pages.yml"}


def start_book(folder: Path, source: str) -> list[str]:
    """Write the book, and return the names of its files."""
    if source not in _SOURCES:
        raise DicepressError(f"There is no book '{source}' to copy.", fix=suggest(source, _SOURCES))
    original = BookFolder(_SOURCES[source])
    files = {path: original.read(path) for path in original.files(".")}
    if source == "starter":
        files["book.toml"] = _titled(files["book.toml"], folder.resolve().name)
    extras = {to: (TEMPLATES / "repository" / name).read_bytes() for name, to in _HIDDEN.items()}
    files |= {path: data for path, data in extras.items() if not _taken(folder / path)}

    if clashes := [path for path in files if _taken(folder / path)]:
        raise DicepressError(
            f"This folder already has {', '.join(clashes[:3])}, so nothing was written.",
            file=str(folder),
            fix="Choose a new folder.",
        )
    _write(folder, files)
    return list(files)


def _taken(path: Path) -> bool:
    return path.is_symlink() or path.exists()


def _titled(settings: bytes, folder_name: str) -> bytes:
    words = re.sub(r"[-_\s]+", " ", folder_name).strip() or "My Game"
    title = json.dumps(words.title() if words.islower() else words, ensure_ascii=False)
    return settings.replace(b'"My Game"', title.encode(errors="replace"), 1)


def _write(folder: Path, files: dict[str, bytes]) -> None:
    written = []
    try:
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("xb") as file:
                written.append(folder / name)
                file.write(data)
    except OSError as error:
        for path in written:
            path.unlink()
        raise DicepressError(
            f"The book cannot be written: {error.strerror}.",
            file=str(error.filename or folder),
            fix="Choose another folder.",
        ) from None
