"""The rulebook as an EPUB 3 file, for e-readers."""

from dicepress.publish.epub.package import FILE, epub

__all__ = ["FILE", "epub"]
