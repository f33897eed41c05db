"""The values that a table, chart or sweep runs over."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any

from markupsafe import Markup

from dicepress.book.limits import TABLE_CELLS
from dicepress.core.chance import Number, chance
from dicepress.core.display import is_number, show, typed_number
from dicepress.core.errors import DicepressError

_NUMBER = r"([-+]?\d{1,18}(?:\.\d{1,9})?%?)"
_RANGE = re.compile(rf"\s*{_NUMBER}\s*(?:\.\.|…)\s*{_NUMBER}(?:\s*by\s*{_NUMBER})?\s*")
_FEWER = "Use fewer values, or a step: 10..500 by 10."


@dataclass(frozen=True)
class Step:
    label: str
    value: Any
    at: Number | None = None


@dataclass(frozen=True)
class Axis:
    name: str
    steps: tuple[Step, ...]

    @property
    def is_rule(self) -> bool:
        return "." in self.name

    @property
    def heading(self) -> str:
        words = self.name.rpartition(".")[2].replace("_", " ")
        return words[:1].upper() + words[1:]


def plain(text: object) -> str:
    """Any answer as plain text. What a macro made has its marks taken off."""
    return text.striptags() if isinstance(text, Markup) else str(show(text))


def read_range(text: str) -> list[Number] | None:
    """The values of '2..7' or '0..1 by 0.1', both ends included; None for any other text."""
    match = _RANGE.fullmatch(text.replace("−", "-"))
    if not match:
        return None
    first, last, step = (Fraction((each or "1").rstrip("%")) for each in match.groups())
    if len({each.endswith("%") for each in match.groups() if each}) > 1:
        raise DicepressError(
            f"The range '{text}' is only partly in percent.", fix="Write 5%..20% by 5%."
        )
    if not match[3] and last > first and (last - first) % step:
        raise DicepressError(
            f"The range '{text}' does not reach its end in steps of 1.",
            fix="Give it a step: 0.1..0.5 by 0.1.",
        )
    if last < first or step <= 0:
        raise DicepressError(
            f"The range '{text}' is empty.", fix="Put the lower end first, and any step above 0."
        )
    count = (last - first) // step + 1
    TABLE_CELLS.check(count, f"The range '{text}'", _FEWER)
    kind = int if first.denominator == step.denominator == 1 else float
    values: list[Number] = [kind(first + step * index) for index in range(count)]
    if "%" in text:
        return [
            typed_number(f"{value:.9f}".rstrip("0").rstrip(".") + "%") or chance(0)
            for value in values
        ]
    return values


def read_axis(spec: object, argument: str) -> Axis:
    """An axis from `{name: values}`."""
    example = f'Write {argument}={{"target": "2..12"}} or {argument}={{"pool": ["2d6", "3d6"]}}.'
    if not isinstance(spec, Mapping) or len(spec) != 1:
        raise DicepressError(f"{argument} needs one name with its values.", fix=example)
    [(name, values)] = spec.items()
    name = str(name).removeprefix("rules.")
    if "." not in name and not name.isidentifier():
        raise DicepressError(f"A question cannot use the name '{name}'.", fix=example)
    if isinstance(values, str):
        values = read_range(values)
    if not isinstance(values, Iterable):
        raise DicepressError(f"The values of '{name}' are not a list or a range.", fix=example)
    labelled = values.items() if isinstance(values, Mapping) else ((each, each) for each in values)
    pairs = list(islice(labelled, TABLE_CELLS.value + 1))
    TABLE_CELLS.check(len(pairs), f"The list for '{name}'", _FEWER)
    if not pairs:
        raise DicepressError(f"'{name}' has no values.", fix=example)
    steps = (
        Step(plain(label), value, label if is_number(label) else None) for label, value in pairs
    )
    return Axis(name, tuple(steps))
