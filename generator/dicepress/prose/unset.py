"""Warnings about markup that is recognised but cannot be set: one for each kind, in any book."""

from collections.abc import Iterable

from dicepress.core.remarks import Note


class Unset(str):
    """A warning in the same words wherever it applies."""

    __slots__ = ()


def in_file(file: str, message: str) -> str:
    kind = type(message) if isinstance(message, Note | Unset) else str
    return kind(f"{file}: {message}")


def once_for_each_kind(warnings: Iterable[str]) -> tuple[str, ...]:
    """A vault may have the same query in every one of its notes."""
    alike: dict[str, list[str]] = {}
    for warning in dict.fromkeys(warnings):
        words = warning.partition(": ")[2] if isinstance(warning, Unset) else warning
        alike.setdefault(words, []).append(warning)
    return tuple(
        first if not others else f"{first.partition(': ')[0]} and {len(others)} more: {words}"
        for words, (first, *others) in alike.items()
    )
