"""Mechanics as designers write them. Values come from icepool or from a recursion in fractions."""

import pickle
from fractions import Fraction

import pytest

from books import write_book
from dicepress.book.book import open_book
from dicepress.questions.asking import Questions

FORMULAS = r'''
[attack]
takes = ["bonus", "armour"]
rolls = { hit = "d20" }
gives = "dice('2d8+3') if hit.total == 20 else dice('d8+3') if hit.total + bonus >= armour else 0"

[pushed]
takes = ["n"]
rolls = { first = "{{ n }}d6", again = "{{ n - first.count(6) - first.count(1) }}d6" }
gives = "first.count(6) + again.count(6)"

[clock]
takes = ["segments", "failures"]
rolls = { test = "2d6" }
gives = """
  'filled' if segments == 0 else 'failed' if failures == 0
  else clock(segments - 1, failures) if test.total >= 7
  else clock(segments, failures - 1)"""

[blow]
takes = ["needs", "damage"]
rolls = { hit = "d20" }
gives = "dice(damage) if hit.total >= needs else 0"

[duel]
takes = ["a", "b"]
rolls = { mine = "{{ blow(9, 'd8') }}", theirs = "{{ blow(11, 'd6+1') }}" }
gives = """{'rounds': 1} + ({'winner': 'A'} if mine.total >= b
  else {'winner': 'B'} if theirs.total >= a else duel(a - theirs.total, b - mine.total))"""

[my_turn]
takes = ["a", "b"]
rolls = { hit = "{{ blow(9, 'd8') }}" }
gives = "'A' if hit.total >= b else their_turn(b=b - hit.total, a=a)"

[their_turn]
takes = ["a", "b"]
rolls = { hit = "{{ blow(11, 'd6+1') }}" }
gives = "'B' if hit.total >= a else my_turn(a - hit.total, b)"

[doubles]
rolls = { roll = "2d6" }
gives = "roll.total + doubles if roll.largest_set == 2 else roll.total"

[carried]
takes = "sum"
rolls = { roll = "2d6" }
gives = "carried(sum + roll.total) if roll[0] == roll[1] else sum + roll.total"

[wild]
takes = ["fumble"]
rolls = { trait = "d8!", wild = "d6!" }
gives = "fumble if trait.total == 1 and wild.total == 1 else max(trait.total, wild.total) + 3"

[kept]
rolls = { best = "8d4kh4", more = "{{ best.count(4) }}d4!" }
gives = "best.total + more.total"

[ability]
rolls = { score = "4d6kh3" }
given = "score.total >= 8"
gives = "score.total"

[second_ace]
rolls = { one = "{{ deck().draw(1) }}", two = "{{ deck().without(one).draw(1) }}" }
given = "'ace' in one"
gives = "two.count('ace')"

[check]
gives = """(3 * symbols('blank, S, S, SS, A, A, SA, AA')
  + 2 * symbols('blank, F, FF, T, T, T, TT, FT')).cancel(S='F', A='T')"""

[ruin]
takes = ["coins", "goal"]
rolls = { bet = "d3" }
gives = """0 if coins == 0 else 1 if coins == goal
  else ruin(coins + (1 if bet.total > 1 else -1), goal)"""

[walk]
rolls = { step = "d4" }
gives = "0 if step.total == 1 else walk - 1 if step.total == 2 else 1 + walk"

[loot]
rolls = { door = "d3" }
gives = "0 if door.total == 1 else dice('d4') + loot"

[stake]
rolls = { toss = "d4" }
gives = "2 * stake if toss.total == 4 else 1"

[factorial]
takes = ["n"]
gives = "1 if n == 0 else n * factorial(n - 1)"

[swings]
takes = ["health"]
rolls = { damage = "d2!" }
gives = "0 if health <= 0 else 1 + swings(health - damage.total)"
'''
SMALL = "fight(12, blow(9, 'd8'), 10, blow(11, 'd6+1'))"
CLOCK = "progress_clock(6, dice('2d6').at_least(7), 4)"
OPPOSED = (
    """read_roll('0 if 10 in b else a.count(12) + (a | select("lt", 12) | select("gt", """
    """max([0] + (b | select("le", 10) | list))) | list | length)', a='4d20', b='2d20')"""
)


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = write_book(tmp_path_factory.mktemp("book"), files={"formulas.toml": FORMULAS})
    return Questions(open_book(folder)).ask


