"""The language's rules, each with an answer worked out by hand."""

from fractions import Fraction as F

import pytest

from anydice_programs import chances
from dicepress import anydice, dice

D6 = dict.fromkeys(range(1, 7), F(1, 6))
LOWEST = 'set "position order" to "lowest first" '


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2^3^2", 64),
        ("-2^2", 4),
        ("1|1&0", 0),
        ("0^0", 1),
        ("-7/2", -3),
        ("7/0", 0),
        ("99999999999999999/1", 99999999999999999),
        ("10^30+1", 10**30 + 1),
        ("#{1..2:2, 3..1, {7, 8}}", 6),
        ("#{1 . . 3}", 3),
        ("#{2d6}", 11),
        ("#-120", 3),
        ("#d{}", 0),
        ("#(4d{})", 0),
        ("#(d2d{})", 1),
        ("#(1d(3d6))", 3),
        ("#(2d(3d6))", 2),
        ("#(3d6 + d{})", 3),
        ("#-(3d6)", 3),
        ("#(0d6)", 1),
        ("1@-12", -1),
        ("{1,1,9}@{5,6}", 10),
        ("{4,5,6} > 4", 2),
        ("5 >= {4,5,6}", 2),
        ("{1,2} < {1,2,0}", 1),
        ("!{1,-1}", 1),
        ("d0", 0),
        ("5 + d{}", 5),
        ("d{} - 5", -5),
        ("d{} + {1,2}", 3),
        ("d{} | {2,3}", 1),
        ("0^(d1-2)", -(2**63)),
        ("[count {1,1,2} in {1,2,2}]", 4),
        ("[reverse {}]", 0),
        ("[maximum of 3d6]", 18),
        ("[maximum of d{}]", 0),
        ("[highest 0 of 3d6]", 0),
        ("[highest 0 of d{}]", 0),
        ("[explode 5]", 15),
        ("[absolute 1 -3]", 2),
    ],
)
def test_an_expression_with_one_outcome(text, value):
    assert chances(f"output {text}") == [{value: 1}]


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ("#3d6", "d6"),
        ("d{2d3}", "d5+1"),
        ("d-4", "d4-5"),
        ("-2d6", "-2d6"),
        ("d{}-3d2", "-3d2"),
        ("d4d6", "(d4)d6"),
        ("{1..3}@4d6", "4d6kh3"),
        ("[lowest 2 of 5d8]", "5d8kl2"),
        ("[highest 9 of 2d6]", "2d6"),
        ("[highest 2 of 2d6 and d8 and d10]", "{2d6+d8+d10}kh2"),
        ("[middle 1 of 4d6]", "4d6dh1kh1"),
        ("[count {5,6} in 40d6]", "40d6cs>=5"),
        ("300d6", "300d6"),
    ],
)
def test_dice_agree_with_notation(text, notation):
    assert anydice(f"output {text}")[0].items() == dice(notation).items()


@pytest.mark.parametrize(
    "text", ["{}", "2*d{}", "d{}&1", "d{}=1", "1@d{}", "!d{}", "[absolute d{}]"]
)
def test_the_empty_die_spreads(text):
    assert chances(f"output {text}") == [{}]


def test_an_output_of_a_sequence_is_a_die_of_its_members():
    assert chances("output {1,1,4}") == [{1: F(2, 3), 4: F(1, 3)}]


def test_dice_at_most_a_sequence_is_not_turned_round():
    assert chances("output d6 <= {1,1}") == [{0: F(2, 3), 1: F(1, 3)}]


def test_the_position_order_governs_pools_digits_and_sorting_but_not_sequences():
    text = "output 1@2d2 output 1@472 output 1@[sort {2,9,5}] output 1@{5,1}"
    assert chances(text) == [{1: F(1, 4), 2: F(3, 4)}, {4: 1}, {9: 1}, {5: 1}]
    assert chances(LOWEST + text) == [{1: F(3, 4), 2: F(1, 4)}, {2: 1}, {2: 1}, {5: 1}]


def test_an_explosion_stops_at_its_depth():
    assert anydice("output [explode d6]")[0].exactly(18) == F(1, 216)
    assert anydice('set "explode depth" to 1 output [explode d6]')[0].highest == 12


def test_a_call_past_the_depth_gives_the_empty_die():
    assert chances("function: more { result: 1 + [more] } output [more]") == [{10: 1}]


def test_empty_results_are_dropped_and_the_rest_scaled_up():
    text = "function: high N:n { if N > 4 { result: N } } output [high d6]"
    assert chances(text) == [{5: F(1, 2), 6: F(1, 2)}]


def test_a_definition_takes_effect_when_it_runs_and_may_replace_a_built_in():
    text = """function: ask { result: [absolute -1] } output [ask]
        function: absolute X { result: 7 } output [ask]"""
    assert chances(text) == [{1: 1}, {7: 1}]


def test_keywords_may_name_a_function_and_the_first_of_two_parameters_wins():
    assert chances("function: if A:n to A:n { result: A } output [if d6 to d4]") == [D6]


def test_a_callee_sees_its_callers_variables_and_leaves_them_alone():
    text = """function: peek { X: X + 1 result: X } function: with X:n { result: [peek] * X }
        X: 1 output [with d2] output [peek] X: 5 output [peek]"""
    assert chances(text) == [{2: F(1, 2), 6: F(1, 2)}, {2: 1}, {6: 1}]


@pytest.mark.parametrize(
    ("setting", "parameters", "dice", "seen", "order"),
    [
        ("", "A:n B:n", "d2 (d2)", "A * 10 + B", 11211222),
        ("", "A:s", "2d2", "1@A * 10 + 2@A", 222111),
        (LOWEST, "A:s", "2d2", "1@A * 10 + 2@A", 111222),
        ("", "A:s", "d3", "1@A", 10203),
    ],
)
def test_assignments_persist_between_cases_in_order(setting, parameters, dice, seen, order):
    text = f"function: log {parameters} {{ LOG: LOG * 100 + {seen} result: LOG }}"
    assert anydice(f"{setting} {text} LOG: 0 output [log {dice}]")[0].highest == order


def test_a_parameter_starts_each_case_afresh():
    text = "function: add A:n B:n { B: B + A result: B } output [add d6 0]"
    assert chances(text) == [D6]


def test_names():
    text = """N: -3 S: {1} P: 2d6 Q: d4 R: d6 + 1 C: 3d{1,2}
        output 1 output 1 named "[N] [S] [P] [Q] [R] [C] [n] \\ x" output 1"""
    names = ["output 1", "-3 {?} 2d6 d4 d{?} 3d{?} [n] \\ x", "output 3"]
    assert anydice(text).keys() == names


def test_recursion_may_go_a_thousand_deep():
    text = """set "maximum function depth" to 1001
        function: down N:n { if N { loop I over {1} { result: 1 + [down N - 1] } } result: 0 }
        output [down 1000]"""
    assert chances(text) == [{1000: 1}]
