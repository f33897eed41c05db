import re

import pytest

from books import commit_all, files_in, git, needs_git, run, write_book, write_files

CHAPTER = """# Fights

You hit {{ dice('2d6').at_least(rules.fight.target) }} of the time, and heal {{ rules.fight.heal }}.

{{ table("dice('2d6').at_least(rules.fight.target - bonus)", rows={"bonus": [0, 2, 9]},
         title="Reaching " ~ rules.fight.target) }}

{{ table("n", rows={"n": [1]}, title="Still") }}

{{ curves("dice('2d6').at_least(rules.fight.target - n)", x={"n": [9, 1]}, title="<b>Curve</b>") }}

{% call box("example", "A swing") %}
Ash rolls 7 and {% if 7 >= rules.fight.target %}hits{% else %}misses{% endif %}.
{% endcall %}

{{ claim("Most swings hit", dice('2d6').at_least(rules.fight.target), at_least="50%") }}
"""
RULES = "[fight]\ntarget = 7\nheal = 2\n"


@pytest.fixture
def book(tmp_path):
    return write_book(tmp_path / "repository" / "my book", CHAPTER, RULES)


def test_what_moved_under_a_changed_rule(book):
    moved = run("diff", "--book", book, "--set", "fight.target=8", "--json").json
    assert moved["rules"] == [{"rule": "fight.target", "before": 7, "after": 8}]
    figures = [
        (each["kind"], each.get("row"), each["before"], each["after"]) for each in moved["figures"]
    ]
    assert figures == [
        ("figure", None, 21 / 36, 15 / 36),
        ("table", "0", 21 / 36, 15 / 36),
        ("chart", "1", 26 / 36, 21 / 36),
        ("figure", None, 7, 8),
        ("table", "2", 30 / 36, 26 / 36),
    ]
    assert {each["chapter"] for each in moved["figures"]} == {"Fights"}
    [example] = moved["examples"]
    assert (example["title"], example["after"][-7:]) == ("A swing", "misses.")
    [check] = moved["checks"]
    assert (check["before"]["met"], check["after"]["met"]) == (True, False)


def test_the_reports(book, tmp_path):
    diff = ("diff", "--book", book, "--set", "fight.target=8")
    text = run(*diff, "--html", tmp_path / "report.html").out
    assert "58%  →  42%  Fights  You hit ___ of the time, and heal" in text
    assert "Still" not in text
    assert "| 2 | **72%** (was 83%) |" in run(*diff, "--markdown").out
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert '<td class="number down-2"><del>58%</del> <b>42%</b>' in report
    assert report.count('src="data:image/svg+xml') == report.count("src=") == 2
    assert "&lt;b&gt;Curve" in report
    assert "Still" not in report


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            '{{ term("hit", "A roll of " ~ rules.x.n ~ " or more.") }}\n\n{{ glossary() }}',
            "3  →  4  One  hit: A roll of ___ or more.",
        ),
        ('{{ ticks("Health", rules.x.n) }}', "Health ☐ ☐ ☐  →  Health ☐ ☐ ☐ ☐"),
        (
            '{{ flow_chart([{"title": "Go", "text": "Beat " ~ rules.x.n}]) }}',
            "3  →  4  One  Go Beat ___",
        ),
        (
            '{% call box("rule", "Rule of " ~ rules.x.n) %}\nText\n{% endcall %}',
            "3  →  4  One  Rule of ___",
        ),
        (
            '{{ table("n", rows={"n": [1]}, note="Against " ~ rules.x.n) }}',
            "3  →  4  One  Against ___",
        ),
    ],
)
def test_a_figure_given_to_a_call_is_listed(tmp_path, text, words):
    diff = ("diff", "--book", write_book(tmp_path, f"# One\n{text}", "[x]\nn = 3"), "--set=x.n=4")
    [figure] = run(*diff, "--json").json["figures"]
    assert (figure["question"], figure["before"], figure["after"]) == ("rules.x.n", 3, 4)
    assert words in run(*diff).out


def test_a_move_too_small_to_print_is_listed_but_is_no_erratum(tmp_path):
    book = write_book(tmp_path, "# One\n{{ dice('d1000').at_most(rules.x.n) }}", "[x]\nn = 500")
    diff = ("diff", "--book", book, "--set", "x.n=501")
    assert "50.0%  →  50.1%" in run(*diff).out
    assert "Nothing in print has changed." in run(*diff, "--markdown").out


@needs_git
def test_against_git_without_touching_the_tree(book):
    commit_all(book.parent)
    git(book, "tag", "v0.3")
    write_files(book, {"rules.toml": RULES.replace("2", "3")})
    commit_all(book.parent)
    (book / "chapters/one.md").unlink()
    write_files(
        book, {"chapters/renamed.md": CHAPTER.replace("You hit", "New words.\n\nYou strike")}
    )
    before = files_in(book.parent)

    since = run("diff", "--book", book, "--json").json
    assert since["figures"] == []
    assert [each["change"] for each in since["passages"]] == ["added", "changed"]
    [figure] = run("diff", "v0.3", "--book", book, "--json").json["figures"]
    assert (figure["question"], figure["before"], figure["after"]) == ("rules.fight.heal", 2, 3)
    missing = run("diff", "v0.4", "--book", book)
    assert (missing.code, "Did you mean 'v0.3'?" in missing.err) == (2, True)
    assert files_in(book.parent) == before


