import csv
import io
import json
import subprocess
import sys

import pytest

from dicepress.cli import main


@pytest.fixture
def odds(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")

    def run(*arguments, code=0):
        assert main(["odds", *map(str, arguments)]) == code
        printed = capsys.readouterr()
        return printed.err if code else printed.out

    return run


def test_formulas_stand_side_by_side_with_their_readings(odds):
    assert odds("d2+1", "2D2kh1") == (
        "d2+1    one d2, plus 1\n"
        "2d2kh1  the best of two d2\n"
        "\n"
        "  Exactly      d2+1                   2d2kh1\n"
        "        1     0.00%                   25.00% ████▋\n"
        "        2    50.00% █████████▍        75.00% ██████████████\n"
        "        3    50.00% █████████▍         0.00%\n"
        "\n"
        "     Mean      2.50                     1.75\n"
        "Std. dev.      0.50                     0.43\n"
        "   Median         2                        2\n"
        "   Lowest         2                        1\n"
        "  Highest         3                        2\n"
    )


def test_many_formulas_drop_their_bars_to_fit(odds):
    lines = odds("d4", "d6", "d8", "d10", "d12").splitlines()
    assert max(map(len, lines)) < 60
    assert not any("█" in line for line in lines)


def test_an_exploding_table_ends_in_an_or_more_row(odds):
    assert "23 or more" in odds("d6!")
    assert odds("d6!", "2d6", "--up-to", 7, "--markdown").endswith(
        "| 6 | 0.00% | 13.89% |\n| 7 or more | 16.67% | 58.33% |\n"
    )


def test_running_totals(odds):
    assert "| 6 | 16.67% |\n| 7 | 16.67% |\n" in odds("d6!", "--at-least", "--markdown")
    assert odds("d2", "--at-most", "--csv") == "At most,d2\n1,0.5\n2,1\n"


def test_csv_holds_every_outcome_unrounded(odds):
    rows = list(csv.reader(io.StringIO(odds("20d6", "--csv"))))
    assert [row[0] for row in rows[1:]] == [str(n) for n in range(20, 121)]
    assert float(rows[1][1]) == 1 / 6**20


def test_json(odds):
    plain, endless = json.loads(odds("4d6kh3", "d6!-d6!", "--json"))
    assert plain["reading"] == "the best 3 of four d6"
    assert plain["mean"]["exact"] == "15869/1296"
    assert plain["rows"][-1]["chance"] == {"value": 21 / 1296, "exact": "7/432"}
    assert plain["rows"][-2]["at_least"]["exact"] == "25/432"
    assert (endless["highest"], endless["rows"][-1]["label"]) == (None, "21 or more")
    assert endless["rows"][0]["chance"]["exact"] is None


@pytest.mark.parametrize("formula", ["-d2", "-2d2kh1+0", "-1-d2+1"])
def test_a_formula_may_start_with_a_minus_sign(odds, formula):
    assert json.loads(odds(formula, "--json"))[0]["lowest"] == -2


@pytest.mark.parametrize(("name", "start"), [("odds.svg", b"<"), ("new/odds.PNG", b"\x89PNG")])
def test_charts(odds, tmp_path, name, start):
    odds("2d6+1", "d6!", "--chart", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert len(list((tmp_path / name).parent.iterdir())) == 1


def test_a_chart_that_cannot_be_written(odds, tmp_path):
    (tmp_path / "taken.svg").mkdir()
    assert "taken.svg: It cannot be written" in odds(
        "d6", "--chart", tmp_path / "taken.svg", code=2
    )
    assert [path.name for path in tmp_path.iterdir()] == ["taken.svg"]


def test_rules_name_their_dice(odds, tmp_path):
    (tmp_path / "book.toml").write_text('title = "Test"')
    (tmp_path / "rules.toml").write_text('[combat]\nsword = "d8"\nbows = ["d4", "d6"]\nname = "x"')

    def notations(*arguments):
        return [
            each["notation"] for each in json.loads(odds(*arguments, "--book", tmp_path, "--json"))
        ]

    assert notations("rules.combat.sword", "combat.bows") == ["d8", "d4", "d6"]
    assert notations("rules.ideas.dice", "--set", "ideas.dice=2d10") == ["2d10"]
    assert "rules.combat.name" in odds("rules.combat.name", "--book", tmp_path, code=2)
    assert "sword" in odds("rules.combat.swrod", "--book", tmp_path, code=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["5d10>7"], "5d10cs>=7"),
        (["999999999d999999999"], "past the limit"),
        (["d6", "--cvs"], "Did you mean '--csv'?"),
        (["d6", "--csv", "--json"], "do not go together"),
        (["d6", "--at-least", "--at-most"], "do not go together"),
        (["d6", "--up-to", "1"], "Choose more than 1"),
        (["d6", "--chart", "odds.gif"], ".svg or .png"),
    ],
)
def test_mistakes(odds, arguments, message):
    assert message in odds(*arguments, code=2)


def test_plain_odds_load_nothing_heavy():
    script = (
        "import sys; from dicepress.cli import main; main(['odds', '2d6+1', '3d6kh2']);"
        "print({'lark', 'flint', 'numpy', 'jinja2', 'dicepress.book', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).splitlines()[-1] == b"set()"
