"""Rule values and rosters on their way into a designer's mechanic, and back into print."""

import pytest

from books import run, write_book

MECHANIC = """
from decimal import Decimal
from fractions import Fraction
from dicepress import RuleSettings, dice

class Settings(RuleSettings):
    target: int = 10
    share: Fraction = Fraction(1, 3)
    price: Decimal = Decimal("1.25")
    risk: float = 0.123456
    weapons: dict[str, int] = {"Long Sword": 3, "Axe": 2}
    levels: dict[int, float] = {}

class Questions:
    def __init__(self, rules):
        self._rules = rules

    def hit(self):
        return dice("d20").at_least(self._rules.target)

    def cut(self, loot):
        return int(loot * self._rules.share)

    def cost(self, count):
        return int(count * self._rules.price)

    def damage(self, weapon):
        return self._rules.weapons.get(weapon, 0)

    def level(self, level):
        return self._rules.levels[level]

    def toughness(self, who):
        return who.hit_points
"""
BARE = """
class Questions:
    def __init__(self, rules):
        self._rules = rules

    def bust(self):
        return self._rules.bust_on + self._rules.Target + self._rules.gear.long_sword
"""


def ask(folder, question, rules, *options, file="duel.py", source=MECHANIC):
    settings = f'mechanics = ["{file}"]\n[rosters]\ncast = "cast.csv"'
    files = {file: source, "cast.csv": "Name,Hit Points\nOrc,5\n"}
    book = write_book(folder, rules=rules, settings=settings, files=files)
    return run("ask", question, "--book", book, *options)


@pytest.mark.parametrize(
    ("rule", "question", "printed"),
    [
        ("share = 0.3", "duel.cut(10)", "3"),
        ("share = 0.3", "rules.duel.share ~ ' ' ~ (rules.duel.share * 10)", "0.3 3"),
        ('share = "30%"', "duel.cut(10) ~ ' ' ~ rules.duel.share", "3 30%"),
        ('share = "2/7"', "duel.cut(7) ~ ' ' ~ rules.duel.share", "2 2/7"),
        (
            "",
            "[rules.duel.share, rules.duel.price, rules.duel.risk] | join(' ')",
            "1/3 1.25 0.123456",
        ),
        ("price = 0.3", "duel.cost(10) ~ ' ' ~ rules.duel.price", "3 0.3"),
        ('risk = "65%"\ntarget = "+3"', "rules.duel.risk ~ ' ' ~ rules.duel.target", "65% +3"),
        ('weapons = {"Long Sword" = 4}', "duel.damage('Long Sword')", "4"),
        ('weapons = {"Long Sword" = 4}', "rules.duel.weapons | first", "Long Sword"),
        ("levels = {2 = 0.25}", "duel.level(2) ~ ''", "0.25"),
        ("", "duel.toughness(cast.orc)", "5"),
        ("[ogre]\n'Hit Points' = 9", "duel.toughness(rules.ogre)", "9"),
    ],
)
def test_a_value_keeps_its_meaning_and_its_spelling(tmp_path, rule, question, printed):
    assert ask(tmp_path, question, f"[duel]\n{rule}").out.splitlines()[0] == printed


def test_changing_one_entry_of_a_default_table_keeps_the_others(tmp_path):
    question = "[duel.damage('Long Sword'), duel.damage('Axe')]"
    answer = ask(tmp_path, question, "", "--set", "duel.weapons.long_sword=7", "--json")
    assert answer.json["value"] == [7, 2]


def test_a_fraction_that_is_none_is_refused_in_plain_words(tmp_path):
    refusal = ask(tmp_path, "duel.cut(1)", '[duel]\nshare = "most"')
    assert refusal.code == 2
    assert 'It must be a number, or a fraction such as "1/3".' in refusal.err


def test_a_file_name_with_capitals_still_gets_its_rules(tmp_path):
    answer = ask(tmp_path, "duel.hit()", "[Duel]\ntarget = 15", "--json", file="Duel.py")
    assert answer.json["value"] == 0.3
    refusal = ask(tmp_path, "duel.hit()", "[Duel]\ntarget = 15\nrounds = 3", file="Duel.py")
    assert "There is no setting 'rounds'" in refusal.err


def test_without_settings_keys_may_be_typed_in_any_way(tmp_path):
    rules = '[duel]\ntarget = 10\n"Bust On" = 1\ngear = {"Long Sword" = 100}'
    assert ask(tmp_path, "duel.bust()", rules, "--json", source=BARE).json["value"] == 111


def test_a_column_that_a_mechanic_misses_is_named_once(tmp_path):
    files = {"duel.py": MECHANIC, "cast.csv": "Name,Hit Point\nOrc,5\n"}
    settings = 'mechanics = ["duel.py"]\n[rosters]\ncast = "cast.csv"'
    book = write_book(tmp_path, "# A\n\n{{ duel.toughness(cast.orc) }}", "", settings, files)
    refusal = run("build", "tables", "--book", book, "--out", tmp_path / "out").err
    assert "cast.csv has no column 'hit_points'. Did you mean 'hit_point'?" in refusal
    assert refusal.count("reached from") == 1
