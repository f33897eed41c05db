"""Rulebooks and sheets as PDFs. WeasyPrint loads only when one is made."""

from dicepress.publish.pdf.pango import harfbuzz_note, pango_problem
from dicepress.publish.pdf.rulebooks import rulebook
from dicepress.publish.pdf.sheets import sheet

__all__ = ["harfbuzz_note", "pango_problem", "rulebook", "sheet"]
