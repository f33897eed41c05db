"""Pages set two to a side, in the order that reads right once the sheets are folded."""

import io


def folding_order(count: int) -> list[tuple[int, int]]:
    """The left and right page of each side, from 0. Pages past `count` are blank."""
    total = -(-count // 4) * 4
    return [
        (side, total - 1 - side) if side % 2 else (total - 1 - side, side)
        for side in range(total // 2)
    ]


def impose(pdf: bytes, right_to_left: bool = False) -> bytes:
    from pypdf import PdfReader, PdfWriter, Transformation
    from pypdf.generic import NameObject

    source, booklet = PdfReader(io.BytesIO(pdf)), PdfWriter()
    width, height = source.pages[0].mediabox.width, source.pages[0].mediabox.height
    for pair in folding_order(len(source.pages)):
        side = booklet.add_blank_page(2 * width, height)
        for half, number in enumerate(reversed(pair) if right_to_left else pair):
            if number < len(source.pages):
                page = source.pages[number]
                page.pop("/Annots", None)  # Links would point at pages that are gone.
                side.merge_transformed_page(page, Transformation().translate(half * width, 0))
        side.compress_content_streams()
    booklet.add_metadata(dict(source.metadata or {}))
    booklet.create_viewer_preferences()[NameObject("/Duplex")] = NameObject("/DuplexFlipShortEdge")
    booklet.compress_identical_objects()
    written = io.BytesIO()
    booklet.write(written)
    return written.getvalue()
