from dicepress.publish.pdf.internals.layout import with_full_pages

TEXT = "Before you develop or ease, look up the target, which is a <b>blind alley</b>."


def test_no_width_leaves_the_first_word_alone_or_loses_any():
    from weasyprint import HTML

    paragraphs = "".join(f'<p style="width: {width}px">{TEXT}</p>' for width in range(250, 520))
    style = "@page { size: 900px 50000px } p { font: 13px serif; hyphens: auto }"
    source = HTML(string=f'<html lang="en"><style>{style}</style>{paragraphs}')
    [page] = with_full_pages(source.render).pages
    [html] = page._page_box.children
    for paragraph in html.children[0].children:
        lines = [
            "".join(getattr(box, "text", "") for box in line.descendants())
            for line in paragraph.children
        ]
        assert len(lines[0].split()) > 5
        assert all(line.width <= paragraph.width + 0.01 for line in paragraph.children)
        assert " ".join(lines).replace("‐ ", "") == TEXT.replace("<b>", "").replace("</b>", "")
