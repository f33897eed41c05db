"""What making one output gives back."""

from collections.abc import Mapping
from dataclasses import dataclass


class Miss(str):
    """A warning that a file does not meet a printer's figures."""

    __slots__ = ()


class CoarsePicture(str):
    """The layout's warning of too few pixels. A preflight gives its own, by page."""

    __slots__ = ()


@dataclass(frozen=True)
class Output:
    files: Mapping[str, bytes]
    """By path under the output folder: 'rulebook.pdf', 'site/index.html'."""
    warnings: tuple[str, ...] = ()
    """Each names the chapter that it concerns."""


@dataclass(frozen=True)
class Download:
    """A PDF or EPUB that the build places at site/downloads/<file>."""

    file: str
    title: str
