"""Opening a book: its settings, rules, mechanics and rosters, all checked."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from dicepress.book.all_limits import ALL_LIMITS
from dicepress.book.folder import BookFolder
from dicepress.book.formulas import FILE as FORMULAS
from dicepress.book.formulas import FormulaText, read_formulas
from dicepress.book.rules import Rules, complaints, read_rules, rule_name, with_value
from dicepress.book.settings import BookSettings
from dicepress.book.toml_file import TomlFile, read_toml, read_value
from dicepress.book.validation import validated
from dicepress.core.errors import DicepressError, located, raise_all, suggest
from dicepress.core.fingerprint import fingerprint
from dicepress.core.remarks import listening
from dicepress.core.resources import SHIPPED_BOOK
from dicepress.core.run import using
from dicepress.core.text import key_name
from dicepress.games import built_in
from dicepress.mechanics.loading import Mechanic, load_mechanic

_SITE_CODE = ("site/mkdocs.y", "site/overrides/")
_NAMES_IN_USE = frozenset(
    {"rules", "book", "limits", "dice", "read_roll", "under", "chance", "claim", "range", "table"}
    | {"curves", "bars", "heatmap", "distribution", "box", "term", "glossary", "die"}
)


@dataclass(frozen=True)
class BookSource:
    """How to open a book again, in another process."""

    root: Path
    changes: tuple[str, ...] = ()
    allow_code: bool = True

    def open(self) -> "Book":
        return open_book(self.root, self.changes, allow_code=self.allow_code)


@dataclass(frozen=True)
class Book:
    source: BookSource
    folder: BookFolder
    settings: BookSettings
    rules: Rules
    rosters: Mapping[str, Any]
    formulas: Mapping[str, FormulaText]
    surroundings: str
    """The fingerprint of all that a question can see, but for formulas and the rules' values."""
    notes: tuple[str, ...]

    @cached_property
    def fingerprint(self) -> str:
        """Of all that a question can see, but for the values of the rules."""
        return fingerprint((self.surroundings, self.formulas))

    @cached_property
    def own_names(self) -> frozenset[str]:
        """These keep their meaning against any built-in name."""
        return frozenset({*self.rosters, *self.formulas, *self.rules.games})

    def in_force(self) -> AbstractContextManager[None]:
        """Work on a book goes inside this block, to have its limits and its language."""
        return using(limits=self.settings.limits, language=self.settings.language)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker opens the book for itself: a designer's code cannot be sent to it."""
        return BookSource.open, (self.source,)


def find_book(folder: Path | None) -> Path:
    """The folder given, else this one, else ./content, else the shipped book."""
    if folder is None:
        for place in (Path.cwd(), Path.cwd() / "content"):
            if BookFolder(place).has("book.toml"):
                return place
        # Falling back from inside a book, or one without settings, would use the wrong rules.
        if above := [each for each in Path.cwd().parents if BookFolder(each).has("book.toml")]:
            raise DicepressError(
                f"This folder is inside the book at {above[0]}.",
                fix="Go to that folder, or name a book with --book DIR.",
            )
        if not BookFolder(Path.cwd()).has("rules.toml"):
            return SHIPPED_BOOK
        folder = Path.cwd()
    if folder.name == "book.toml" and folder.is_file():
        return folder.parent
    if not BookFolder(folder).has("book.toml"):
        raise DicepressError(
            "There is no book.toml in this folder." if folder.is_dir() else "No such folder.",
            file=str(folder),
            fix='A book needs a book.toml with title = "…". `dicepress new DIR` makes one.',
        )
    return folder


def read_changes(changes: Sequence[str]) -> dict[str, Any]:
    """KEY=VALUE pairs from the command line."""
    values = {}
    for change in changes:
        key, equals, text = change.partition("=")
        with located(place=f"--set {change[:80]}"):
            if not equals or not key.strip():
                raise DicepressError(
                    "A change needs a key and a value.", fix="Write stakes.ante=5."
                )
            values[rule_name(key)] = read_value(text)
    return values


