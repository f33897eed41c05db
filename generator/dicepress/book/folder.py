"""A book's files. Every read comes through here, so none can reach outside the folder."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from dicepress.book.limits import FILE_SIZE, TEXT_SIZE
from dicepress.core.errors import DicepressError, located, suggest
from dicepress.core.fingerprint import fingerprint
from dicepress.core.text import decode, natural_order
from dicepress.prose.links.nearest import closest, tie

OUTPUT_MARK = ".dicepress"
_DROPPING = re.compile(
    r"[.~].*|.*~|#.*#|.*\.(bak|swp|tmp|orig)|thumbs\.db|desktop\.ini"
    r"|__macosx|__pycache__|node_modules",
    re.IGNORECASE | re.DOTALL,
)


def is_dropping(name: str) -> bool:
    """Whether an editor or a system left this file, and not the designer."""
    return bool(_DROPPING.fullmatch(name))


def is_source(root: Path, path: Path) -> bool:
    """Whether a path in a book is the designer's work: neither a dropping nor a build's output."""
    inner = path.relative_to(root) if path.is_relative_to(root) else Path()
    built = any((root / folder / OUTPUT_MARK).exists() for folder in (inner, *inner.parents[:-1]))
    return not built and not any(map(is_dropping, inner.parts))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _tidy(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


class BookFolder:
    """Paths are relative to the folder. `seen` notes each look, so that it can be made again."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.seen: dict[tuple[str, ...], str | None] = {}

    def _place(self, path: str) -> Path | None:
        """Where the path leads, forgiving letter case as Windows and macOS do."""
        place = self.root
        try:
            for part in _tidy(path).split("/"):
                if not part:
                    place = Path("/")
                elif (place / part).exists() or not self._holds(place) or not place.is_dir():
                    place /= part
                else:
                    alike = (
                        each for each in place.iterdir() if _folded(each.name) == _folded(part)
                    )
                    place = min(alike, default=place / part)
            if self._holds(place):
                return place.resolve() if place.exists() else None
        except RecursionError:
            raise
        except (OSError, ValueError, RuntimeError):  # The last is a loop of links.
            return None
        raise DicepressError(
            f"'{path}' leads outside the book's folder.",
            fix="Copy the file into the book, and use its name there.",
        )

    def _holds(self, place: Path) -> bool:
        return place.resolve().is_relative_to(self.root)

    def has(self, path: str) -> bool:
        place = self._place(path)
        return place is not None and place.is_file()

    def read(self, path: str) -> bytes:
        self.seen["read", path] = None
        place = self._place(path)
        if place is None or not place.is_file():
            raise DicepressError(f"The book has no file '{path}'.", fix=suggest(path, self._all))
        try:
            with located(file=path):
                FILE_SIZE.check(place.stat().st_size / 1e6, "This file", "Make it smaller.")
            data = place.read_bytes()
        except OSError as error:
            raise DicepressError(
                f"It cannot be read: {error.strerror}.", file=path, fix="Check its permissions."
            ) from None
        self.seen["read", path] = fingerprint(data)
        return data

    def text(self, path: str) -> str:
        data = self.read(path)
        with located(file=path):
            TEXT_SIZE.check(len(data) / 1e6, "This file", "Split it, or move its images to files.")
        return decode(data, path)

    def find(self, name: str, near: str) -> str | None:
        """The file meant by `name` in the file `near`: beside it, at the top, or anywhere."""
        self.seen["find", name, near] = "refused"
        found = self.seen["find", name, near] = self._find(_tidy(name), near)
        return found

    def _find(self, name: str, near: str) -> str | None:
        beside = _tidy(posixpath.join(posixpath.dirname(near), name))
        if name.startswith("/"):
            # Site generators write the top of the book as a slash.
            return name.lstrip("/") if self.has(name.lstrip("/")) else None
        if self.has(beside):
            return beside
        if name.startswith("../"):
            return None
        if self.has(name):
            return name
        alike = closest(self._ending_in(name), near)
        if len(alike) > 1:
            raise DicepressError(tie(name, alike), fix="Write its folder too.")
        return alike[0] if alike else None

    def nearest(self, name: str, near: str) -> tuple[str, ...]:
        """As `find`, for a path that may start at a site's or vault's root. Several are a tie."""
        self.seen["nearest", name, near] = "refused"
        found = self._nearest(_tidy(name), near)
        self.seen["nearest", name, near] = "\n".join(found)
        return found

    def _nearest(self, name: str, near: str) -> tuple[str, ...]:
        beside = _tidy(posixpath.join(posixpath.dirname(near), name))
        parts = [part for part in name.split("/") if part not in ("", "..")]
        leaves = beside.startswith("../")
        for exact in () if leaves else (beside.lstrip("/"), "/".join(parts)):
            if exact and self.has(exact):
                return (exact,)
        # A bare name is too little to say that a file outside the book has come along with it.
        for start in range(len(parts) - leaves):
            if alike := self._ending_in("/".join(parts[start:])):
                is_a_guess = start and len(alike) > 1 and start == len(parts) - 1
                return () if is_a_guess else closest(alike, near)
        if leaves:
            self.has(beside)  # Refuses it.
        return ()

    def _ending_in(self, name: str) -> list[str]:
        ending = _folded(f"/{name}")
        named = self._by_name.get(ending.rpartition("/")[2], [])
        return [path for path in named if _folded(f"/{path}").endswith(ending)]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self._walk(self.root, "", {self.root}):
            paths.setdefault(_folded(path.rpartition("/")[2]), []).append(path)
        return paths

    def files(self, under: str) -> list[str]:
        """The designer's files in a folder and its sub-folders, in natural order."""
        top = self._place(under)
        if top is None or not top.is_dir():
            return []
        prefix = "" if _tidy(under) == "." else f"{_tidy(under)}/"
        return sorted(self._walk(top, prefix, {top}), key=lambda path: (natural_order(path), path))

    def _walk(self, folder: Path, prefix: str, above: set[Path]) -> Iterator[str]:
        try:
            entries = [each for each in os.scandir(folder) if not is_dropping(each.name)]
        except OSError as error:
            raise DicepressError(
                f"It cannot be read: {error.strerror}.", file=prefix, fix="Check its permissions."
            ) from None
        for entry in entries:
            path = prefix + unicodedata.normalize("NFC", entry.name)
            is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()  # noqa: PTH112
            if not is_folder or not self._holds(place := Path(entry.path)):
                yield path  # A link that leads outside is refused when it is read.
            elif place.resolve() not in above and not (place / OUTPUT_MARK).exists():
                yield from self._walk(place, f"{path}/", above | {place.resolve()})

    @cached_property
    def _all(self) -> list[str]:
        return self.files(".")

    def still_as(self, seen: dict[tuple[str, ...], str | None]) -> bool:
        """Whether each of those looks finds today what it found then."""
        for look, found in seen.items():
            try:
                if look[0] == "read":
                    self.read(look[1])
                elif look[0] == "nearest":
                    self.nearest(look[1], look[2])
                else:
                    self.find(look[1], look[2])
            except DicepressError:
                pass  # `seen` has noted the failure.
            if self.seen[look] != found:
                return False
        return True
