import json
import subprocess
import sys

import pytest

from books import write_book
from dicepress.book.book import open_book
from dicepress.core import progress
from dicepress.preview.work_queue import Task, Urgency, WorkQueue
from dicepress.questions.asking import Questions


def events_when(name, urgency):
    """What happens when this task arrives in the middle of a trial."""
    queue, events = WorkQueue(), []

    def trial():
        events.append("begun")
        if len(events) == 1:
            queue.add(Task(name, urgency, lambda: events.append("newer")))
        progress.report("Half way")
        events.append("finished")

    queue.add(Task("trial", Urgency.TRIAL, trial, lambda: events.append("ended")))
    while queue.work(0):
        pass
    return events


def test_a_newer_task_of_the_same_name_cancels_the_older():
    assert events_when("trial", Urgency.TRIAL) == ["begun", "ended", "newer"]


def test_an_urgent_task_goes_first_and_the_other_is_taken_up_again():
    assert events_when("ask", Urgency.QUESTION) == ["begun", "newer", "begun", "finished", "ended"]


def test_any_other_task_waits():
    assert events_when("other tab", Urgency.TRIAL) == ["begun", "finished", "ended", "newer"]


def test_a_solve_that_is_cancelled_half_way_leaves_the_next_one_right(tmp_path):
    book = open_book(
        write_book(tmp_path, rules="[stakes]\nante = 3\npersonal = 'd4'\nsetback_die = 'd4'")
    )
    question = "stakes.exchange('2d4', '2d4').win"
    queue, answers, reports = WorkQueue(), [], []

    def at_report(doing):
        reports.append(doing)
        if len(reports) == 2:
            queue.add(Task("trial", Urgency.TRIAL, solve))

    def solve():
        answers.append(Questions(book).ask(question))

    queue.add(Task("trial", Urgency.TRIAL, solve))
    with progress.watching(at_report):
        queue.work(0)
    assert (answers, "stage 2" in reports[-1]) == ([], True)
    queue.work(0)
    fresh = subprocess.run(
        [sys.executable, "-m", "dicepress", "ask", question, "--json", "--book", tmp_path],
        capture_output=True,
        check=True,
    )
    assert answers == [pytest.approx(json.loads(fresh.stdout)["value"], abs=1e-12)]
