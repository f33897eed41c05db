"""The book as a static site. MkDocs loads only when one is built."""

from dicepress.publish.website.building import stage, website

__all__ = ["stage", "website"]
