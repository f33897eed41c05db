"""Slips that a question could answer, though not as the designer meant."""

from fractions import Fraction

import pytest

from books import write_book
from dicepress.book.book import open_book
from dicepress.core.errors import DicepressError
from dicepress.questions.asking import Questions


def answer(folder, gives, roll="2d6", question="it"):
    formulas = f'[it]\nrolls.r = "{roll}"\ngives = "{gives}"'
    book = write_book(folder, rules='[t]\ndamage = "d4+1"', files={"formulas.toml": formulas})
    return Questions(open_book(book)).ask(question)


@pytest.mark.parametrize(
    ("gives", "said"),
    [
        ("r.total == 7 or 11", "11 stands alone"),
        ("r.total in [7-9]", "7-9 is a subtraction"),
        ("r.total in '7-9'", "holds no number"),
        ("r.total == '7'", "Leave out the quotes"),
        ("r.count('6')", "without quotes"),
        ("r.count([5, 6])", "One face is wanted"),
        ("r in [7, 11]", "a list of faces"),
        ("r.total if dice('d6').at_least(4) else 0", "neither true nor false"),
        ("r.total if dice('d6') == 6 else 0", "not rolled yet"),
        ("r.total if dice('d6') else 0", "not rolled yet"),
        ("r.count", "needs its brackets"),
        ("if r.total > 7 then 1 else 0", "A if TEST else B"),
        ("r.total => 7", "Write >="),
        ("1 if r.total = 7 else 0", "Write =="),
        ("r.total ^ 2", "write **"),
    ],
)
def test_a_slip_is_refused_with_its_fix(tmp_path, gives, said):
    with pytest.raises(DicepressError) as raised:
        answer(tmp_path, gives)
    assert said in f"{raised.value.problem} {raised.value.fix}"
    assert (raised.value.file, raised.value.line) == ("formulas.toml", 3)


@pytest.mark.parametrize(
    ("roll", "mean"),
    [("{{ rules.t.damage }} * 2", 7), ("10 - {{ rules.t.damage }}", Fraction(13, 2))],
)
def test_dice_from_a_rule_stay_one_roll(tmp_path, roll, mean):
    assert answer(tmp_path, "r.total", roll).mean == mean


def test_two_numbers_do_not_run_together(tmp_path):
    with pytest.raises(DicepressError, match="run together"):
        answer(tmp_path, "r.total", "d6{{ 2 }}")


def test_a_deck_may_mix_names_with_numbers(tmp_path):
    cards = "{{ deck([1, 2, 'curse', 5]).draw(1) }}"
    assert answer(tmp_path, "0 if r.count('curse') else r.total", cards).mean == 2


def test_the_highest_card_has_a_rank_and_no_suit(tmp_path):
    cards = "{{ deck().draw(1) }}"
    assert answer(tmp_path, "r.highest == 'ace'", cards).mean == Fraction(1, 13)
    with pytest.raises(DicepressError, match="has no suit"):
        answer(tmp_path, "r.highest.suit", cards)
