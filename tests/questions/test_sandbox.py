"""A book from someone else reaches only its own folder, and only so far."""

import pytest

from books import manuscript_of, run, write_book, write_files
from dicepress.core.errors import DicepressError, TooLargeError


@pytest.mark.parametrize(
    "question",
    [
        "dice.__globals__",
        "''.__class__.__mro__",
        "stakes._find",
        "rules.stakes._values",
        "'{0.__class__}'.format(1)",
        "dice | attr('__globals__')",
        "(dice('d6').items() | map('first')).gi_frame",
    ],
)
def test_pythons_insides_are_out_of_reach(tmp_path, question):
    done = run("ask", question, "--book", write_book(tmp_path))
    assert (done.code, done.out) == (2, "")


@pytest.mark.parametrize(
    ("chapter", "settings"),
    [
        ("{% include '../../secret.md' %}", ""),
        ("{% include 'link.md' %}", ""),
        ("{% include 'door/secret.md' %}", ""),
        ("![x](../../secret.md)", ""),
        ("[x](../../secret.py)", ""),
        ("", 'chapters = ["../../secret.md"]'),
        ("", 'cover_image = "../secret.md"'),
        ("", 'mechanics = ["../secret.py"]'),
        ("", '[rosters]\ncast = "link.md"'),
    ],
)
def test_files_outside_the_book_are_refused(tmp_path, chapter, settings):
    write_files(tmp_path, {"secret.md": "SECRET", "secret.py": "SECRET"})
    book = write_book(tmp_path / "book", chapter, settings=settings)
    (book / "link.md").symlink_to(tmp_path / "secret.md")
    (book / "door").symlink_to(tmp_path)
    with pytest.raises(DicepressError, match="outside the book's folder"):
        manuscript_of(book)


@pytest.mark.parametrize("file", ["chapters/two.md", "templates/print/extra.css", "rules.toml"])
def test_a_link_in_a_files_usual_place_is_refused(tmp_path, file):
    book = write_book(tmp_path / "book", files={file: ""})
    (book / file).unlink()
    (book / file).symlink_to(write_files(tmp_path, {"secret": ""}) / "secret")
    with pytest.raises(DicepressError, match="outside the book's folder"):
        manuscript_of(book)


def test_no_code_refuses_a_mechanic_before_it_runs(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w').close()\nclass Questions: pass"
    book = write_book(tmp_path / "book", settings='mechanics = ["m.py"]', files={"m.py": code})
    done = run("ask", "1", "--book", book, "--no-code")
    assert (done.code, (tmp_path / "ran").exists()) == (2, False)
    assert "m.py" in done.err
    assert run("ask", "1", "--book", book).code == 0
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("file", ["site/mkdocs.yml", "site/overrides/main.html"])
def test_no_code_refuses_what_mkdocs_would_run(tmp_path, file):
    assert (
        file in run("ask", "1", "--book", write_book(tmp_path, files={file: ""}), "--no-code").err
    )


def test_no_code_leaves_limits_to_the_reader(tmp_path):
    book = write_book(tmp_path, settings="[limits]\ntext_megabytes = 20")
    ask = ("ask", "('x' * 6000000) | length", "--book", book)
    assert run(*ask).code == 0
    assert run(*ask, "--no-code").code == 2
    assert run(*ask, "--no-code", "--set", "limits.text_megabytes=7").code == 0


@pytest.mark.parametrize(
    "chapter",
    [
        "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
        "{% macro m(n) %}{% if n %}{{ m(n-1) }}{{ m(n-1) }}{% endif %}{% endmacro %}{{ m(50) }}",
        "{{ 9 ** (9 ** 9) }}",
        "{{ 'x' * 10 ** 10 }}",
        "{{ [[0] * 9999] * 9999 }}",
        "{{ 'x'.ljust(10 ** 10) }}",
        "{{ 'x' | center(10 ** 10) }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ '{:9999999999}'.format(1) }}",
        "{{ ('x' * 99999) | replace('x', 'y' * 99999) }}",
        "{{ range(99999) | join('y' * 99999) }}",
        "{% set s = namespace(x='x') %}{% for n in range(99) %}{% set s.x=s.x~s.x %}{% endfor %}",
        "{% set s = namespace(x=3) %}{% for n in range(99) %}{% set s.x = s.x * s.x %}{% endfor %}",
        "{% set x = 'x' * 99999 %}{% for n in range(9999) %}{{ x }}{% endfor %}",
    ],
    ids=lambda chapter: chapter[:40],
)
def test_a_runaway_chapter_is_refused(tmp_path, chapter):
    with pytest.raises(TooLargeError, match=r"^chapters/one\.md"):
        manuscript_of(write_book(tmp_path, chapter), "limits.chapter_steps=20000")


@pytest.mark.parametrize(
    "chapter", ["{{ " + "(" * 3000 + "1" + ")" * 3000 + " }}", "{% include 'one.md' %}"], ids="ab"
)
def test_endless_nesting_is_refused(tmp_path, chapter):
    with pytest.raises(DicepressError, match="nest"):
        manuscript_of(write_book(tmp_path, chapter))
