"""The manual's examples print what it says that they print."""

import re
from pathlib import Path

from books import manuscript_of, write_book

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```\n\n((?:> [^\n]*\n)*)", page, re.DOTALL)


def printed(folder):
    made = manuscript_of(folder)
    assert made.warnings == ()
    return " ".join(re.sub("<[^>]*>", "", made.chapters[0].page.html).split())


def test_writing(tmp_path):
    page = (DOCS / "writing.md").read_text("utf-8")
    shown = [each for each in blocks(page, "jinja") if each[1]]
    chapter = "\n".join(source for source, _ in shown)
    text = printed(write_book(tmp_path, chapter, blocks(page, "toml")[1][0]))
    said = [line.lstrip("> -") for _, quoted in shown for line in quoted.splitlines()]
    assert text == " ".join(["Combat", *said])


def test_formulas(tmp_path):
    page = (DOCS / "formulas.md").read_text("utf-8")
    files = {"formulas.toml": "\n".join(source for source, _ in blocks(page, "toml"))}
    figures = re.findall(r"`([^`]+)` is (\d+%)", page)
    asked = " ".join(f"{{{{ {question} }}}}" for question, _ in figures)
    chapter = "\n".join(["# One", *(source for source, _ in blocks(page, "jinja")), asked])
    text = printed(write_book(tmp_path, chapter, "[combat]\narmour = 15", files=files))
    assert text.endswith("Ines rolls 11 and deals 9. " + " ".join(said for _, said in figures))
