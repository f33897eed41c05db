"""An output costs only its own work, and comes out as it does in a full build."""

import pytest

from books import files_in, run, write_book
from dicepress.manuscript import render
from dicepress.publish.pdf import pango_problem

pytestmark = pytest.mark.skipif(bool(pango_problem()), reason="Pango is not installed")

CHAPTER = """# One

## Odds

A {{ term("Hit", "A blow that lands.") }}.

{{ table("dice('d6').at_least(n)", rows={"n": "2..3"}, title="Chances") }}
"""
SHEET = """# Sheet

## Odds

See [above](#odds) and [below](#chances).

{{ table("dice('d8').at_least(n)", rows={"n": "2..3"}, title="Chances") }}

"""


@pytest.mark.parametrize(
    ("more", "needs_chapters"), [("", False), ("{{ glossary() }}", True), ("[[One]]", True)]
)
def test_a_sheet_is_the_same_alone_as_in_a_full_build(tmp_path, monkeypatch, more, needs_chapters):
    book = write_book(tmp_path / "book", CHAPTER, files={"quick-reference.md": SHEET + more})
    answered, write = [], render.write_chapter
    monkeypatch.setattr(render, "write_chapter", lambda *a: answered.append(a[2]) or write(*a))

    def build(name, *targets):
        monkeypatch.setenv("DICEPRESS_CACHE", str(tmp_path / f"{name}-cache"))
        out = tmp_path / name
        done = run("build", *targets, "--book", book, "--out", out, "--strict", "--jobs", 1)
        assert done.code == 0, done.err
        return (out / "quick-reference.pdf").read_bytes()

    alone = build("alone", "quickref")
    assert ("chapters/one.md" in answered) == needs_chapters
    assert alone == build("full", "quickref", "tables")


def test_a_site_without_pdfs_offers_none_from_an_earlier_build(tmp_path):
    book, out = write_book(tmp_path / "book"), tmp_path / "out"
    assert run("build", "site", "--book", book, "--out", out).code == 0
    assert "site/downloads/rulebook.pdf" in files_in(out)
    assert run("build", "site", "--no-pdf", "--strict", "--book", book, "--out", out).code == 0
    files = files_in(out)
    assert not [name for name in files if name.endswith(".pdf")]
    assert b".pdf" not in files["site/index.html"]
    assert "nothing to make" in run("build", "rulebook", "--no-pdf", "--book", book).err
