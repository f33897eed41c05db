"""What these tests share. They reach Dicepress only as its users do."""

import contextlib
import csv
import io
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from dicepress.cli import main

BOOKS = Path(__file__).parent / "books"


@dataclass
class Run:
    code: int
    out: str
    err: str


def attempt(*arguments):
    """The command, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = main([str(each) for each in arguments])
    return Run(code, out.getvalue(), err.getvalue())


def run(*arguments):
    """What a command that must succeed prints. It may add any note on standard error."""
    result = attempt(*arguments)
    assert result.code == 0, result.err
    return result.out


def run_json(*arguments):
    return json.loads(run(*arguments, "--json"))


def ask(book, question, *options):
    return run_json("ask", question, "--book", book, *options)["value"]


def build(book, out, *options):
    run("build", *options, "--book", book, "--out", out, "--jobs", 1)
    return out


def copy_book(name, folder):
    return shutil.copytree(BOOKS / name, folder / name)


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def names_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def rows_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def assert_holds(found, wanted):
    """Equal, except that an object may have gained keys and a float may differ very slightly."""
    if isinstance(wanted, dict):
        assert wanted.keys() <= found.keys()
        for key in wanted:
            assert_holds(found[key], wanted[key])
    elif isinstance(wanted, list):
        assert isinstance(found, list)
        assert len(found) == len(wanted), found
        for pair in zip(found, wanted, strict=True):
            assert_holds(*pair)
    elif isinstance(wanted, bool):
        assert found is wanted
    elif isinstance(wanted, int | float):
        assert found == pytest.approx(wanted, abs=1e-9)
    else:
        assert found == wanted
