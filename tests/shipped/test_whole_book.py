"""The whole shipped book, with its big solves, under the default rules and others."""

import html
import os
import re
from pathlib import Path

import pytest

from books import manuscript_of, run
from dicepress.figures.values import Chart

pytestmark = pytest.mark.slow

CONTENT = Path(__file__).parents[2] / "content"


@pytest.fixture(autouse=True)
def _one_cache(use, _own_cache, tmp_path_factory, monkeypatch):
    """A change to one game then solves only that game again."""
    folder = tmp_path_factory.getbasetemp()
    folder = (folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "shipped-cache"
    monkeypatch.setenv("DICEPRESS_CACHE", str(folder))
    use(cache_folder=folder)


def words(*changes):
    pages = " ".join(part.page.html for part in manuscript_of(CONTENT, *changes).chapters)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", pages)).split())


def test_the_default_book_gives_no_warning_and_meets_its_aims():
    assert manuscript_of(CONTENT).warnings == ()
    checked = run("check", "--book", CONTENT)
    assert checked.code == 0, checked.out + checked.err


def test_the_book_has_its_odds_tables_and_charts():
    figures = manuscript_of(CONTENT).figures
    tables = ["ante", "raising", "matchup", "resources", "brainwave", "plan", "puzzle"]
    tables += ["moves", "dragon", "health"]
    assert {f"{name}-table" for name in tables} <= {figure.id for figure in figures}
    assert sum(isinstance(figure, Chart) for figure in figures) >= 8


def test_no_table_rations_setbacks_and_a_bounded_one_says_so():
    figures = manuscript_of(CONTENT, "stakes.setback_die=d12").figures
    notes = {figure.id: figure.note for figure in figures}
    assert "unlimited setbacks (a d12 each)" in notes["matchup-table"]
    assert "proven to within 0.5 percentage points" in notes["matchup-table"]
    assert not any("at most" in note for note in notes.values())


@pytest.mark.parametrize(
    ("change", "usual", "changed"),
    [
        ("stakes.ante=2", "opening is usually free", "opening is a formality"),
        ("stakes.ante=5", "4d6 opens 80% of the time", "4d6 opens 52% of the time"),
        ("stakes.ante=7", "opening is usually free", "no d6 beats it alone"),
        ("stakes.ties=raise", "In this book, ties lose", "In this book, ties raise"),
        ("stakes.extra_dice=free", "you keep the fewest dice", "you keep any dice"),
        ("stakes.resources=0", "starts with two resource", "starts with no resource"),
        ("stakes.resources=3", "starts with two resource", "starts with three resource"),
        ("stakes.personal=d8", "and 2d6 in personal dice", "and d8 in personal dice"),
        ("stakes.health=2", "points and 1 health", "points and 2 health"),
        ("stakes.setback_die=d12", "he gains a d6", "he gains a d12"),
        ("ideas.dice=2d6", "With 3d6 and six rolls", "With 2d6 and six rolls"),
        ("ideas.dice=2d10", "With 3d6 and six rolls", "With 2d10 and six rolls"),
        ("ideas.rolls=4", "With 3d6 and six rolls", "With 3d6 and four rolls"),
        ("ideas.rolls=unlimited", "the limit on rolls;", "too long to work out here"),
        ("ideas.resources=0", "brainwave totals 25.1", "brainwave totals 24.5"),
        ("ideas.rounding=down", "brainwave totals 25.1", "rounding halves down"),
        ("ideas.ease_spill=half", "This book uses full spill", "This book uses half spill"),
        ("ideas.bonus_dice=add", "brainwave totals 25.1", "adding bonus dice to the total"),
        ('ideas.statistics=["Form", "Use"]', "Clarity", "Use is still at 0"),
        ('ideas.statistics=["Form", "Use", "Wit", "Nerve"]', "Clarity", "Nerve is still at 0"),
    ],
)
def test_the_book_follows_another_rule(change, usual, changed):
    before, after = words(), words(change)
    assert usual in before
    assert changed not in before
    assert changed in after
    assert usual not in after


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (["stakes.health=0"], "The Tallyman loses the exchange and is out."),
        (["stakes.resources=0"], "Resource points. You gain them only by giving in."),
        (["ideas.rolls=unlimited"], "On the last roll, develop it."),
        (["ideas.dice=2d4"], "these dice cannot beat its targets"),
        (['ideas.statistics=["Form", "Use", "Wit", "Nerve"]'], "develops Nerve"),
        (['ideas.statistics=["Form", "Use", "Wit", "Nerve"]', "ideas.rolls=2"], "two holes"),
    ],
)
def test_the_book_stays_true_at_the_edges_of_its_rules(changes, said):
    assert said in words(*changes)


def test_the_quick_reference_drops_advice_that_loses_much():
    def sheet(*changes):
        return manuscript_of(CONTENT, *changes).quick_reference.page.html

    assert "If in doubt" in sheet()
    assert "If in doubt" not in sheet(
        "stakes.extra_dice=free", "stakes.resources=4", "stakes.ante=0"
    )
