"""Each rule as a control of the right kind. Values go to the page and back as TOML."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from dicepress.book.book import Book
from dicepress.book.toml_file import KeyPath
from dicepress.core.errors import DicepressError
from dicepress.core.text import key_name
from dicepress.dice import dice
from dicepress.preview.toml_places import Places
from dicepress.values.display import is_number

Control = dict[str, Any]
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+][0-9]+)?")
_DICE = re.compile(r"\d*d(\d+|[%F])\S*( ?[-+*] ?\S+)*", re.IGNORECASE)


def text_of(value: Any) -> str:
    """As the designer would type it, in any language."""
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, bool):
        return str(value).lower()
    if is_number(value):
        return getattr(value, "typed", "") or str(value if type(value) is int else float(value))
    return "" if value is None else str(getattr(value, "typed", value))


def literal(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = (f"{literal(str(key))} = {literal(item)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    text = text_of(value)
    is_plain = isinstance(value, bool) or (is_number(value) and _PLAIN_NUMBER.fullmatch(text))
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def require_same_kind(old: Any, new: Any) -> None:
    """Dice are only text to rules.toml, so a slip would be saved, and found by a chapter."""
    if isinstance(old, tuple) and isinstance(new, tuple):
        for pair in zip(old, new, strict=False):
            require_same_kind(*pair)
    elif isinstance(old, str) and isinstance(new, str) and old != new and _are_dice(old):
        dice(str(new))


def _are_dice(text: str) -> bool:
    with suppress(DicepressError):
        # D6 may as well be a room on a map.
        if _DICE.fullmatch(text) and not hasattr(text, "typed"):
            dice(str(text))
            return True
    return False


def controls(book: Book) -> list[dict[str, Any]]:
    """The tables in the file's order, each with its rules. A game that it never names is last."""
    places = Places(book.folder.text("rules.toml") if book.folder.has("rules.toml") else "")
    tables = []
    for key, table in book.rules.tables.items():
        name = key_name(key)
        is_table = isinstance(table, Mapping)
        inner = table if is_table else {key: table}
        rules = list(_rules(inner, (key,) * is_table, book.rules.settings.get(name), places))
        tables.append(
            {
                "title": _label(key),
                "comment": places[name,].comment if (name,) in places else "",
                "in_file": (name,) in places,
                "rules": rules,
            }
        )
    return [table for table in tables if table["rules"]]


def _label(key: str) -> str:
    return (key[:1].upper() + key[1:]).replace("_", " ")


def _rules(
    table: Mapping[str, Any], above: tuple[str, ...], settings: Any, places: Places
) -> Iterator[Control]:
    for key, value in table.items():
        keys = (*above, key)
        path: KeyPath = tuple(map(key_name, keys))
        field = type(settings).model_fields.get(key) if isinstance(settings, BaseModel) else None
        if isinstance(value, Mapping):
            yield from _rules(value, keys, getattr(settings, key) if field else None, places)
            continue
        comments = (places[path[:n]].comment for n in range(len(path), 1, -1) if path[:n] in places)
        yield _control(value, field) | {
            "name": ".".join(map(str, path)),
            "label": ": ".join([_label((keys[1:] or keys)[0]), *keys[2:]]).replace("_", " "),
            "comment": next(filter(None, comments), "") or (field and field.description) or "",
            # A change names its rule with dots, and its value after an equals sign.
            "is_fixed": bool(re.search(r"[.=]", "".join(keys))),
        }


def _control(value: Any, field: FieldInfo | None = None) -> Control:
    if isinstance(value, Mapping):
        fields = [_control(item) | {"key": key} for key, item in value.items()]
        return {"kind": "table", "value": literal(value), "items": fields}
    if isinstance(value, tuple):
        return {"kind": "list", "value": literal(value), "items": list(map(_control, value))}
    text, kinds = text_of(value), list(_alternatives(field.annotation)) if field else []
    choices = [each for kind in kinds for each in _choices(kind)]
    control: Control = {"value": literal(value), "text": text}
    if choices:
        control["choices"] = [{"value": literal(each), "text": text_of(each)} for each in choices]
    if isinstance(value, bool) and not choices:
        return control | {"kind": "switch"}
    if choices and all(_choices(kind) or kind is type(None) for kind in kinds):
        return control | {"kind": "choice"}
    if (is_number(value) and "/" not in text) or int in kinds or float in kinds:
        return control | {"kind": "number"} | _bounds(field)
    return control | {"kind": "dice" if _DICE.fullmatch(text) else "text"}


def _alternatives(annotation: Any) -> Iterator[Any]:
    """The members of a union, less whatever annotates them."""
    if get_origin(annotation) in (None, Literal, tuple, list, dict):
        yield annotation
    else:
        for each in get_args(annotation):
            if isinstance(each, type) or get_origin(each):
                yield from _alternatives(each)


def _choices(kind: Any) -> tuple[Any, ...]:
    if isinstance(kind, type) and issubclass(kind, Enum):
        return tuple(kind)
    return get_args(kind) if get_origin(kind) is Literal else ()


def _bounds(field: FieldInfo | None) -> dict[str, float]:
    return {
        end: float(getattr(each, name))
        for each in (field.metadata if field else ())
        for name, end in (("ge", "least"), ("le", "most"))
        if hasattr(each, name)
    }
