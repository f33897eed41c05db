"""Independent work on all cores: threads for compiled kernels, processes for Python."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from dicepress.core import progress
from dicepress.core.errors import DicepressError, needing_space
from dicepress.core.process import own_process
from dicepress.core.run import Run, this_run, using

_T = TypeVar("_T")
_R = TypeVar("_R")
# Seconds. Shorter work is over before another process has loaded its libraries.
_HEAD_START = 0.5


def jobs() -> int:
    if chosen := this_run().jobs:
        return chosen
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(work: Callable[[_T], _R], items: Iterable[_T]) -> list[_R]:
    """`work` on each item, for kernels that release the GIL.

    Keep each item well under a second: Ctrl-C waits for those already begun.
    """
    items = list(items)
    if jobs() == 1 or len(items) < 2:
        return [work(item) for item in items]
    pool, context = ThreadPoolExecutor(jobs()), copy_context()
    try:
        return list(pool.map(lambda item: context.copy().run(work, item), items))
    finally:
        pool.shutdown(cancel_futures=True)


def in_processes(
    tasks: Sequence[tuple[str, Callable[[], _R]]], *, from_both_ends: bool = False
) -> list[_R]:
    """The results of named, picklable tasks, in order.

    This process works through them itself. Others join in only once the work has proved long.
    With `from_both_ends` they start at the last, so that a long one there is not left to run alone.
    """
    import multiprocessing

    waiting, run = deque(enumerate(tasks)), this_run()
    results: dict[int, _R] = {}
    all_begun = threading.Event()

    def work(do: Callable[[Callable[[], _R]], _R], *, last: bool = False) -> None:
        try:
            while not all_begun.is_set() and (taken := _next(waiting, last)):
                index, (name, task) = taken
                begun = len(tasks) - len(waiting)
                progress.report(f"{name} ({begun} of {len(tasks)})" if tasks[1:] else name)
                results[index] = do(task)
        finally:
            all_begun.set()  # After a failure too, so that no more work starts.

    def work_in_another_process() -> None:
        if all_begun.wait(_HEAD_START) or not waiting:
            return
        from concurrent.futures import ProcessPoolExecutor

        # A new Python would import from the current folder, where a book may have a `signal.py`.
        os.environ["PYTHONSAFEPATH"] = "1"
        # Forking a process that has threads is unsafe, and Windows cannot fork at all.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_worker) as pool:
            work(lambda task: pool.submit(_as_part_of, run, task).result(), last=from_both_ends)

    with ThreadPoolExecutor(jobs()) as threads:
        others = range(min(jobs(), len(tasks)) - 1)
        helping = [threads.submit(work_in_another_process) for _ in others]
        try:
            work(lambda task: _as_part_of(run, task))
            for each in helping:
                each.result()
        except BaseException as failure:
            for worker in multiprocessing.active_children():
                worker.kill()
            if isinstance(failure, BrokenExecutor):
                raise DicepressError(
                    "A worker was stopped, most likely for want of memory.", fix="Try --jobs 1."
                ) from None
            raise
    return [results[index] for index in range(len(tasks))]


def _next(waiting: deque[_T], last: bool) -> _T | None:
    try:
        return waiting.pop() if last else waiting.popleft()
    except IndexError:
        return None


def _as_part_of(run: Run, task: Callable[[], _R]) -> _R:
    with using(**vars(run)), needing_space():
        return task()


def _start_worker() -> None:
    import multiprocessing

    def end_with_parent() -> None:
        """A killed build must leave no workers behind."""
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    own_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C and stops us.
    threading.Thread(target=end_with_parent, daemon=True).start()
