import pickle
from fractions import Fraction

import pytest

from dicepress.core.errors import DicepressError
from dicepress.core.fingerprint import fingerprint
from dicepress.values.chance import chance
from dicepress.values.display import number, one_in, percent, show, signed
from dicepress.values.typed import typed_number


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (Fraction(65, 81), 0, "80%"),
        (Fraction(65, 81), 1, "80.2%"),
        (Fraction(1, 8), 0, "13%"),
        (0.12499999999999999, 0, "13%"),
        (1, 0, "100%"),
        (0, 0, "0%"),
        (0.9999999999999998, 0, "100%"),
        (0.999999999, 0, ">99%"),
        (1 - Fraction(1, 10**30), 1, ">99.9%"),
        (1e-30, 0, "<1%"),
        (Fraction(1, 10_000), 1, "<0.1%"),
    ],
)
def test_only_a_certainty_prints_as_one(value, digits, text):
    assert percent(value, digits) == text


def test_numbers_round_half_away_from_zero():
    assert [number(Fraction(n, 4)) for n in (1, -1, 8, 50_000)] == ["0.3", "−0.3", "2", "12,500"]
    assert number(0.0042) == "0.004"
    assert [signed(2), signed(0), signed(-0.04, 1)] == ["+2", "0", "0.0"]


def test_one_in():
    chances = [Fraction(1, 36), Fraction(5, 12), Fraction(999, 1000), 0, 1]
    assert list(map(one_in, chances)) == ["1 in 36", "1 in 2.4", "1 in 1.001", "never", "always"]


def test_chances_stay_chances_where_the_result_is_one():
    third, half = chance(Fraction(1, 3)), chance(0.5)
    results = [1 - third, third + half, half - third, third * half, sum([third, third]), third * 3]
    assert list(map(show, results)) == ["67%", "83%", "17%", "17%", "67%", "1"]
    results = [1 - (1 - chance(Fraction(9, 10))) ** 3, half**2, (third + half) / 2, half / third]
    assert list(map(show, results)) == [">99%", "25%", "42%", "1.5"]


@pytest.mark.parametrize(("text", "value"), [("+3", 3), ("0.25", 0.25), ("62.5%", Fraction(5, 8))])
def test_a_typed_number_prints_as_typed(text, value):
    typed = pickle.loads(pickle.dumps(typed_number(text)))
    assert (typed, show(typed)) == (value, text)


def test_a_chosen_decimal_is_not_rounded():
    assert [show(0.45), show(1 / 3), show(2.0)] == ["0.45", "0.3", "2"]


@pytest.mark.parametrize("value", [float("nan"), float("inf"), "3", None, True])
def test_what_is_no_number_is_refused(value):
    with pytest.raises(DicepressError):
        percent(value)


def test_fingerprints_tell_apart_whatever_prints_differently():
    values = [1, 1.0, True, "1", b"1", (1,), [1], ((1,),), ("a", "b"), ("ab",), chance(1)]
    values += [typed_number("+1"), typed_number("1.0"), typed_number("1.00"), {1: 2}, {2: 1}]
    assert len(set(map(fingerprint, values))) == len(values)
    with pytest.raises(TypeError):
        fingerprint(object())
