"""Asking a book a question, under its own rules or under changed ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

from jinja2 import Template, Undefined, meta, pass_context
from jinja2.runtime import Context

from dicepress.book.book import Book
from dicepress.book.rules import Rules, RuleTable
from dicepress.core.errors import DicepressError
from dicepress.core.fingerprint import fingerprint
from dicepress.core.remarks import unheard, warn
from dicepress.dice import Distribution, dice
from dicepress.questions.environment import Current, QuestionEnvironment, current, require_defined
from dicepress.questions.errors import QUESTION, explained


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
    def __init__(self, book: Book, environment: QuestionEnvironment | None = None) -> None:
        self.book = book
        self._rules = book.rules
        self._games: dict[tuple[str, str], object] = {}
        self._changed: dict[str, Rules] = {}
        self._compiled: dict[str, Template] = {}
        self.environment = environment or QuestionEnvironment(book.settings.language)
        self.environment.globals.update(
            book.rosters,
            **{each.name: Current(partial(self._game, each.name)) for each in book.rules.mechanics},
            rules=Current(lambda: self._rules.tables),
            book=BookFacts(*(getattr(book.settings, fact.name) for fact in fields(BookFacts))),
            dice=dice,
            read_roll=self.read_roll,
            under=self.under,
        )

    def _game(self, name: str) -> object:
        settings = self._rules.settings[name]
        key = (name, fingerprint(settings))
        if key not in self._games:
            mechanic = next(each for each in self._rules.mechanics if each.name == name)
            self._games[key] = mechanic.questions(settings)
        return self._games[key]

    def _after(self, changes: Mapping[str, Any]) -> Rules:
        if not changes:
            return self._rules
        key = repr((self._rules.changes, changes))
        if key not in self._changed:
            self._changed[key] = self._rules.changed(changes)
        return self._changed[key]

    @contextmanager
    def _with_changes(self, changes: Mapping[str, Any]) -> Iterator[None]:
        before, self._rules = self._rules, self._after(changes)
        try:
            yield
        finally:
            self._rules = before

    def _template(self, question: str) -> Template:
        from dicepress.prose.source.prepare import straighten

        if not isinstance(question, str) or not question.strip():
            raise DicepressError(
                "A question must be text here, since it is asked later.",
                fix="Put it in quotes: \"dice('2d6').at_least(target)\".",
            )
        if question not in self._compiled:
            text = straighten(question).strip()
            if text.startswith("{{") and text.endswith("}}"):
                text = text[2:-2]
            self.environment.compile_expression(text)  # Refuses anything but one expression.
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
        with explained({**self.environment.globals, **names}), self._with_changes(changes or {}):
            self.environment.step()
            if changes:
                names = {name: self._rules.rebound(value) for name, value in names.items()}
            module = self._template(question).make_module(names)
            return printable(vars(module)["answer"])

    def warn_of_frozen_names(
        self, rule: str, question: str, names: Mapping[str, Any], fresh: Iterable[str] = ()
    ) -> None:
        """A name set in the chapter keeps its value when the rule that it came from changes."""
        if frozen := self._frozen(question, names).difference(fresh):
            warn(
                f"Changing {rule} moved nothing. If {', '.join(sorted(frozen))} came from that "
                "rule, it keeps its old value: work it out inside the question."
            )

    def _frozen(self, question: str, names: Mapping[str, Any]) -> set[str]:
        from dicepress.prose.source.prepare import straighten

        tree = self.environment.parse(f"{{{{ {straighten(question).strip('{} ')} }}}}")
        own = meta.find_undeclared_variables(tree)
        return {name for name in own if not isinstance(names.get(name), RuleTable | Current)}

    @pass_context
    def under(self, context: Context, changes: Mapping[str, Any], question: str) -> Any:
        if not isinstance(changes, Mapping):
            raise DicepressError(
                "under() takes the changed rules first.",
                fix='Write under({"stakes.ante": 5}, "QUESTION").',
            )
        names = context.get_all()
        answer = self.ask(question, names, changes)
        if self._is_unmoved(question, names, changes, answer):
            self.warn_of_frozen_names(" and ".join(changes), question, names)
        return answer

    def _is_unmoved(
        self, question: str, names: Mapping[str, Any], changes: Mapping[str, Any], answer: Any
    ) -> bool:
        if not self._frozen(question, names) or self._after(changes).flat == self._rules.flat:
            return False
        with suppress(DicepressError), unheard():  # The usual rules may be too large to solve.
            return bool(self.ask(question, names) == answer)
        return False

    @pass_context
    def read_roll(self, context: Context, question: str, /, **pools: Any) -> Distribution:
        from dicepress.dice import rolls

        if not pools:
            raise DicepressError(
                "read_roll() needs dice to roll.", fix="Write read_roll('roll | max', roll='3d6')."
            )
        names = context.get_all()
        reading: Callable[..., Any] = lambda *faces: self.ask(  # noqa: E731
            question, {**names, **dict(zip(pools, faces, strict=True))}
        )
        return rolls(*pools.values()).map(reading)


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
