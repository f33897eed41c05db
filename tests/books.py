"""Small books for tests, and the command run on them."""

import contextlib
import io
import json
import shutil
import subprocess
from dataclasses import dataclass

import pytest

from dicepress.book.book import open_book
from dicepress.cli import main
from dicepress.manuscript.chapters import write_manuscript


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_book(folder, chapter="# One\n", rules="", settings="", files=None):
    """A book with one chapter, chapters/one.md."""
    basics = {
        "book.toml": f'title = "Test"\n{settings}',
        "rules.toml": rules,
        "chapters/one.md": chapter,
    }
    return write_files(folder, basics | (files or {}))


def manuscript_of(folder, *changes):
    return write_manuscript(open_book(folder, changes))


def files_in(folder):
    """Every file's bytes, by its path within the folder."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def run(*arguments):
    """The command, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = main([str(each) for each in arguments])
    return Run(code, out.getvalue(), err.getvalue())


needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    command = ["git", *identity, "-c", "commit.gpgsign=false", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def commit_all(folder):
    git(folder, "init", "--initial-branch=main")
    git(folder, "add", ".")
    git(folder, "commit", "--message=Save")
