"""A mechanic is a table of rules and the questions about them, built in or the designer's own."""

import ast
import keyword
import re
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any

from dicepress.core.errors import DicepressError
from dicepress.core.fingerprint import code_fingerprint, fingerprint
from dicepress.core.reads import read, unread
from dicepress.core.run import this_run
from dicepress.core.text import key_name
from dicepress.mechanics import rule_values, stored_answers
from dicepress.mechanics.book_files import BookFiles, Folder
from dicepress.mechanics.purity import is_pure
from dicepress.mechanics.settings import RuleSettings

_MOST_LOADED = 32


@dataclass(frozen=True)
class Mechanic:
    name: str
    settings: type[RuleSettings] | None
    questions: Callable[[Any], object]
    """Takes the validated settings, or the table as a dict if `settings` is None."""
    pure: bool = True
    """False if its answers may depend on more than its source and rules: never store them."""


_loaded: OrderedDict[str, tuple[Mechanic, BookFiles]] = OrderedDict()


def plug_in(name: str, module: ModuleType, file: str = "") -> Mechanic:
    """The `Settings` and `Questions` of any game. `file` is given for a designer's.

    A built-in game is asked directly, since it stores its costly answers itself.
    """
    settings, questions = _definitions(vars(module))
    if settings:
        settings = rule_values.guarded(settings, file) if file else settings
        settings = rule_values.recording(settings, name, tuple(settings.model_fields))
    return Mechanic(name, settings, questions)


def load_mechanic(file: str, source: str, folder: Folder | None = None) -> Mechanic:
    """Run a designer's file from its text. `file` is its path within the book's `folder`."""
    files = BookFiles(_name_of(file), file, source, folder)
    pure = is_pure(files)
    # Keeping the same classes is what lets a book opened again share its solves.
    loaded = _loaded.pop(files.name, None)
    if loaded is None or not pure:
        try:
            loaded = _load(file, files, pure=pure), files
        except BaseException:
            files.forget()
            raise
    _loaded[files.name] = loaded
    while len(_loaded) > _MOST_LOADED:
        _loaded.popitem(last=False)[1][1].forget()
    return loaded[0]


def _name_of(file: str) -> str:
    path = PurePosixPath(file.replace("\\", "/"))
    if path.suffix.lower() != ".py":
        raise DicepressError("A mechanic is a Python file.", fix="Name it NAME.py.", file=file)
    name = key_name(path.stem)
    if not path.stem.isidentifier() or name.startswith("_") or keyword.iskeyword(name):
        raise DicepressError(
            f"A mechanic is asked by its file's name, and '{path.stem}' cannot be a name.",
            fix="Rename the file with letters, digits and underscores, such as push_luck.py.",
            file=file,
        )
    return name


def _load(file: str, files: BookFiles, *, pure: bool) -> Mechanic:
    name = _name_of(file)
    with stored_answers.running(file):
        module = files.run()
        mechanic = plug_in(name, module, file)
    if mechanic.settings:
        vars(module)["Settings"] = mechanic.settings
    ask: Any = mechanic.questions
    remembers = any(_remembers(each.tree) for each in files.sources.values())

    def questions(rules: Any) -> object:
        with unread():
            phrases = rule_values.phrases(name, rules)
            key = _key(files.name, rules) if pure else None

        def make() -> object:
            with unread():
                given = rule_values.as_attributes(name, rules)
            for rule in phrases if remembers else ():
                read(rule)
            with stored_answers.running(file):
                takes_rules = ask.__init__ is not object.__init__
                return ask(given) if takes_rules else ask()

        return stored_answers.questions(file, key, make, phrases)

    return Mechanic(name, mechanic.settings, questions, pure)


def _definitions(names: dict[str, Any]) -> tuple[type[RuleSettings] | None, Any]:
    settings, ask = names.get("Settings"), names.get("Questions")
    if not isinstance(ask, type):
        raise DicepressError(
            "A mechanic needs a class called Questions.",
            fix="Add one whose __init__ takes the rules. Its methods are the questions.",
        )
    if settings is not None and not (
        isinstance(settings, type) and issubclass(settings, RuleSettings)
    ):
        raise DicepressError(
            "Settings must be made from dicepress.RuleSettings.",
            fix="Write: class Settings(RuleSettings):",
        )
    return settings, ask


def _remembers(tree: ast.Module) -> bool:
    """Whether a method may repeat an earlier result, and so hide which rules that read."""
    classes = (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    methods = (each for node in classes for each in node.body if isinstance(each, ast.FunctionDef))
    return any(
        any("cache" in ast.unparse(each) for each in method.decorator_list)
        or (method.name != "__init__" and re.search(r"self\.\S+ = ", ast.unparse(method)))
        for method in methods
    )


def _key(code: str, rules: object) -> str | None:
    language = this_run().language
    try:
        return fingerprint((code_fingerprint(__name__), language, code, rules))
    except TypeError:
        return None
