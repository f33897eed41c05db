"""Independent work on all cores: threads for compiled kernels, processes for Python."""

import contextlib
import os
import pickle
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from dicepress.core import cache, progress
from dicepress.core.errors import DicepressError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

_T = TypeVar("_T")
_R = TypeVar("_R")
_HEAD_START = 0.5
_jobs = 0
_is_worker = False
_current_folder = threading.Lock()


def use_jobs(count: int) -> None:
    """Use this many cores from now on; 0 means all."""
    global _jobs
    _jobs = count


def jobs() -> int:
    if _jobs:
        return _jobs
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def working_in(folder: str) -> Iterator[None]:
    """Change folder for a moment. No worker starts meanwhile, since it would stay there."""
    with _current_folder, contextlib.chdir(folder):
        yield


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
    """The results of named, picklable tasks, in order.

    This process works through them itself. Others join in only once the work has proved long
    enough to be worth their starting.
    """
    crew = _Crew(tasks)
    helpers = [
        threading.Thread(target=crew.help, daemon=True)
        for _ in range(0 if _is_worker else min(jobs(), len(tasks)) - 1)
    ]
    try:
        for helper in helpers:
            helper.start()
        crew.work(lambda task: task())
        crew.finished.set()
        for helper in helpers:
            helper.join()
        if crew.failures:
            raise crew.failures[0]
        return [crew.results[index] for index in range(len(tasks))]
    finally:
        crew.dismiss()


class _Crew(Generic[_R]):
    def __init__(self, tasks: Sequence[tuple[str, Callable[[], _R]]]) -> None:
        self._waiting = deque(enumerate(tasks))
        self._total = len(tasks)
        self._lock = threading.Lock()
        self._processes: list[BaseProcess] = []
        self.results: dict[int, _R] = {}
        self.failures: list[BaseException] = []
        self.finished = threading.Event()

    def work(self, run: Callable[[Callable[[], _R]], _R]) -> None:
        while not self.failures:
            try:
                index, (name, task) = self._waiting.popleft()
            except IndexError:
                return
            progress.report(f"{name} ({index + 1} of {self._total})" if self._total > 1 else name)
            self.results[index] = run(task)

    def help(self) -> None:
        """Feed tasks to one more process."""
        if self.finished.wait(_HEAD_START) or not self._waiting:
            return
        import multiprocessing

        # A new Python would import from the current folder, where a book may have a `signal.py`.
        os.environ["PYTHONSAFEPATH"] = "1"
        # Forking a process that has threads is unsafe, and Windows cannot fork at all.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        worker = context.Process(target=_serve, args=(theirs, cache.cache_folder(), _jobs))

        def run(task: Callable[[], _R]) -> _R:
            try:
                ours.send_bytes(pickle.dumps(task))
                result, failure = ours.recv()
            except (EOFError, OSError):
                raise DicepressError(
                    "A worker was stopped, most likely for want of memory.", fix="Try --jobs 1."
                ) from None
            if failure:
                raise failure
            return result  # type: ignore[no-any-return]

        try:
            with ours:
                with _current_folder, self._lock, theirs:
                    if self.finished.is_set():
                        return
                    worker.start()
                    self._processes.append(worker)
                self.work(run)
        except Exception as failure:
            self.failures.append(failure)

    def dismiss(self) -> None:
        with self._lock:
            self._waiting.clear()
            self.finished.set()
            for worker in self._processes:
                worker.kill()
                worker.join()


def _serve(pipe: "Connection", cache_folder: Path | None, count: int) -> None:
    global _is_worker
    _is_worker = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C and stops us.
    cache.use_cache(cache_folder)
    use_jobs(count)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, ConnectionError):
        while task := pipe.recv_bytes():
            outcome: tuple[object, Exception | None]
            try:
                outcome = pickle.loads(task)(), None
            except DicepressError as error:
                outcome = None, error
            except Exception:
                outcome = None, RuntimeError(f"A worker failed:\n{traceback.format_exc()}")
            pipe.send(outcome)


def _end_with_parent() -> None:
    """A killed build must leave no workers behind."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
