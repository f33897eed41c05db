"""Cards as grids of pictures, which virtual tabletops cut up for themselves."""

import io
import math
from collections.abc import Iterator, Sequence

from PIL import Image

from dicepress.publish.printers.conversion.rendering import page_pictures
from dicepress.publish.printers.marks.shapes import Box

# Tabletop Simulator takes up to 10 by 7 on 4096 pixels a side, and shows the last as a hidden card.
_ACROSS, _DOWN = 10, 7
_LONGEST_SIDE = 4096
_MOST_PPI = 300


def tabletop_pictures(
    pdf: bytes, cards: Sequence[tuple[int, int]], card: Box, bleed: float
) -> Iterator[tuple[str, bytes]]:
    """Each file's name ends with its columns and rows, for which a tabletop asks."""
    most = _ACROSS * _DOWN - 1
    batches = [cards[start : start + most] for start in range(0, len(cards), most)]
    across, down = _grid(len(batches[0]) + 1)
    scale = min(_MOST_PPI / 72, _LONGEST_SIDE / max(across * card.width, down * card.height))
    width, height = math.floor(card.width * scale), math.floor(card.height * scale)
    edge = round(bleed * scale)
    faces = [
        each.crop((edge, edge, edge + width, edge + height)) for each in page_pictures(pdf, scale)
    ]
    backs = {back for _, back in cards}
    if len(backs) == 1:
        yield "tabletop-back.png", _png(faces[min(backs)])
    for number, batch in enumerate(batches, 1):
        across, down = _grid(len(batch) + 1)
        name = f"tabletop-{number}" if batches[1:] else "tabletop"
        for side, ending in enumerate(["", "-backs"] if len(backs) > 1 else [""]):
            grid = Image.new("RGB", (across * width, down * height), "white")
            cells = {at: pair[side] for at, pair in enumerate(batch)}
            if len(backs) == 1:
                cells[across * down - 1] = min(backs)
            for at, page in cells.items():
                grid.paste(faces[page], (at % across * width, at // across * height))
            yield f"{name}-{across}x{down}{ending}.png", _png(grid)


def _grid(cells: int) -> tuple[int, int]:
    """Near to a square, and at least two each way."""
    across = min(max(math.ceil(math.sqrt(cells * _ACROSS / _DOWN)), 2), _ACROSS)
    return across, max(math.ceil(cells / across), 2)


def _png(picture: Image.Image) -> bytes:
    saved = io.BytesIO()
    picture.save(saved, "PNG")
    return saved.getvalue()