def open_book(root: Path, changes: Sequence[str] = (), *, allow_code: bool = True) -> Book:
    """Read and check a book."""
    folder = BookFolder(root)
    values = read_changes(changes)
    own = {key: values.pop(key) for key in list(values) if key.startswith(("book.", "limits."))}
    with listening() as remarks:
        file = read_toml(folder.text("book.toml"), "book.toml")
        settings = _settings(file, {key.removeprefix("book."): v for key, v in own.items()})
        if not allow_code:
            _refuse_code(folder, settings, file)
            # Limits protect the reader of a stranger's book, so only the reader may raise them.
            chosen = {key.partition(".")[2] for key in own if "limits." in key}
            settings = settings.model_copy(
                update={"limits": {k: v for k, v in settings.limits.items() if k in chosen}}
            )
        with using(limits=settings.limits):
            mechanics = _mechanics(folder, settings, file)
            rules_text = folder.text("rules.toml") if folder.has("rules.toml") else ""
            rules = read_rules(read_toml(rules_text, "rules.toml"), mechanics)
            rules = rules.changed(values, "--set") if values else rules
            rosters = _rosters(folder, settings, file, mechanics)
            formulas = _formulas(folder, mechanics, rosters)
    # The settings files count by their values, so that editing a comment remakes nothing.
    files = {look: found for look, found in folder.seen.items() if not look[1].endswith(".toml")}
    source = BookSource(folder.root, tuple(changes), allow_code)
    seen = fingerprint((settings, rules.keys, files))
    return Book(source, folder, settings, rules, rosters, formulas, seen, tuple(remarks.warnings))


def _settings(file: TomlFile, changes: Mapping[str, Any]) -> BookSettings:
    data = file.data
    for name, value in changes.items():
        data = with_value(data, name.split("."), value)
    errors, complain = complaints(replace(file, data=data), list(changes), "--set")
    settings = validated(BookSettings, data, (), complain)
    known = [limit.name for limit in ALL_LIMITS]
    for name in settings.limits if settings else ():
        if name not in known:
            complain(("limits", name), "There is no such limit.", suggest(name, known))
    raise_all(sorted(errors, key=lambda error: error.line))
    assert settings is not None
    return settings


def _refuse_code(folder: BookFolder, settings: BookSettings, file: TomlFile) -> None:
    site_code = [path for path in folder.files("site") if path.casefold().startswith(_SITE_CODE)]
    if code := [*settings.mechanics, *site_code]:
        raise DicepressError(
            f"This book brings code of its own, which --no-code refuses: {', '.join(code)}.",
            file=file.name if settings.mechanics else site_code[0],
            line=file.line_of(("mechanics",)) if settings.mechanics else 0,
            fix="If you have read that code and trust it, run again without --no-code.",
        )


def _claim_name(name: str, taken: Sequence[Mechanic]) -> None:
    if not name.isidentifier() or name.startswith("_"):
        raise DicepressError(
            f"Questions cannot use the name '{name}'.", fix="Use letters, digits and underscores."
        )
    if name in _NAMES_IN_USE or name in (mechanic.name for mechanic in taken):
        raise DicepressError(f"The name '{name}' is in use.", fix="Choose another.")


def _mechanics(folder: BookFolder, settings: BookSettings, file: TomlFile) -> list[Mechanic]:
    mechanics = list(built_in())
    for path in settings.mechanics:
        with located(file=file.name, line=file.line_of(("mechanics",))):
            _claim_name(key_name(PurePosixPath(path.replace("\\", "/")).stem), mechanics)
            source = folder.text(path)
        mechanics.append(load_mechanic(path, source, folder))
    return mechanics


def _rosters(
    folder: BookFolder, settings: BookSettings, file: TomlFile, mechanics: Sequence[Mechanic]
) -> dict[str, Any]:
    rosters = {}
    for name, path in settings.rosters.items():
        from dicepress.rosters.roster import file_and_sheet, read_roster

        with located(file=file.name, line=file.line_of(("rosters", name))):
            _claim_name(name, mechanics)
            data = folder.read(file_and_sheet(path)[0])
        rosters[name] = read_roster(data, path)
    return rosters


def _formulas(
    folder: BookFolder, mechanics: Sequence[Mechanic], rosters: Mapping[str, Any]
) -> dict[str, FormulaText]:
    def claim(name: str) -> None:
        _claim_name(name, mechanics)
        if name in rosters:
            raise DicepressError(f"A roster is called '{name}' too.", fix="Rename one of them.")

    if not folder.has(FORMULAS):
        return {}
    return read_formulas(read_toml(folder.text(FORMULAS), FORMULAS), claim)
