"""Each private part is taken from Dicepress in turn, while WeasyPrint keeps the use of it."""

import sys
from pkgutil import resolve_name
from types import ModuleType

import pytest

from dicepress.publish.pdf import pango, sheet
from dicepress.publish.pdf.internals.hooks import go_without
from publish.pdf.printed import Printed
from publish.pdf.samples import book, chapter, chart, paragraph, place


def take_away(monkeypatch, target):
    pango.show_homebrew()
    place, _, name = target.rpartition(".")
    owner = resolve_name(place)

    def unless_ours(value):
        if sys._getframe(2).f_globals["__name__"].startswith("dicepress"):
            raise AttributeError(name)
        return value

    if isinstance(owner, ModuleType):
        without = ModuleType(place)
        vars(without).update({key: value for key, value in vars(owner).items() if key != name})
        without.__getattr__ = lambda wanted: unless_ours(getattr(owner, wanted))
        monkeypatch.setitem(sys.modules, place, without)
    elif name in vars(owner):
        moved = vars(owner)[name]

        def find(self, wanted):
            return moved.__get__(self) if wanted == name else object.__getattribute__(self, wanted)

        monkeypatch.delattr(owner, name)
        monkeypatch.setattr(owner, "__getattr__", find, raising=False)
    else:
        hidden = property(
            lambda self: unless_ours(vars(self)[name]),
            lambda self, value: vars(self).update({name: value}),
        )
        monkeypatch.setattr(owner, name, hidden, raising=False)


@pytest.mark.parametrize(
    ("target", "feature"),
    [
        ("weasyprint.layout.page.remake_page", "full pages."),
        ("weasyprint.layout.inline.split_first_line", "full lines"),
        ("weasyprint.layout.LayoutContext.broken_out_of_flow", "full pages and lines"),
        ("weasyprint.document.Page._page_box", "fitted tables"),
        ("weasyprint.text.fonts.get_font_description", "the checks"),
        ("weasyprint.formatting_structure.boxes.Box.element_tag", "its links"),
        ("pydyf.PDF.page_references", "a shortcut"),
        ("pydyf.PDF.pages", "a shortcut"),
        ("pydyf.PDF.objects", "its lists"),
    ],
)
def test_without_a_private_part_the_pdf_is_still_whole(monkeypatch, caplog, target, feature):
    figure = chart("curve")
    html = '<ul><li><p style="font-family: No Such Face"><a href="#one">Up</a></p></li></ul>'
    one = chapter("One", html + place(figure) + paragraph(1), [figure])
    take_away(monkeypatch, target)
    printed = Printed(sheet(book(), one, "one.pdf"))
    assert all(text in printed.text for text in ("Up", "Table curve", "Begin1x", "end1x"))
    assert caplog.text.count(feature) == 1
    go_without.cache_clear()
