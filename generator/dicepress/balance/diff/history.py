"""A book as it was at a git ref, copied out without touching the working tree."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from dicepress.book.folder import BookFolder
from dicepress.core.errors import DicepressError, suggest
from dicepress.core.git import git, git_text

_LINK = b"120000"
_WITHOUT_GIT = "To compare without git, change a rule: dicepress diff --set TABLE.KEY=VALUE."


@contextmanager
def book_at(root: Path, ref: str) -> Iterator[Path]:
    commit = _commit(root, ref)
    with TemporaryDirectory(prefix="dicepress-") as scratch:
        copy = Path(scratch).resolve()
        _copy_out(root, commit, copy)
        if not BookFolder(copy).has("book.toml"):
            raise DicepressError(
                f"This book was not in git at '{ref}'.",
                file=str(root),
                fix=f"Commit it, or name a later ref. {_WITHOUT_GIT}",
            )
        yield copy


def _commit(root: Path, ref: str) -> str:
    if git_text(root, "rev-parse", "--git-dir") is None:
        raise DicepressError(
            "This book is not in a git repository.", file=str(root), fix=_WITHOUT_GIT
        )
    if commit := git_text(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}"):
        return commit
    names = (git_text(root, "for-each-ref", "--format=%(refname:short)") or "").split()
    if ref == "HEAD":
        raise DicepressError("Nothing has been committed yet.", file=str(root), fix=_WITHOUT_GIT)
    fix = f"To change a rule, write --set {ref}." if "=" in ref else suggest(ref, names)
    raise DicepressError(f"Git has no commit, tag or branch called '{ref}'.", fix=fix)


def _copy_out(root: Path, commit: str, copy: Path) -> None:
    """From git's objects: `git archive` would drop or rewrite files by their attributes."""
    entries = []
    for line in filter(None, git(root, "ls-tree", "-r", "-z", commit).split(b"\0")):
        facts, _, name = line.partition(b"\t")
        mode, kind, blob = facts.split()
        if kind == b"blob" and (copy / os.fsdecode(name)).resolve().is_relative_to(copy):
            entries.append((mode, blob, copy / os.fsdecode(name)))
    # Links go last, so that no file is ever written through one.
    entries.sort(key=lambda entry: entry[0] == _LINK)
    feed = b"".join(blob + b"\n" for _, blob, _ in entries)
    blobs = io.BytesIO(git(root, "cat-file", "--batch", feed=feed))
    for mode, _, path in entries:
        size = int(blobs.readline().split()[2])
        data = blobs.read(size + 1)[:size]
        if not path.parent.resolve().is_relative_to(copy):
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        if mode == _LINK:
            path.symlink_to(os.fsdecode(data))
        else:
            path.write_bytes(data)
