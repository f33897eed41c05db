"""What the workbench's page can ask for, and the book that it is asked of."""

import re
import traceback
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import Any, Literal

from pydantic import BaseModel

from dicepress.balance.diff.compare import Version, version_of
from dicepress.book.book import Book, BookSource, read_changes
from dicepress.book.rules import rule_name
from dicepress.core import progress
from dicepress.core.errors import DicepressError, located
from dicepress.manuscript.chapters import write_manuscript
from dicepress.preview import printed_pages, question_box, saving, trial
from dicepress.preview.controls import controls, require_same_kind
from dicepress.preview.work_queue import Task, Urgency, WorkQueue

News = dict[str, Any]
# Seconds. Only a write shows that a tab has been closed, and its work can be dropped.
_LONGEST_SILENCE = 1.0


class Request(BaseModel):
    action: Literal["rules", "save", "trial", "ask", "sweep", "pages"]
    tab: str = ""
    """A tab's request cancels its last of the same kind."""
    changes: dict[str, str] = {}
    """By rule: its value on trial, as TOML."""
    question: str = ""
    rule: str = ""
    values: str = ""
    chapter: str = ""
    stamp: str = ""
    """Of rules.toml when the trial began."""


@dataclass
class _Saved:
    """The book as it stands in its folder."""

    stamp: str
    book: Book

    @cached_property
    def version(self) -> Version:
        return version_of(self.book, "saved")

    def on_trial(self, changes: dict[str, str]) -> Book:
        for name in changes:
            # A trial can come from an address, so it must reach no setting or limit.
            self.book.rules.value(name)
        source = self.book.source
        pairs = [f"{name}={text}" for name, text in changes.items()]
        book = replace(source, changes=(*source.changes, *pairs)).open() if pairs else self.book
        for name in changes:
            # A game checks its own rules.
            if not isinstance(book.rules.settings.get(name.partition(".")[0]), BaseModel):
                with book.in_force(), located(place=f"--set {name}"):
                    require_same_kind(self.book.rules.value(name), book.rules.flat.get(name))
        return book


class Workbench:
    def __init__(self, source: BookSource, queue: WorkQueue) -> None:
        self.source, self._queue = source, queue
        self._opened: dict[str, _Saved] = {}
        self._is_warm = False

    def forget(self) -> None:
        """A file of the book has changed."""
        self._opened = {}

    def _saved(self) -> _Saved:
        # What is opened while a file changes goes into the store that is being dropped.
        opened, stamp = self._opened, saving.stamp(self.source.root)
        if stamp not in opened:
            opened[stamp] = _Saved(stamp, self.source.open())
        return opened[stamp]

    def answer(self, request: Request) -> Generator[News]:
        """The news as it comes. It ends with `done`, unless a newer request cancelled this one."""
        actions: dict[str, tuple[Urgency, Callable[[Request], Iterator[News]]]] = {
            "rules": (Urgency.RULES, self._rules),
            "save": (Urgency.RULES, self._save),
            "ask": (Urgency.QUESTION, self._ask),
            "sweep": (Urgency.QUESTION, self._sweep),
            "pages": (Urgency.PAGES, self._pages),
            "trial": (Urgency.TRIAL, self._trial),
        }
        urgency, action = actions[request.action]
        news: SimpleQueue[News | None] = SimpleQueue()

        def work() -> None:
            try:
                with progress.watching(lambda doing: news.put({"progress": doing})):
                    for each in action(request):
                        news.put(each)
            except Exception as error:
                self._queue.stop_if_asked()  # The failure may be that of a worker that it ended.
                news.put(_failure(error, request))
            news.put({"done": True})

        task = Task(f"{request.action} {request.tab}", urgency, work, lambda: news.put(None))
        self._queue.add(task)
        try:
            while True:
                try:
                    if (item := news.get(timeout=_LONGEST_SILENCE)) is None:
                        return
                except Empty:
                    item = {}
                yield item
        finally:
            self._queue.cancel(task)

    def _rules(self, _: Request) -> Iterator[News]:
        saved = self._saved()
        tables = controls(saved.book)
        yield {"title": saved.book.settings.title, "stamp": saved.stamp, "tables": tables}
        if not self._is_warm:
            self._queue.add(Task("warming", Urgency.WARMING, lambda: self._warm(saved.book)))

    def _warm(self, book: Book) -> None:
        """Load the libraries before the first rule is turned."""
        with suppress(DicepressError), book.in_force():
            question_box.warm(book)
            progress.report("Loading the typesetter")
            printed_pages.warm()
        self._is_warm = True

    def _save(self, request: Request) -> Iterator[News]:
        saving.require_unchanged(self.source.root, request.stamp)
        saved = self._saved()
        saved.on_trial(request.changes)
        values = read_changes([f"{name}={text}" for name, text in request.changes.items()])
        saving.save(replace(self.source, changes=()).open(), values, request.stamp)
        # What `serve --set` gave would hide the value that has just been saved.
        kept = (e for e in self.source.changes if rule_name(e.partition("=")[0]) not in values)
        self.source = replace(self.source, changes=tuple(kept))
        self.forget()
        yield {"saved": len(values)}

    def _trial(self, request: Request) -> Iterator[News]:
        saved = self._saved()
        book = saved.on_trial(request.changes)
        with book.in_force():
            yield from trial.what_moved(saved.book, saved.version, book)

    def _ask(self, request: Request) -> Iterator[News]:
        saved = self._saved()
        book = saved.on_trial(request.changes)
        with book.in_force():
            yield from question_box.ask(saved.book, book, request.question)

    def _sweep(self, request: Request) -> Iterator[News]:
        book = self._saved().on_trial(request.changes)
        with book.in_force():
            yield question_box.swept(book, request.question, request.rule, request.values)

    def _pages(self, request: Request) -> Iterator[News]:
        book = self._saved().on_trial(request.changes)
        with book.in_force():
            yield from printed_pages.pictures(write_manuscript(book), request.chapter)


def _failure(error: Exception, request: Request) -> News:
    if not isinstance(error, DicepressError):
        traceback.print_exception(error)
        return {"error": f"Dicepress itself failed ({error!r}). The terminal has the details."}
    message = str(error)
    rules = [name for name in request.changes if re.search(rf"--set {re.escape(name)}\b", message)]
    return {"error": message.replace("--set ", ""), "refused": rules}
