"""The inside of a book that is printed on demand."""

import io
from dataclasses import replace

from pypdf import PdfReader

from dicepress.book.settings import Edition
from dicepress.core.remarks import Note
from dicepress.manuscript.manuscript import Manuscript
from dicepress.publish.output import Output
from dicepress.publish.pdf import rulebook
from dicepress.publish.pdf.geometry import INCH, text_geometry
from dicepress.publish.printers.finishing import Finisher


def page_count(pdf: bytes) -> int:
    return len(PdfReader(io.BytesIO(pdf)).pages)


def interior(manuscript: Manuscript, edition: Edition) -> Output:
    finisher = Finisher(manuscript, edition, "interior")
    printer, settings = finisher.printer, manuscript.settings
    if manuscript.settings.printing.black_and_white:
        manuscript = replace(manuscript, look=replace(manuscript.look, greyscale=True))
    # A wider gutter can add pages, and so call for a wider one still. A printer has only a few.
    gutter = 0.0
    while True:
        laid_out = rulebook(manuscript, edition, gutter)
        ((file, pdf),) = laid_out.files.items()
        page = text_geometry(settings, edition, gutter)
        needed = printer.gutter(page_count(pdf)) * INCH
        if needed <= page.inner:
            break
        gutter = needed
    warnings = laid_out.warnings
    if page.measure != text_geometry(settings, "screen").measure:
        remark = (
            f"{file}: A book this thick needs {gutter / INCH:g} in at the spine, so its lines are "
            "shorter and its page numbers differ from the other editions'."
        )
        warnings += (Note(remark),)
    if settings.right_to_left:
        remark = (
            f"{file}: This is laid out to be bound at the right. {printer.name}'s figures are for "
            "books bound at the left, so ask before you order."
        )
        warnings += (Note(remark),)
    return finisher.finished(pdf, file, warnings)
