"""A mechanic is a table of rules and the questions about them, built in or the designer's own."""

import ast
import keyword
import re
import sys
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
from dicepress.mechanics.settings import RuleSettings
from dicepress.solver.error_location import MECHANIC_PREFIX

# Code that uses only these can read no file, clock or random number, so its answers can be stored.
PURE_MODULES = frozenset(
    {"__future__", "abc", "bisect", "collections", "copy", "dataclasses", "decimal", "dicepress"}
    | {"enum", "fractions", "functools", "heapq", "itertools", "math", "numbers", "operator"}
    | {"pydantic", "re", "statistics", "string", "textwrap", "types", "typing"}
)
_IMPURE_NAMES = frozenset({"__builtins__", "__import__", "eval", "exec", "input", "open"})
_MOST_LOADED = 32


@dataclass(frozen=True)
class Mechanic:
    name: str
    settings: type[RuleSettings] | None
    questions: Callable[[Any], object]
    """Takes the validated settings, or the table as a dict if `settings` is None."""
    pure: bool = True
    """False if its answers may depend on more than its source and rules: never store them."""


_loaded: OrderedDict[str, Mechanic] = OrderedDict()


def load_mechanic(file: str, source: str) -> Mechanic:
    """Run a designer's file from its text. `file` is its path within the book."""
    module = f"{MECHANIC_PREFIX}{_name_of(file)}_{fingerprint((file, source))[:16]}"
    # Keeping the same classes is what lets a book opened again share its solves.
    mechanic = _loaded.pop(module, None)
    if mechanic is None or not mechanic.pure:
        try:
            mechanic = _load(file, source, module)
        except BaseException:
            sys.modules.pop(module, None)
            raise
    _loaded[module] = mechanic
    while len(_loaded) > _MOST_LOADED:
        sys.modules.pop(_loaded.popitem(last=False)[0], None)
    return mechanic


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


def _load(file: str, source: str, module_name: str) -> Mechanic:
    from dicepress.mechanics import rule_values, stored_answers

    name, (tree, code) = _name_of(file), _compiled(file, source)
    module = sys.modules[module_name] = ModuleType(module_name)  # Dataclasses look it up there.
    with stored_answers.running(file):
        exec(code, vars(module))
        settings, ask = _definitions(vars(module))
        if settings:
            settings = rule_values.guarded(settings, file)
            settings = rule_values.recording(settings, name, tuple(settings.model_fields))
            vars(module)["Settings"] = settings
    pure = _is_pure(tree)

    def questions(rules: Any) -> object:
        phrases = rule_values.phrases(name, rules)

        def make() -> object:
            with unread():
                given = rule_values.as_attributes(name, rules)
            for rule in phrases if _remembers(tree) else ():
                read(rule)
            with stored_answers.running(file):
                takes_rules = ask.__init__ is not object.__init__
                return ask(given) if takes_rules else ask()

        key = _key(file, source, rules) if pure else None
        return stored_answers.questions(file, key, make, phrases)

    return Mechanic(name, settings, questions, pure)


def _compiled(file: str, source: str) -> tuple[ast.Module, Any]:
    try:
        tree = ast.parse(source.removeprefix("\ufeff"), file)
        return tree, compile(tree, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        problem = f"This is not valid Python: {getattr(error, 'msg', error)}."
        raise DicepressError(problem, file=file, line=getattr(error, "lineno", 0) or 0) from None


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


def _is_pure(tree: ast.Module) -> bool:
    modules = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module or "")
        elif isinstance(node, ast.Name) and node.id in _IMPURE_NAMES:
            return False
    return all(module.partition(".")[0] in PURE_MODULES for module in modules)


def _remembers(tree: ast.Module) -> bool:
    """Whether a method may repeat an earlier result, and so hide which rules that read."""
    classes = (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    methods = (each for node in classes for each in node.body if isinstance(each, ast.FunctionDef))
    return any(
        any("cache" in ast.unparse(each) for each in method.decorator_list)
        or (method.name != "__init__" and re.search(r"self\.\S+ = ", ast.unparse(method)))
        for method in methods
    )


def _key(file: str, source: str, rules: object) -> str | None:
    language = this_run().language
    try:
        return fingerprint((code_fingerprint(__name__), language, file, source, rules))
    except TypeError:
        return None
