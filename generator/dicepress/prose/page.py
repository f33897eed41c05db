"""A chapter or handout once it has been read. docs/architecture.md lists its HTML."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol


class Files(Protocol):
    """A book's folder. Paths are relative to it and use forward slashes."""

    def read(self, path: str) -> bytes:
        """A file's bytes. Raises DicepressError if it is missing, too large or outside."""
        ...

    def find(self, name: str, near: str) -> str | None:
        """The file meant by `name` in the file `near`: beside it, at the top, or anywhere."""
        ...


@dataclass(frozen=True)
class Heading:
    level: int
    id: str
    text: str


@dataclass(frozen=True)
class Term:
    """A word marked for the glossary and the index."""

    name: str
    definition: str
    """Plain text."""
    id: str
    """The anchor where it is defined."""


@dataclass(frozen=True)
class Box:
    kind: str
    title: str
    text: str
    """Its words and dice as plain text, by which a change to an example is seen."""


@dataclass(frozen=True)
class Page:
    file: str
    slug: str
    title: str
    html: str
    front_matter: Mapping[str, object] = field(default_factory=dict)
    headings: tuple[Heading, ...] = ()
    terms: tuple[Term, ...] = ()
    boxes: tuple[Box, ...] = ()
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    """Images and linked files, by the address that the HTML uses: 'media/map-3f2a9c1d.png'."""
    warnings: tuple[str, ...] = ()
    """Each names its file."""
