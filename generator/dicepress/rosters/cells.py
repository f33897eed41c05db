"""What a roster's cell means: a number where it is one, and otherwise the text as typed."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from dicepress.core.errors import DicepressError
from dicepress.values.text import CellText
from dicepress.values.typed import typed_as

Cell: TypeAlias = str | bool | int | Fraction

_NUMBER = re.compile(r"([-+−–]?)((?:[0-9][0-9.,'’ \u00a0\u202f]{0,38})?[.,]?[0-9])\s?(%?)")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．＋－％", "0123456789.+-%")
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
_MANGLED = re.compile(rf"\d\d?(?:-|\. ){_MONTH}|{_MONTH}-\d\d", re.IGNORECASE)
_FULL_DATE = re.compile(r"\d\d?[./]\d\d?[./]\d{4}|\d{4}-\d\d-\d\d")
_SPREADSHEET_ERROR = re.compile(r"#(?:REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!|ERROR!|SPILL!)")
AS_TEXT = "Format the column as Text in the spreadsheet, and type the value again."


class Unreadable(str):
    """A cell whose value is lost. It is reported once its column's heading is known."""

    problem = ""
    fix = ""


class Figure(str):
    """A cell stored as a number, whose decimal point is beyond doubt."""


def _readings(digits: str) -> dict[str, str]:
    """The number in plain digits, under each decimal mark with which it makes sense."""
    readings = {}
    for mark, other in (".,", ",."):
        whole, found, part = digits.partition(mark)
        grouped = rf"[1-9]\d{{0,2}}([{other}'’ \u00a0\u202f])\d{{3}}(?:\1\d{{3}})*"
        if re.fullmatch(rf"\d*|{grouped}", whole) and (part.isdigit() or not found):
            readings[mark] = (re.sub(r"\D", "", whole) or "0") + (f".{part}" if found else "")
    return readings


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that these cells prove: 1,5 and 1.234.567 both prove the comma."""
    typed = (text for text in texts if not isinstance(text, Figure))
    numbers = (found[2] for text in typed if (found := _NUMBER.fullmatch(text)))
    return {mark for digits in numbers if len(marks := _readings(digits)) == 1 for mark in marks}


class Column:
    """Reads cells in the light of the others in their column."""

    def __init__(self, texts: list[str], in_file: set[str], usual: set[str]) -> None:
        """`in_file` are the decimal marks that the file proves. `usual` ones need no proof."""
        self.marks = decimal_marks(texts) or in_file
        self.usual = usual
        self.has_lists = any(re.fullmatch(r"\d\d?(?:,\d\d?){2,}", text) for text in texts)
        numbers = sum(bool(_NUMBER.fullmatch(text)) for text in texts)
        self.has_numbers = not self.has_lists and numbers * 2 >= len(texts)
        self.has_pairs = any(re.fullmatch(r"\d+ ?[/–-] ?\d+", text) for text in texts)

    def read(self, text: str, origin: str) -> Cell:
        if isinstance(text, Unreadable):
            raise DicepressError(text.problem, fix=text.fix)
        if _SPREADSHEET_ERROR.fullmatch(text):
            raise DicepressError(
                f"The spreadsheet left its error {text} here.", fix=f"Mend its formula. {AS_TEXT}"
            )
        if _MANGLED.fullmatch(text) or (self.has_pairs and _FULL_DATE.fullmatch(text)):
            raise DicepressError(
                f"'{text}' looks like a value such as 8/15 that a spreadsheet turned into a date.",
                fix=f"{AS_TEXT} If it is a date, write its month in full.",
            )
        if text.lower() in ("true", "false"):
            return text.lower() == "true"
        if re.fullmatch(r"-?[0-9](?:[.,][0-9]{1,15})?[Ee][-+][0-2][0-9]", text):
            text = Figure(f"{Decimal(text.replace(',', '.')):f}")
        found = _NUMBER.fullmatch(text.translate(_FULL_WIDTH))
        if not found or (self.has_lists and "," in text) or not (readings := _readings(found[2])):
            cell = CellText.at(text, origin)
            cell.among_numbers = self.has_numbers
            return cell
        if len(set(readings.values())) > 1:
            marks = {"."} if isinstance(text, Figure) else self.marks or self.usual & set(text)
            if len(marks) != 1:
                small, large = sorted(readings.values(), key=Fraction)
                raise DicepressError(
                    f"'{text}' could mean {large} or {small}.",
                    fix=f"Write {large}, or {found[2]}0 for the smaller number.",
                )
            readings = {mark: readings[mark] for mark in marks}
        return _number(found[1], next(iter(readings.values())), found[3])


def _number(sign: str, digits: str, percent: str) -> int | Fraction:
    sign = sign if sign in ("", "+") else "−"
    digits = re.sub(r"\.0+$", "", digits)
    value = Fraction(digits) * (-1 if sign == "−" else 1) / (100 if percent else 1)
    if sign != "+" and not percent and digits == str(abs(value.numerator)):
        return value.numerator
    return typed_as(f"{sign}{digits}{percent}", value)
