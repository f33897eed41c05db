import multiprocessing
import os
import time
from functools import partial

import pytest

from dicepress.core import workers
from dicepress.core.errors import DicepressError, raise_all


def held_until_helped(*tasks):
    """The first task waits for a second process, which must then take the next."""

    def wait():
        while not multiprocessing.active_children():
            time.sleep(0.05)
        time.sleep(0.3)
        return os.getpid()

    workers.use_jobs(2)
    return workers.in_processes([("wait", wait), *(("task", task) for task in tasks)])


def test_long_work_is_shared_and_no_worker_outlives_it():
    ours, theirs = held_until_helped(os.getpid)
    assert ours == os.getpid() != theirs
    assert not multiprocessing.active_children()


def test_a_workers_error_arrives_whole():
    with pytest.raises(DicepressError, match=r"a\.md, line 2: Bad\.\n  Mend it\."):
        held_until_helped(
            partial(raise_all, [DicepressError("Bad.", fix="Mend it.", file="a.md", line=2)])
        )


def test_a_worker_that_dies_is_reported():
    with pytest.raises(DicepressError, match="--jobs 1"):
        held_until_helped(partial(os._exit, 9))
