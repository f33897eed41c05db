"""Independent work on all cores: threads for compiled kernels, processes for Python."""

import os
import signal
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from dicepress.core import cache, progress
from dicepress.core.errors import DicepressError

_T = TypeVar("_T")
_R = TypeVar("_R")
_jobs = 0
_is_worker = False


def use_jobs(count: int) -> None:
    """Use this many cores from now on; 0 means all."""
    global _jobs
    _jobs = count


def jobs() -> int:
    if _jobs:
        return _jobs
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(work: Callable[[_T], _R], items: Iterable[_T]) -> list[_R]:
    """`work` on each item, for kernels that release the GIL.

    Keep each item well under a second: Ctrl-C waits for those already begun.
    """
    from concurrent.futures import ThreadPoolExecutor

    items = list(items)
    if jobs() == 1 or len(items) < 2:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(jobs())
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def in_processes(tasks: Sequence[tuple[str, Callable[[], _R]]]) -> list[_R]:
    """The results of named, picklable tasks, in order. The earliest task's failure is raised."""
    if jobs() == 1 or len(tasks) < 2 or _is_worker:
        results = []
        for done, (name, task) in enumerate(tasks):
            progress.report(_doing(name, done, len(tasks)))
            results.append(task())
        return results

    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # Forking a process that has threads is unsafe, and Windows cannot fork at all.
    pool = ProcessPoolExecutor(
        min(jobs(), len(tasks)),
        multiprocessing.get_context("spawn"),
        _start_worker,
        (cache.cache_folder(), _jobs),
    )
    others = set(multiprocessing.active_children())
    try:
        futures = [(name, pool.submit(task)) for name, task in tasks]
        results = []
        for done, (name, future) in enumerate(futures):
            progress.report(_doing(name, done, len(tasks)))
            results.append(future.result())
        return results
    except BaseException as failure:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        if isinstance(failure, BrokenProcessPool):
            raise DicepressError(
                "A worker was stopped, most likely for want of memory.", fix="Try --jobs 1."
            ) from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _doing(name: str, done: int, total: int) -> str:
    return f"{name} ({done + 1} of {total})" if total > 1 else name


def _start_worker(cache_folder: Path | None, count: int) -> None:
    global _is_worker
    _is_worker = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C and stops us.
    cache.use_cache(cache_folder)
    use_jobs(count)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A killed build must leave no workers behind."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
