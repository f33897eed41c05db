"""All the files of one deck."""

from dicepress.core.remarks import Note
from dicepress.manuscript.manuscript import CardSet, Manuscript
from dicepress.publish.cards.faces import faces
from dicepress.publish.cards.sheets import sheet_sides
from dicepress.publish.cards.tabletop import tabletop_pictures
from dicepress.publish.output import Output
from dicepress.publish.pdf.geometry import BLEED, INCH, sheet_geometry
from dicepress.publish.printers.finishing import Finisher
from dicepress.publish.printers.marks.shapes import Box
from dicepress.publish.printers.placing import Placement, Side, placed
from dicepress.publish.printers.requirements import POINTS

_MM = POINTS / INCH
_AT_FULL_SIZE = {"/PrintScaling": "/None", "/Duplex": "/DuplexFlipLongEdge"}


def deck_files(manuscript: Manuscript, deck: CardSet, pdf_x: bool = False) -> Output:
    if not deck.cards:
        return Output({}, (Note(f"{deck.file}: Its roster gives no cards."),))
    finisher = Finisher(manuscript, "drivethru", "cards") if pdf_x else None
    made, stem = faces(manuscript, deck), f"cards/{deck.name}"
    sheet = sheet_geometry(manuscript.settings.sheet_size, landscape=False, scale=1)
    card, bleed = Box(0, 0, deck.size[0] * _MM, deck.size[1] * _MM), BLEED * _MM
    sides = list(sheet_sides(made.cards, card, Box(0, 0, sheet.width * _MM, sheet.height * _MM)))
    singles = [
        Side(card, [Placement(page, card, card.grown(bleed))], bleed)
        for pair in made.cards
        for page in pair
    ]
    files = {
        f"{stem}-sheets.pdf": placed(made.pdf, sides, _AT_FULL_SIZE),
        f"{stem}-singles.pdf": placed(made.pdf, singles),
    }
    pictures = tabletop_pictures(made.pdf, made.cards, card, bleed)
    files |= {f"{stem}-{name}": data for name, data in pictures}
    if finisher:
        inked = finisher.finished(files[f"{stem}-singles.pdf"], f"{stem}-drivethru.pdf")
        return Output({**files, **inked.files}, (*made.warnings, *inked.warnings))
    return Output(files, made.warnings)
