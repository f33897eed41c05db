"""A mechanic's code: its own file, and the other files of its book that it imports.

Python's import system never sees those files. They are read through the book's folder before any
code runs, so they can be part of a key, and each version of a mechanic has its own copy of them.
"""

import ast
import builtins
import posixpath
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Protocol

from dicepress.core.errors import DicepressError, located, where
from dicepress.core.fingerprint import fingerprint
from dicepress.core.remarks import note
from dicepress.solver.error_location import MECHANIC_PREFIX


class Folder(Protocol):
    root: Path

    def find(self, name: str, near: str) -> str | None: ...

    def text(self, path: str) -> str: ...


@dataclass(frozen=True)
class Source:
    file: str
    text: str
    tree: ast.Module
    code: CodeType


class BookFiles:
    """Files go by their stem: the path within the book, without `.py` or `/__init__.py`."""

    def __init__(self, name: str, file: str, text: str, folder: Folder | None) -> None:
        self._main = posixpath.normpath(file.replace("\\", "/"))[: -len(".py")]
        self.sources = {self._main: _compiled(file, text)}
        self._modules: dict[str, ModuleType] = {}
        self._libraries: set[str] = set()  # Those that a file of the book is named like.
        if folder:
            self._read_imports(self.sources[self._main], folder)
        texts = [(each.file, each.text) for each in self.sources.values()]
        self.name = f"{MECHANIC_PREFIX}{name}_{fingerprint(texts)[:32]}"

    def run(self) -> ModuleType:
        return self._module(self._main)

    def forget(self) -> None:
        for module in self._modules.values():
            sys.modules.pop(module.__name__, None)

    def top(self, importer: str, name: str, level: int) -> str | None:
        """The folder in which an import starts, or None if it is a library's."""
        first = name.partition(".")[0]
        for folder in _folders(importer, level):
            stem = posixpath.join(folder, first)
            if level or (self._has(stem) and first not in self._libraries):
                return folder
        return None

    def _has(self, stem: str) -> bool:
        return any(f"{each}/".startswith(f"{stem}/") for each in self.sources)

    def _read_imports(self, source: Source, folder: Folder) -> None:
        for line, name, level in _imports(source.tree):
            with located(file=source.file, line=line):
                found = _files(folder, source.file, name, level)
            first = name.partition(".")[0]
            if found and not level and _is_library(first, folder):
                if first not in self._libraries and source.file not in found.values():
                    problem = f"'{first}' is a library, so {min(found.values())} is not imported."
                    note(f"{problem} Rename that file to import it.", where(source.file, line))
                self._libraries.add(first)
                continue
            for stem, file in found.items():
                if stem not in self.sources:
                    self.sources[stem] = _compiled(file, folder.text(file))
                    self._read_imports(self.sources[stem], folder)

    def _module(self, stem: str) -> ModuleType:
        if stem not in self._modules:
            name = self.name if stem == self._main else f"{self.name}_{fingerprint(stem)[:8]}"
            # Dataclasses and pickles look it up in sys.modules.
            module = self._modules[stem] = sys.modules[name] = ModuleType(name)
            if source := self.sources.get(stem):
                own = {"__import__": partial(self._import, source.file)}
                vars(module)["__builtins__"] = vars(builtins) | own
                try:
                    exec(source.code, vars(module))
                except BaseException:
                    del self._modules[stem], sys.modules[name]
                    raise
        return self._modules[stem]

    def _import(
        self,
        importer: str,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if (stem := self.top(importer, name, level)) is None:
            try:
                return builtins.__import__(name, globals, locals, fromlist, 0)
            except ModuleNotFoundError as error:
                if error.name == name.partition(".")[0]:
                    error.msg += f", and the book has no {error.name}.py beside this file"
                raise
        chain = [self._module(stem) if not name else ModuleType(stem)]
        for part in filter(None, name.split(".")):
            if not self._has(stem := posixpath.join(stem, part)):
                raise ModuleNotFoundError(f"The book has no file {stem}.py")
            chain.append(self._module(stem))
            vars(chain[-2]).setdefault(part, chain[-1])
        for part in fromlist or ():
            if part != "*" and not hasattr(chain[-1], part):
                if not self._has(inner := posixpath.join(stem, part)):
                    raise ImportError(f"There is no '{part}' in {stem or 'the book'}")
                vars(chain[-1])[part] = self._module(inner)
        return chain[-1] if fromlist else chain[1]


def _compiled(file: str, text: str) -> Source:
    try:
        tree = ast.parse(text.removeprefix("\ufeff"), file)
        return Source(file, text, tree, compile(tree, file, "exec", dont_inherit=True))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        problem = f"This is not valid Python: {getattr(error, 'msg', error)}."
        raise DicepressError(problem, file=file, line=getattr(error, "lineno", 0) or 0) from None


def _imports(tree: ast.Module) -> Iterator[tuple[int, str, int]]:
    """The line, dotted name and number of leading dots of all that may be a module."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, each.name, 0) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            for each in node.names:
                yield node.lineno, f"{node.module or ''}.{each.name}".strip(".*"), node.level


def _folders(importer: str, level: int) -> list[str]:
    """Where an import looks: beside the file, and then at the top of the book."""
    beside = posixpath.dirname(importer.replace("\\", "/"))
    folder = posixpath.normpath(posixpath.join(beside, *[".."] * (level - 1)))
    folder = "" if folder == "." else folder
    return [folder] if level or not folder else [folder, ""]


def _files(folder: Folder, importer: str, name: str, level: int) -> dict[str, str]:
    """The book's files along a dotted name, by stem."""
    found = {}
    for stem in _folders(importer, level):
        for part in filter(None, name.split(".")):
            stem = posixpath.join(stem, part)
            if file := folder.find(f"/{stem}/__init__.py", "") or folder.find(f"/{stem}.py", ""):
                found[stem] = file
        if found:
            break
    return found


def _is_library(name: str, folder: Folder) -> bool:
    # `python -m` puts the working folder on the path, and that is often the book.
    ours = (Path.cwd().resolve(), folder.root)
    spec = PathFinder.find_spec(name, [p for p in sys.path if Path(p).resolve() not in ours])
    return name in {*sys.stdlib_module_names, "dicepress"} or bool(spec and spec.origin)
