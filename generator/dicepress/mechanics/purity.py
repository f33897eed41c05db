"""Whether a mechanic's answers depend on its code and rules alone, so that they can be stored."""

import ast
from collections.abc import Iterator

from dicepress.core.errors import where
from dicepress.core.remarks import note
from dicepress.mechanics.book_files import BookFiles

# Code that uses only these can read no file, clock or random number.
PURE_MODULES = frozenset(
    {"__future__", "abc", "bisect", "collections", "copy", "dataclasses", "decimal", "dicepress"}
    | {"enum", "fractions", "functools", "heapq", "itertools", "math", "numbers", "numpy"}
    | {"operator", "pydantic", "re", "statistics", "string", "textwrap", "types", "typing"}
)
_IMPURE_NAMES = frozenset({"__builtins__", "__import__", "eval", "exec", "input", "open"})
# The parts of NumPy that can, and the submodules that hold more of them.
_IMPURE_NUMPY = frozenset(
    {"random", "load", "loadtxt", "genfromtxt", "fromfile", "fromregex", "memmap", "datetime64"}
    | {"lib", "rec", "ma", "matlib", "core", "_core", "ctypeslib", "f2py", "testing", "distutils"}
)


def is_pure(files: BookFiles) -> bool:
    """If it is not, a note names the first thing in the way."""
    numpy = _names_of_numpy(files)
    for source in files.sources.values():
        found = [*_libraries(files, source.file, source.tree), *_uses(source.tree, numpy)]
        if found:
            line, what = min(found)
            note(
                f"This uses {what}, so the mechanic's answers, and the chapters that ask for them, "
                "are worked out again every time. The cache cannot see files, clocks or luck.",
                where(source.file, line),
            )
            return False
    return True


def _libraries(files: BookFiles, file: str, tree: ast.Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module, level = getattr(node, "module", None), getattr(node, "level", 0)
            for name in (".".join(filter(None, [module, each.name])) for each in node.names):
                first, *rest = name.split(".")
                if files.top(file, name, level) is not None:
                    continue
                if first not in PURE_MODULES:
                    yield node.lineno, first
                elif first == "numpy" and _IMPURE_NUMPY.intersection(rest):
                    yield node.lineno, name


def _names_of_numpy(files: BookFiles) -> set[str]:
    """What any of the files calls NumPy, with "*" if one takes all of its names."""
    nodes = [node for each in files.sources.values() for node in ast.walk(each.tree)]
    names = {"numpy"}
    for _ in files.sources:  # One file may import the name from another.
        names |= {
            node.asname
            for node in nodes
            if isinstance(node, ast.alias) and node.asname and node.name in names
        }
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module == "numpy":
            names |= {"*"} & {each.name for each in node.names}
    return names


def _uses(tree: ast.Module, numpy: set[str]) -> Iterator[tuple[int, str]]:
    parts = {id(node.value): node.attr for node in ast.walk(tree) if type(node) is ast.Attribute}
    for node in ast.walk(tree):
        if not isinstance(node, ast.Name | ast.Attribute):
            continue
        name = node.id if isinstance(node, ast.Name) else node.attr
        if name in numpy:
            if (part := parts.get(id(node))) is None:
                yield node.lineno, "numpy as a value"
            elif part in _IMPURE_NUMPY:
                yield node.lineno, f"numpy.{part}"
        elif isinstance(node, ast.Name) and name in _IMPURE_NAMES:
            yield node.lineno, name
        elif "*" in numpy and name in _IMPURE_NUMPY:
            yield node.lineno, f"numpy.{name}"
