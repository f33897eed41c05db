import re

from books import files_in, run, write_files
from dicepress.core.resources import SHIPPED_BOOK


def test_the_starter_has_nothing_of_the_built_in_games(tmp_path):
    assert run("new", tmp_path / "ash-and-oak").code == 0
    files = files_in(tmp_path / "ash-and-oak")
    assert b'title = "Ash And Oak"' in files["book.toml"]
    assert ".github/workflows/pages.yml" in files
    assert not re.search(rb"(?i)stakes|ideas|\bante\b", b"".join(files.values()))


def test_from_copies_the_shipped_book(tmp_path):
    assert run("new", tmp_path, "--from", "sparks-and-stakes").code == 0
    assert files_in(tmp_path / "chapters") == files_in(SHIPPED_BOOK / "chapters")
    assert (
        "Did you mean 'sparks-and-stakes'?" in run("new", tmp_path, "--from", "sparks-stakes").err
    )


def test_nothing_is_ever_overwritten(tmp_path):
    mine = {"rules.toml": b"mine", ".gitignore": b"mine"}
    done = run("new", write_files(tmp_path, mine))
    assert (done.code, files_in(tmp_path)) == (2, mine)
    (tmp_path / "rules.toml").unlink()
    assert run("new", tmp_path).code == 0
    assert (tmp_path / ".gitignore").read_bytes() == b"mine"
