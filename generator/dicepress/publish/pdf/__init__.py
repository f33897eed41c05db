"""Rulebooks and sheets as PDFs. WeasyPrint loads only when one is made."""

from dicepress.publish.pdf.pango import pango_problem
from dicepress.publish.pdf.rulebooks import rulebook
from dicepress.publish.pdf.sheets import sheet

__all__ = ["pango_problem", "rulebook", "sheet"]
