import codecs
import unicodedata

import pytest

from books import run, write_book
from dicepress.core.errors import DicepressError
from dicepress.core.text import decode, natural_order

TEXT = "# Épée\n\n“Naïve” – 5€\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (b"", "cp1252"),
    ],
)
def test_every_usual_way_of_saving_gives_the_same_text(mark, encoding, ending):
    assert decode(mark + TEXT.replace("\n", ending).encode(encoding), "a.md") == TEXT


def test_accents_as_macos_splits_them():
    assert decode(unicodedata.normalize("NFD", TEXT).encode(), "a.md") == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("é\n".encode() + "é".encode("cp1252"), "a.md, line 2: This line has bytes"),
        (b"hello there, you\0\n", "not a plain text file"),
        (b"PK\x03\x04word", "not a plain text file"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(data, cause):
    with pytest.raises(DicepressError, match=cause):
        decode(data, "a.md")


@pytest.mark.parametrize(
    ("text", "encoding", "guess"),
    [
        ("Łucznik", "cp1250", "£ucznik"),
        ("Правила", "cp1251", "Ïðàâèëà"),
        ("Épée", "cp1252", "Épée"),
    ],
)
def test_a_file_that_is_not_unicode_gets_a_note_that_fails_no_build(
    tmp_path, text, encoding, guess
):
    files = {
        "chapters/one.md": f"# One\n\n{text}\n".encode(encoding),
        "cast.csv": f"Name,HP\n{text},3\n".encode(encoding),
    }
    book = write_book(tmp_path / "book", settings='[rosters]\ncast = "cast.csv"', files=files)
    for _ in ("fresh", "stored"):
        done = run("build", "tables", "--strict", "--book", book, "--out", tmp_path / "out")
        assert done.code == 0
        notes = [line for line in done.err.splitlines() if line.startswith("note: ")]
        assert [each.split(": ")[1] for each in notes] == [
            "cast.csv, line 2",
            "chapters/one.md, line 3",
        ]
        assert all("Windows-1252" in each and guess in each and "UTF-8" in each for each in notes)


def test_numbers_in_names_sort_as_numbers():
    names = ["1.2 Rest.md", "1.10 Travel.md", "2 Combat.md", "2 Combat/1 Melee.md", "10 Magic.md"]
    names += ["appendix.md", "Bestiary.md"]
    assert sorted(set(names), key=natural_order) == names
