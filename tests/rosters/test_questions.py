"""Asking a roster for its rows and cells."""

import pytest
from jinja2.sandbox import SandboxedEnvironment

from dicepress.core.errors import DicepressError
from sample_rosters import CLEAN, roster


def ask(question, data=CLEAN):
    return SandboxedEnvironment().compile_expression(question)(cast=roster(data))


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("cast | length", 2),
        ("cast.columns", ("Name", "Hit Points", "Speed")),
        ("cast[0].hit_points", 12),
        ("cast['inés']['Hit Points']", 12),
        ("cast.Ash.name", "Ash"),
        ("cast[1:]['Ash'] | string", "Ash"),
        ("cast | last | string", "Ash"),
        ("cast | sum('hit_points')", 19),
        ("cast | sort(attribute='name') | join(' ')", "Ash Inés"),
        ("cast | selectattr('speed', '>', 1.5) | join", "Ash"),
        ("['Ash' in cast, 'Bo' in cast, 'speed' in cast[0], 'x' in cast[0]]", [1, 0, 1, 0]),
    ],
)
def test_questions(question, answer):
    assert ask(question) == answer


@pytest.mark.parametrize("sign", ["+", ">"])
def test_two_gaps_in_columns_of_numbers_are_not_joined_as_text(sign):
    with pytest.raises(DicepressError, match="row 3, column Attack"):
        ask(f"cast.elf.attack {sign} cast.elf.guard", "Name,Attack,Guard\nOrc,5,2\nElf,n/a,-\n")


def test_a_heading_with_punctuation_has_a_plain_name():
    assert ask("cast[0].hp_max", "a,HP (max)\nx,3") == 3


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("cast[0].hit_pionts", "Did you mean 'hit_points'?"),
        ("cast['Inez']", "Did you mean 'Ines'?"),
        ("cast[9]", "has 3 entries"),
        ("cast['Ash']", "rows 3 and 4"),
        ("cast[0].hit_points * 2", "row 2, column Hit Points: 'many' is not a number"),
        ("cast[0].hit_points | int", "row 2, column Hit Points"),
        ("cast[1].hit_points > 3", "row 3, column Hit Points: This cell is empty"),
        ("cast | sort(attribute='hit_points')", "column Hit Points"),
        ("cast | map(attribute='hit_points') | max", "column Hit Points"),
        ("cast | sum('hit_points')", "row 2, column Hit Points"),
    ],
)
def test_a_mistake_found_later_is_named(question, said):
    with pytest.raises(DicepressError) as caught:
        ask(question, "Name,Hit Points\nInes,many\nAsh,\nAsh,1\n")
    assert said in str(caught.value)


@pytest.mark.parametrize(
    ("firsts", "printed"),
    [
        (("1", "2-6"), "Rope, Lamp"),
        (("Tool", "Tool"), "Rope, Lamp"),
        (("Climber", "Miner"), "Climber, Miner"),
    ],
)
def test_a_name_column_may_stand_anywhere(firsts, printed):
    loot = roster("Key,Name,Cost\n{},Rope,2\n{},Lamp,5\nTotal,,7".format(*firsts))
    assert (str(loot), loot["lamp"]["cost"], loot[1:]["Lamp"]["cost"]) == (printed, 5, 5)
    assert firsts[0] in loot
    assert firsts[0] == firsts[1] or loot[firsts[1]]["cost"] == 5


def test_a_first_cell_wins_over_another_rows_name():
    assert roster("Foe,Name\nAsh,Bo\nBo,Ash")["Ash"]["name"] == "Bo"
