import pytest

from books import run, write_book

OPENS = "stakes.beat('4d6', rules.stakes.ante)"
HITS = "dice(rules.fight.roll).at_least(rules.fight.target)"


@pytest.fixture
def book(tmp_path):
    aim = (
        f'[[aims]]\nname = "Most swings hit"\nquestion = "{HITS}"\nat_least = "50%"\nat_most = 0.6'
    )
    chapter = "# One\n{{ claim('A 7 hits', rules.fight.target <= 7) }}\n"
    chapter += '{{ table("n", rows={"n": [1]}) }}'
    return "--book", write_book(
        tmp_path / "book", chapter, '[fight]\nroll = "2d6"\ntarget = 7', aim
    )


def test_a_sweep_over_one_rule(book):
    points = run("sweep", OPENS, "stakes.ante=4..5", "rules.stakes.ante * 2", "--json", *book).json
    assert [point["rules"] for point in points] == [{"stakes.ante": 4}, {"stakes.ante": 5}]
    assert [point["answers"][OPENS]["exact"] for point in points] == ["65/81", "671/1296"]
    assert run("sweep", "stakes.ante=4,5", OPENS, *book).out.split()[-4:] == [
        "4",
        "80.2%",
        "5",
        "51.8%",
    ]


def test_a_sweep_over_two_rules(book, tmp_path):
    sweep = ("sweep", HITS, "fight.roll=d4,d{1,2}", "fight.target=2..3", *book)
    assert run(*sweep, "--csv").out.splitlines()[1:] == [
        "d4,2,0.75",
        "d4,3,0.5",
        '"d{1,2}",2,0.5',
        '"d{1,2}",3,0',
    ]
    assert "| d4 | 75.0% | 50.0% |" in run(*sweep, "--markdown", "--chart", tmp_path / "c.svg").out
    assert "fight.target 3" in (tmp_path / "c.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["sweep", OPENS, "stakes.anti=2..7"], "Did you mean 'stakes.ante'?"),
        (["sweep", OPENS, "stakes.ante=7..2"], "is empty"),
        (["sweep", OPENS, "stakes.ante="], "No values"),
        (["sweep", OPENS, "stakes.ante=2.."], "both of its ends"),
        (["sweep", OPENS, "stakes.ante=1..999999999"], "past the limit"),
        (["sweep", OPENS, "stakes.ante=1..999", "fight.target=1..999"], "past the limit"),
        (["sweep", OPENS, "stakes.ante=3,high"], "whole number"),
        (["sweep", OPENS], "one or two rules"),
        (["sweep", "dice('d6')", "stakes.ante=2..3"], "not a number"),
        (["tune", "rules.stakes.ties", "stakes.ante", "--target", "1"], "not a number"),
        (["tune", OPENS, "stakes.ante", "--target", "65"], "Write it as 65%"),
        (["tune", OPENS, "stakes.ante", "--target", "most"], "no number"),
        (["tune", HITS, "fight.roll", "--target", "50%"], "Say which values"),
    ],
)
def test_bad_input_gets_one_message(book, arguments, expected):
    done = run(*arguments, *book)
    assert (done.code, done.out, done.err.count("error:")) == (2, "", 1)
    assert expected in done.err


def test_tune_says_when_dice_are_too_coarse(book):
    lines = [
        line.split()
        for line in run("tune", OPENS, "stakes.ante", "--target", "65%", *book).out.splitlines()
    ]
    assert " ".join(lines[0]) == "No value tried for stakes.ante gives 65%."
    assert lines[1:3] == [
        ["Nearest", "above", "stakes.ante=4", "80.2%"],
        ["Nearest", "below", "stakes.ante=5", "51.8%"],
    ]


def test_tune_finds_a_target_over_two_rules(book):
    found = run(
        "tune", HITS, "fight.roll=2d6,d20,3d6", "fight.target", "--target", "50%", "--json", *book
    ).json
    assert [hit["rules"] for hit in found["hits"]] == [
        {"fight.roll": "d20", "fight.target": 11},
        {"fight.roll": "3d6", "fight.target": 11},
    ]


def test_tune_tries_a_switch_and_notices_a_question_that_ignores_it(book):
    said = run("tune", OPENS, "stakes.ties", "--target", "65%", *book).out
    assert "Tried stakes.ties lose, raise" in said
    assert "Does the question use stakes.ties?" in said


def test_check_guards_and_build_warns(book, tmp_path):
    good = run("check", *book)
    assert (good.code, good.out.split()[:2]) == (0, ["ok", "58.3%"])
    changed = (*book, "--set", "fight.target=8")
    bad = run("check", *changed)
    assert (bad.code, bad.out.count("MISSED")) == (1, 2)
    assert "chapters/one.md, line 2" in bad.out

    build = ("build", "tables", "--out", tmp_path / "out", *changed)
    assert run(*build, "--strict").code == 1
    assert not (tmp_path / "out").exists()
    warned = run(*build)
    assert warned.code == 0
    assert "'Most swings hit' is missed: 41.7%, and should be 50% to 60%" in warned.err


def test_a_range_that_whole_steps_cannot_span_is_refused(book):
    refusal = run("sweep", "rules.fight.target", "fight.target=0.1..0.5", *book)
    assert refusal.code == 2
    assert "Give it a step" in refusal.err


def test_a_range_may_be_in_percent(book):
    table = run("sweep", "1 - rules.fight.target", "fight.target=0%..15% by 7.5%", "--csv", *book)
    assert [float(row.split(",")[1]) for row in table.out.split("\n")[1:4]] == [1, 0.925, 0.85]


@pytest.mark.parametrize(("target", "is_hit"), [("63%", True), ("62%", False)])
def test_tuning_rounds_a_half_as_print_does(book, target, is_hit):
    question = "dice('d8').beats(rules.fight.target)"
    said = run("tune", question, "fight.target", "--target", target, *book).out
    assert "fight.target=3" in said
    assert ("No value tried" not in said) == is_hit


def test_comparing_a_roll_points_to_its_chances(book):
    assert ".beats(3)" in run("ask", "dice('d6') > 3", *book).err


def test_a_near_miss_does_not_read_as_its_bound(tmp_path):
    book = write_book(tmp_path, "# One\n{{ claim('Clear', 1.1496, at_least=1.15) }}")
    assert "1.1496" in run("check", "--book", book).out