@needs_git
def test_without_a_history_the_message_offers_set(book):
    assert "--set" in run("diff", "--book", book).err
    git(book, "init")
    assert "Nothing has been committed" in run("diff", "--book", book).err


def test_a_figure_is_placed_by_its_neighbours_as_printed(tmp_path):
    chapter = """# Tasks

| Task | Needs |
|---|---|
{% for name, extra in [("Easy", 0), ("Hard", 2)] %}
| {{ name }} | {{ rules.fight.target + extra }} |
{% endfor %}

You heal {{ rules.fight.heal }} on {{ rules.fight.target }} or {{ rules.fight.heal * 6 }}.
"""
    book = write_book(tmp_path / "book", chapter, RULES)
    text = run("diff", "--book", book, "--set", "fight.target=8").out
    assert "Easy, ___" in text
    assert "Hard, ___" in text
    assert "You heal 2 on ___ or 12." in text


def test_what_a_narrator_prints_in_an_example_is_not_listed_twice(tmp_path):
    chapter = """{% from "_tell.md" import swing %}
# Fights

{% call box("example", "A swing") %}
Ash needs {{ rules.fight.target }}. {{ swing() }}
{% endcall %}

{{ swing() }}
"""
    book = write_book(tmp_path / "book", chapter, RULES)
    narrator = "{% macro swing() %}Margin {{ 10 - rules.fight.target }}.{% endmacro %}"
    (book / "chapters" / "_tell.md").write_text(narrator, encoding="utf-8")
    moved = run("diff", "--book", book, "--set", "fight.target=8", "--json").json
    assert [(each["before"], each["after"]) for each in moved["figures"]] == [(3, 2), (7, 8)]
    assert [each["after"] for each in moved["examples"]] == ["Ash needs 8. Margin 2."]


def roster_book(folder, chapter, cast):
    settings = '[rosters]\ncast = "cast.csv"'
    return write_book(folder, chapter, RULES, settings, {"cast.csv": cast})


@needs_git
@pytest.mark.parametrize(
    "chapter",
    [
        "# Cast\n\n{% for who in cast %}\n- {{ who }} has {{ who.hp }} health.\n{% endfor %}\n",
        "# Cast\n{% macro line(who) %}- {{ who }} has {{ who.hp }} health.{% endmacro %}\n"
        "{% for at in range(cast | length) %}\n{{ line(cast[at]) }}\n{% endfor %}\n",
    ],
)
def test_a_roster_may_grow_or_be_sorted_without_false_errata(tmp_path, chapter):
    book = roster_book(tmp_path, chapter, "Name,HP\nInes,12\nAsh,7\nBo,3\n")
    commit_all(book)
    roster_book(tmp_path, chapter, "Name,HP\nZed,20\nAsh,7\nBo,4\nInes,12\n")
    errata = run("diff", "--book", book, "--markdown").out
    assert [
        line.strip("- ") for line in errata.split("\n") if re.search("(New|Was|Now):", line)
    ] == [
        "New: Zed has 20 health.",
        "Was: Bo has 3 health.",
        "Now: Bo has 4 health.",
    ]
    figures = run("diff", "--book", book, "--json").json["figures"]
    assert [(each["before"], each["after"]) for each in figures] == [(3, 4), (None, 20)]


@needs_git
def test_a_new_sentence_is_not_taken_for_the_one_that_it_replaced(tmp_path):
    def chapter(*lines):
        return "# Fights\n\n" + "\n\nStill {{ 1 }}.\n\n".join(lines)

    old = chapter("Armour stops {{ rules.fight.heal }}.", "You will need {{ 3 }} to win.")
    book = write_book(tmp_path, old, RULES)
    commit_all(book)
    new = chapter(
        "You hit {{ dice('d6').beats(3) }} of the time.", "You will need {{ 2 + 2 }} to win."
    )
    write_book(tmp_path, new, RULES)
    figures = run("diff", "--book", book, "--json").json["figures"]
    assert [(each["before"], each["after"]) for each in figures] == [(3, 4), (2, None), (None, 0.5)]


def test_a_constant_never_moves(tmp_path):
    book = write_book(tmp_path, "# Fights\n\nRoll {{ 3 }} dice, {{ 0.5 | percent }} red.", RULES)
    assert run("diff", "--book", book, "--set", "fight.heal=5", "--json").json["figures"] == []


def test_a_rule_of_zero_is_not_shown_as_empty_text(book):
    shown = run("diff", "--book", book, "--set", "fight.heal=0").out
    assert re.search(r"2 +→ +0 +fight\.heal", shown)