@pytest.mark.parametrize(
    ("question", "exact"),
    [
        ("attack(5, 15).mean", "87/20"),
        ("pushed(5).at_least(1)", "1518275/1889568"),
        ("clock(6, 4).exactly('filled')", "569068213/1289945088"),
        (f"{CLOCK}.result.exactly('filled')", "569068213/1289945088"),
        (f"{CLOCK}.rolls.mean", "199941001/26873856"),
        ("progress_clock(4, chance(1 / 3)).rolls.mean", "12"),
        ("deck({'ace': 4, 'other': 48}).draw(5).count('ace').at_least(1)", "18472/54145"),
        ("read_roll('h.largest_set', h=deck().draw(5)).at_least(2)", "2053/4165"),
        ("deck().draw(5).longest_straight.exactly(5)", "10240/2598960"),
        ("deck().draw(5).suits.largest_set.exactly(5)", "5148/2598960"),
        ("second_ace.mean", "3/51"),
        ("check.at_least(S=1, A=1)", "23/128"),
        ("read_roll('r.S > 0 and r.count(\"A\") > 0', r=check).mean", "23/128"),
        ("ability.mean", "7704/611"),
        ("dice('4d6kh3').given('8+').mean", "7704/611"),
        ("read_roll('r.total', r='4d6kh3', given='r.total >= 8').mean", "7704/611"),
        ("kept.mean", "61285/3072"),
        ("doubles.mean", "42/5"),
        ("wild(0).at_least(4)", "47/48"),
        ("wild(0).at_least(12)", "2/9"),
        ("wild('fumble').exactly('fumble')", "1/48"),
        ("cancel('8d6', '8d6').count(6).at_least(1)", "114105678485/313456656384"),
        ("pair_off('3d6', '2d6').wins.exactly(2)", "2890/7776"),
        (f"{OPPOSED}.at_least(1)", "9396579/12800000"),
        ("read_roll('dice(\"2d6\") if save.total < 13 else 0', save='d20').mean", "21/5"),
        ("read_roll('min(r.total, 30)', r='d6!').highest", "30"),
        (
            "read_roll('a.total - b.total if a.total > b.total else 0', a='d2!', b='d2!').lowest",
            "0",
        ),
        ("read_roll('r[-3:] | sum', r='20d10').mean - dice('20d10kh3').mean", "0"),
        ("ruin(1, 5).mean", "16/31"),
        ("walk.mean", "1"),
        ("loot.mean", "5"),
        ("loot.exactly(2)", "7/108"),
        ("stake.exactly(4)", "3/64"),
        ("factorial(200) / factorial(199)", "200"),
        ("swings(2).mean", "3/2"),
        ("fight(1, 'd2-1', 1, 'd2-1', together=true).winner.exactly('draw')", "1/3"),
    ],
)
def test_exact_answers(ask, question, exact):
    answer = ask(question)
    assert (answer, isinstance(answer, float)) == (Fraction(exact), False)


@pytest.mark.parametrize(
    ("question", "near"),
    [
        ("duel(12, 10).winner.exactly('A')", 0.73695155991),
        ("duel(12, 10).rounds.mean", 3.90605710155),
        ("my_turn(12, 10).exactly('A')", 0.73695155991),
        (f"{SMALL}.winner.exactly('first')", 0.73695155991),
        (f"{SMALL}.rounds.mean", 3.90605710155),
        ("fight(60, blow(9, '2d6'), 60, blow(8, 'd10+1')).winner.exactly('first')", 0.534600074868),
        ("doubles.at_least(20)", 0.0304871175613),
        ("carried(0).at_least(20)", 0.0304871175613),
        ("pair_off('10d10', '10d10').wins.at_least(6)", 0.291705254428),
        ("ruin(1, 400).mean", 0.5),
        ("walk.exactly(0)", 0.25 / 0.5**0.5),
        ("stake.mean", 1.5),
        (
            "read_roll('\"same\" if a.total == b.total else 0', a='d6!', b='d6!').exactly('same')",
            1 / 7,
        ),
    ],
)
def test_answers_to_eleven_digits(ask, question, near):
    assert ask(question) == pytest.approx(near, rel=2e-11)


def test_a_count_with_no_end_is_never_cut_off(ask):
    tries = ask("progress_clock(1, chance(1 / 6)).rolls")
    assert (tries.lowest, tries.highest) == (1, None)
    assert tries.beats(300) == Fraction(5, 6) ** 300
    assert tries.sd == pytest.approx(30**0.5)


def test_one_part_given_another_adds_back_up(ask):
    fight = ask(SMALL)
    means = (
        fight.winner.exactly(s) * fight.given(winner=s).rounds.mean for s in ("first", "second")
    )
    assert sum(means) == pytest.approx(float(fight.rounds.mean), rel=1e-12)


@pytest.mark.parametrize("question", ["doubles", "wild(0)", "wild('fumble')", "duel(3, 3).rounds"])
def test_an_endless_answer_goes_to_another_process_whole(ask, question):
    answer = ask(question)
    chances = [float(row.chance) for row in answer.rows()]
    assert sum(chances) == pytest.approx(1)
    assert [row.chance for row in pickle.loads(pickle.dumps(answer)).rows()] == pytest.approx(
        chances
    )
