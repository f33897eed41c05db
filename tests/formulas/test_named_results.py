"""Asking for a result that a roll does not give is never a silent 0%."""

import pytest

from books import manuscript_of, run, write_book
from dicepress.core.remarks import Note

FORMULAS = """
[action]
takes = ["n"]
rolls.pool = "{{ n }}d6"
gives = "'critical' if pool.count(6) >= 2 else 'success' if 6 in pool else 'failure'"

[burst]
rolls.roll = "d6!"
gives = "'great' if roll.total >= 40 else 'poor'"

[follow]
takes = ["n"]
rolls.first = "{{ action(n) }}"
gives = "2 if first.result == 'critical' else 1 if first.result in ['success'] else 0"

[renamed]
rolls.first = "{{ action(2) }}"
gives = "first.count('hit')"

[duel]
rolls.bout = "{{ fight(3, 'd4', 3, 'd4') }}"
gives = "1 if 'me' == bout.winner else 0"

[both]
rolls.roll = "d6"
gives = "{'went': 'well' if roll.total > 3 else 'badly', 'harm': roll.total // 3}"
"""


def book(folder, chapter=""):
    return write_book(
        folder, f"# One\n\n{chapter}", "[t]\nn = 1\n", "", {"formulas.toml": FORMULAS}
    )


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("action(1).exactly('hit')", "gives 'hit', so its chance is 0. Choose from: 'failure', 's"),
        ("action(1).exactly(1)", "gives a number, so its chance is 0. Choose from: 'failure'"),
        ("burst.exactly('hit')", "Choose from: 'great', 'poor'."),
        ("both.harm.exactly('well')", "Its results are numbers."),
        ("both.exactly(went='fine')", "Choose from: 'badly', 'well'."),
        ("both.exactly(went=1)", "Choose from: 'badly', 'well'."),
        ("follow(1).mean", "'follow' tests for 'critical', which its roll never gives."),
        ("renamed.mean", "'renamed' tests for 'hit'"),
        ("duel.mean", "Choose from: 'first', 'second'."),
        ("read_roll('r.result == \"hit\"', r=burst).mean", "read_roll tests for 'hit'"),
        ("action(1) == 'success'", "Ask for .exactly('success')."),
        ("dice('2d6') != 7", "Ask for .exactly(7)."),
        (
            "table('action(n).exactly(r)', rows={'n': '1..3'}, columns={'r': ['failure', 'hit']})",
            "No roll gives 'hit'",
        ),
    ],
)
def test_a_result_that_is_never_rolled_gets_one_note(tmp_path, question, said):
    (remark,) = manuscript_of(book(tmp_path, "{{ " + question + " }}")).warnings
    assert isinstance(remark, Note)
    assert "line 3" in remark
    assert said in remark


@pytest.mark.parametrize("counts", ["[1, 2]", "[2, 1]"])
def test_one_row_may_be_unable_to_roll_what_another_can(tmp_path, counts):
    chapter = "{{ table(\"action(n).exactly('critical')\", rows={'n': " + counts + "}) }}"
    assert not manuscript_of(book(tmp_path, chapter + "{{ burst.exactly('great') }}")).warnings


def test_a_formula_may_test_for_what_only_some_of_its_rolls_give(tmp_path):
    assert not manuscript_of(book(tmp_path, "{{ follow(1).mean }} {{ follow(2).mean }}")).warnings


def test_a_number_in_quotes_is_that_number(tmp_path):
    made = manuscript_of(book(tmp_path, "{{ both.harm.exactly('1') }}"))
    assert "50%" in made.chapters[0].page.html
    assert not made.warnings


@pytest.mark.parametrize(("counts", "is_noted"), [("1,2", False), ("0,1", True)])
def test_a_sweep_notes_only_what_no_step_rolls(tmp_path, counts, is_noted):
    question = "action(rules.t.n).exactly('critical')"
    done = run("sweep", question, f"t.n={counts}", "--book", book(tmp_path))
    assert done.code == 0
    assert ("No roll gives 'critical'" in done.err) == is_noted
