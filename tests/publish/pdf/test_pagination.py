"""Figures move and pages are made again, so check many arrangements for anything lost or stale."""

import random
import re

import pytest

from dicepress.publish.pdf import rulebook
from publish.pdf import printed as checks
from publish.pdf.printed import Printed
from publish.pdf.samples import book, chapter, chart, grid, paragraph, place


def shuffled_book(seed, blocks):
    chooser = random.Random(seed)
    kinds = ["text", *chooser.choices(["text", "text", "heading", "table", "chart"], k=blocks)]
    html, figures = [], []
    for n, kind in enumerate(kinds):
        if kind == "heading":
            html.append(f'<h2 id="at{n}">Part{n}x</h2>')
        if kind in ("text", "heading"):
            target = chooser.choice([i for i, each in enumerate(kinds) if each != "text"])
            html.append(
                paragraph(n, chooser.randint(10, 120)).replace(
                    "</p>",
                    f' <a class="xref" href="#at{target}">to{target}</a> '
                    f'<span id="m{n}" data-term="term{"abcdef"[n % 6]}">mark{n}x</span></p>',
                )
            )
        else:
            figure = (
                chart(f"at{n}") if kind == "chart" else grid(f"at{n}", chooser.randint(3, 30), 2)
            )
            figures.append(figure)
            html.append(place(figure))
    return book(chapter("Maze", "".join(html), figures)), kinds


@pytest.mark.parametrize(
    ("seed", "blocks"),
    [(0, 16), *(pytest.param(n, 40, marks=pytest.mark.slow) for n in range(1, 9))],
)
def test_moving_figures_loses_nothing_and_keeps_references_true(seed, blocks):
    manuscript, kinds = shuffled_book(seed, blocks)
    printed = Printed(rulebook(manuscript, "screen"))
    assert printed.warnings == ()
    texts = [n for n, kind in enumerate(kinds) if kind in ("text", "heading")]
    assert [int(n) for n in re.findall(r"Begin(\d+)x", printed.text)] == texts
    assert [int(n) for n in re.findall(r"mark(\d+)x", printed.text)] == texts
    assert re.findall(r"Table (at\d+)", printed.text) == [each.id for each in manuscript.figures]
    for target, page in re.findall(r"to(\d+) \(p\. (\d+)\)", printed.text):
        assert int(page) == printed.page_of(f"at{target}")
    for n in texts:
        assert printed.page_of(f"m{n}") == printed.page_with(f"mark{n}x")
    checks.assert_contents_are_true(printed, manuscript)
    checks.assert_index_is_true(printed, manuscript)
    checks.assert_tables_are_whole(printed, manuscript.figures)
    checks.assert_text_is_inside(printed, margin=11)
