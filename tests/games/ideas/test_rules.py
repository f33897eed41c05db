"""The readable rules, and what notation means once bonus dice join it."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from dicepress.core.errors import DicepressError
from dicepress.games.ideas.rolls import normalised, totals
from dicepress.games.ideas.rules import (
    Move,
    Position,
    Promise,
    Rules,
    after,
    legal_moves,
    opening,
    promise,
    settled,
)

RULES = Rules(("3d6",) * 3, "3d6", "up", "full", (8, 11, 14), "keep")
MIDWAY = Position((10, 0, 0), (2, 5, 5), 4, 1, 2)


def test_the_order_of_play_example():
    position = opening(RULES, 6, 1)
    for statistic, roll, qualities, difficulties in [
        (0, 10, (10, 0, 0), (0, 5, 5)),
        (1, 10, (10, 5, 0), (3, 5, 8)),
        (2, 10, (10, 5, 2), (4, 6, 8)),
        (2, 13, (10, 5, 4), (5, 7, 8)),
        (1, 17, (10, 8, 4), (7, 7, 10)),
    ]:
        position = after(RULES, position, Move("develop", statistic), roll)
        assert position[:2] == (qualities, difficulties)


@pytest.mark.parametrize(
    ("changes", "move", "roll", "qualities", "difficulties"),
    [
        ({}, Move("develop", 0), 12, (10, 0, 0), (2, 5, 5)),
        ({}, Move("develop", 0), 9, (10, 0, 0), (5, 5, 5)),
        ({}, Move("develop", 0), 17, (13, 0, 0), (2, 7, 7)),
        ({"rounding": "down"}, Move("develop", 0), 17, (12, 0, 0), (2, 6, 6)),
        ({"rounding": "down"}, Move("develop", 0), 13, (10, 0, 0), (2, 5, 5)),
        ({}, Move("ease", 1), 3, (10, 0, 0), (2, 7, 5)),
        ({}, Move("ease", 1), 8, (10, 0, 0), (5, 2, 8)),
        ({}, Move("ease", 0), 9, (10, 0, 0), (0, 12, 12)),
        ({"ease_spill": "half"}, Move("ease", 0), 9, (10, 0, 0), (0, 9, 9)),
    ],
)
def test_a_roll_changes_the_board_and_spends_the_bonus_dice(
    changes, move, roll, qualities, difficulties
):
    reached = after(replace(RULES, **changes), MIDWAY, move, roll)
    assert reached == Position(qualities, difficulties, 3, 1, 0)


@pytest.mark.parametrize(("roll", "held"), [(8, 2), (9, 3), (18, 3)])
def test_research_adds_to_the_dice_held_up_to_three(roll, held):
    reached = after(RULES, MIDWAY, Move("research"), roll)
    assert reached == MIDWAY._replace(rolls=3, resources=0, bonus=held)
    assert Move("research") not in legal_moves(RULES, reached)


def test_added_bonus_dice_keep_a_high_difficulty_alive():
    rules, high = replace(RULES, bonus_dice="add"), Position((0, 0, 0), (40, 20, 3), 2, 1)
    assert settled(rules, high).difficulties == (36, 20, 3)
    assert settled(rules, high._replace(resources=0)).difficulties == (18, 18, 3)


def test_promise():
    position = Position((0, 17, 3), (18, 5, 2), None, 0)
    found = [promise(RULES, position, Move("develop", index)) for index in range(3)]
    assert found == [Promise.FUTILE, Promise.HOPELESS, Promise.HOPEFUL]


def counted(dice, score):
    rolls = list(product(*(range(1, die + 1) if isinstance(die, int) else die for die in dice)))
    ways = Counter(map(score, rolls))
    return tuple((total, Fraction(ways[total], len(rolls))) for total in sorted(ways))


def best(keep, roll):
    return sum(sorted(roll)[-keep:])


@pytest.mark.parametrize(
    ("text", "mode", "dice", "score"),
    [
        ("3d4", "keep", [4] * 5, lambda roll: best(3, roll)),
        ("3d4", "add", [4] * 5, sum),
        ("2D6 + 1", "keep", [6] * 4, lambda roll: best(2, roll) + 1),
        ("−1+2d6", "add", [6] * 4, lambda roll: sum(roll) - 1),
        ("d8+d6", "keep", [6, 8, 8, 8], lambda roll: best(2, roll)),
        ("d8+d6", "add", [6, 8, 8, 8], sum),
        ("3d4kh2", "keep", [4] * 5, lambda roll: best(2, roll)),
        ("3d4dl1", "add", [4] * 5, lambda roll: best(2, roll[:3]) + sum(roll[3:])),
        ("2d4min2", "keep", [(2, 2, 3, 4)] * 4, lambda roll: best(2, roll)),
        ("2dF+3", "keep", [(-1, 0, 1)] * 4, lambda roll: best(2, roll) + 3),
    ],
)
def test_two_bonus_dice_against_brute_force(text, mode, dice, score):
    assert totals(normalised(text), 2, mode) == counted(dice, score)


@pytest.mark.parametrize("text", ["2d6*2", "3d6kl2", "2d6-d4", "2d6kh1+d4", "max(d6,d8)+1", "7"])
def test_other_notation_has_no_place_for_a_bonus_die(text):
    assert sum(chance for _, chance in totals(normalised(text), 0, "keep")) == 1
    with pytest.raises(DicepressError, match="no clear place"):
        totals(normalised(text), 1, "keep")
