"""Asking a book a question, under its own rules or under changed ones."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

from jinja2 import Template, Undefined, pass_context
from jinja2.runtime import Context

from dicepress.book.book import Book
from dicepress.book.folder import BookFolder
from dicepress.book.rules import Rules, is_among, rule_name
from dicepress.core.errors import DicepressError
from dicepress.core.fingerprint import fingerprint
from dicepress.core.reads import reading, unread
from dicepress.core.remarks import note, warn
from dicepress.dice import dice
from dicepress.questions.anydice_programs import anydice_in
from dicepress.questions.environment import Current, QuestionEnvironment, current, require_defined
from dicepress.questions.errors import QUESTION, explained
from dicepress.questions.formulas.calling import READY_MADE, Formulas
from dicepress.questions.formulas.replay import Replays
from dicepress.questions.formulas.syntax import bare_question, expression
from dicepress.questions.origins import JOINED, Origins, Stale


@dataclass(frozen=True)
class BookFacts:
    """What a question sees of book.toml."""

    title: str
    subtitle: str
    authors: tuple[str, ...]
    version: str
    description: str
    copyright: str
    language: str

    def __str__(self) -> str:
        return self.title


class Questions:
    def __init__(
        self,
        book: Book,
        environment: QuestionEnvironment | None = None,
        folder: BookFolder | None = None,
    ) -> None:
        self.book = book
        self._rules = book.rules
        self._games: dict[tuple[str, str], object] = {}
        self._changed: dict[object, Rules] = {}
        self._templates: dict[int, Any] = {}
        self._compiled: dict[str, Template] = {}
        self.origins = Origins(lambda: self._rules)
        self.environment = environment or QuestionEnvironment(book.settings.language)
        self.environment.trace_names(self.origins)
        games = {
            each.name: Current(partial(self._game, each.name)) for each in book.rules.mechanics
        }
        self.formulas = formulas = Formulas(
            book, self.environment, self.origins, lambda: self._rules, self._with_rules
        )
        self.environment.globals.update(
            READY_MADE,
            replay=Replays(formulas, self.ask).replay,
            rules=Current(lambda: self._rules.tables),
            book=BookFacts(*(getattr(book.settings, fact.name) for fact in fields(BookFacts))),
            anydice=anydice_in(folder or book.folder),
            dice=dice,
            read_roll=formulas.read_roll,
            under=self.under,
        )
        self.environment.globals.update({**book.rosters, **games, **formulas.by_name})
        formulas.names = dict(self.environment.globals)

    def _game(self, name: str) -> object:
        self.origins.touch(name)
        with unread():
            settings = self._rules.settings[name]
            if (key := (name, fingerprint(settings))) not in self._games:
                mechanic = next(each for each in self._rules.mechanics if each.name == name)
                self._games[key] = mechanic.questions(settings)
        return self._games[key]

    def _after(self, changes: Mapping[str, Any]) -> Rules:
        """The same changes give the same object, which is kept for as long as this one."""
        if not changes:
            return self._rules
        with unread():
            try:
                key: object = id(self._rules), fingerprint(changes)
            except TypeError:
                key = object()
            if key not in self._changed:
                self._changed[key] = self._rules.changed(changes)
        self.origins.ever_read.update(rule_name(each).partition(".")[0] for each in changes)
        return self._changed[key]

    @contextmanager
    def _with_rules(self, rules: Rules) -> Iterator[None]:
        """A variant imports files for itself, since what they set may follow its rules."""
        before, templates = self._rules, self.environment.cache
        if rules is not before:
            self._rules, self.environment.cache = rules, self._templates.setdefault(id(rules), {})
        try:
            yield
        finally:
            self._rules, self.environment.cache = before, templates

    @contextmanager
    def _with_changes(self, changes: Mapping[str, Any]) -> Iterator[None]:
        rules, reads = self._after(changes), self.origins.open()
        try:
            with self._with_rules(rules):
                yield
        finally:
            if changes:
                self.origins.forget(reads, only=map(rule_name, changes))

    def _template(self, question: str) -> Template:
        question = getattr(question, "exact", question)
        if not isinstance(question, str) or question not in self._compiled:
            text = bare_question(question)
            expression(self.environment, text)  # Refuses anything but one expression.
            source = f"{{% set answer = ({text}) %}}"
            code = self.environment.compile(source, filename=QUESTION)
            names = self.environment.make_globals(None)
            self._compiled[question] = Template.from_code(self.environment, code, names)
        return self._compiled[question]

    def ask(
        self,
        question: str,
        names: Mapping[str, Any] | None = None,
        changes: Mapping[str, Any] | None = None,
    ) -> Any:
        """The answer. The question also sees `names`, and the rules as `changes` alters them."""
        names = dict(names or {})
        with (
            explained({**self.environment.globals, **names}),
            reading(self.origins.read),
            self._with_changes(changes or {}),
        ):
            self.environment.step()
            template = self._template(question)
            self.origins.recall(question, JOINED)
            return printable(vars(template.make_module(names))["answer"])

    def vary(
        self,
        question: str,
        names: Mapping[str, Any],
        changes: Mapping[str, Any],
    ) -> tuple[Any, set[str]]:
        """The answer under `changes`, and the rules that it read. Stale names are reported."""
        origins = self.origins
        outer = origins.stale, origins.read_directly
        origins.stale, origins.read_directly = [], set()
        stale, read = origins.stale, origins.read_directly
        try:
            answer = self.ask(question, names, changes)
        finally:
            origins.stale, origins.read_directly = outer[0], outer[1] | read
        for each in dict.fromkeys(stale):
            _report(each, question, is_read=is_among(each.rule, read))
        return answer, read | {each.rule for each in stale}

    @pass_context
    def under(self, context: Context, changes: Mapping[str, Any], question: str) -> Any:
        if not isinstance(changes, Mapping):
            raise DicepressError(
                "under() takes the changed rules first.",
                fix='Write under({"stakes.ante": 5}, "QUESTION").',
            )
        return self.vary(question, context.get_all(), changes)[0]


def _report(stale: Stale, question: str, *, is_read: bool) -> None:
    if stale.name == JOINED:
        problem = f"The value of {stale.rule} was joined into the question with ~"
        fix = f"Write rules.{stale.rule} inside the quotes."
    else:
        problem = (
            f"{stale.name or 'A list or table of the chapter'} was worked out from {stale.rule}"
        )
        fix = "Work it out inside the question, or set it with | fixed if it should not change."
    # Taken from the answer, or dividing it, the standard value is most likely meant.
    name = re.escape(stale.name)
    is_baseline = is_read and re.search(rf"[-/]\s*{name}\s*($|[)|])|^\W*{name}\s*[-/]", question)
    say = warn if stale.sure and not is_baseline else note
    say(f"{problem}, so it keeps its old value while that rule is changed. {fix}")


def printable(value: Any) -> Any:
    """The value, unless it would print as Python's insides: `<bound method …>`."""
    require_defined(value)
    value = "" if isinstance(value, Undefined) else current(value)
    if isinstance(value, Iterator):
        value = list(value)
    if type(value) in (list, tuple):
        return type(value)(printable(item) for item in value)
    if callable(value):
        name = getattr(value, "__name__", None) or getattr(value, "name", "this")
        raise DicepressError(f"'{name}' needs its brackets.", fix=f"Write {name}(…).")
    kind: Any = type(value)
    if kind.__str__ is object.__str__ and kind.__repr__ is object.__repr__:
        parts = ", ".join(f".{name}" for name in dir(value) if not name.startswith("_"))
        raise DicepressError("This is not yet an answer.", fix=f"Ask for one of: {parts}.")
    return value
