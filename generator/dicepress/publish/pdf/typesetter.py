"""One PDF in the making: from a layout to pages, and from pages to bytes."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from dicepress.core.errors import DicepressError
from dicepress.figures.style.colours import inks, mix
from dicepress.figures.style.dice_3d import facets, numeral
from dicepress.manuscript.manuscript import Chapter, Manuscript
from dicepress.publish.pdf import faults, pango, wide_tables
from dicepress.publish.pdf.geometry import Geometry
from dicepress.publish.pdf.internals import (
    hooks,
    layout,
    long_books,
    page_faults,
    table_widths,
    tagging,
)
from dicepress.publish.pdf.markup import Columns, prepare
from dicepress.publish.pdf.resources import BASE, Resources
from dicepress.publish.pdf.typefaces import typefaces
from dicepress.publish.templates import render

# WeasyPrint's log, and our step in its page loop, belong to the whole process.
_ONE_AT_A_TIME = threading.RLock()


class Typesetter:
    def __init__(
        self,
        manuscript: Manuscript,
        chapters: tuple[Chapter, ...],
        file: str,
        *,
        greyscale: bool,
        chart_width: float,
        columns: Columns | None = None,
    ) -> None:
        if problem := pango.pango_problem():
            raise DicepressError(problem)
        pango.show_homebrew()
        from weasyprint.text.fonts import FontConfiguration

        look = replace(manuscript.look, greyscale=greyscale or manuscript.look.greyscale)
        self.manuscript = replace(manuscript, look=look)
        self.file, self.columns = file, columns
        self.resources = Resources(self.manuscript, chapters)
        self.texts, self.warnings = prepare(
            chapters, self.manuscript, self.resources, chart_width, columns
        )
        self._typefaces = typefaces(look, manuscript.settings.right_to_left)
        self._font_config = FontConfiguration()
        self._fonts = [
            {"role": face.role, "family": face.family, "weight": face.weight}
            | {"italic": face.italic, "url": self.resources.add(f"fonts/{number}", face.data)}
            for number, face in enumerate(self._typefaces)
        ]

    def draw(self, template: str, name: str, **values: object) -> str:
        """Fill in an SVG layout, and give the drawing's address."""
        drawing = self.render(template, facets=facets, mix=mix, numeral=numeral, **values)
        return self.resources.add(name, drawing)

    def lay_out(self, template: str, page: Geometry, **values: object) -> Any:
        """A WeasyPrint document, whose `complaints` count only if it is written."""
        from weasyprint import HTML

        style = self.render("page.css", page=page, fonts=self._fonts)
        page_css = self.resources.add("page.css", style)
        html = self.render(template, page=page, page_css=page_css, **values)
        with self._listening() as complaints:
            source = HTML(string=html, base_url=BASE, url_fetcher=self.resources.fetcher())
            document = layout.with_full_pages(
                lambda: source.render(
                    font_config=self._font_config, pdf_forms=True, presentational_hints=True
                )
            )
        document.complaints = complaints
        return document

    def with_tables_fitted(self, lay_out: Callable[[], Any]) -> Any:
        """Lay out again while a table is too wide. This ends, as each has only three steps."""
        while True:
            document = lay_out()
            found = table_widths.overflows(document)
            changed = [self._narrow(text.body, text.file, found) for text in self.texts]
            if not any(changed):
                return document

    def _narrow(self, body: Any, file: str, found: dict[str, wide_tables.Overflow]) -> bool:
        changed, squeezed = wide_tables.narrow(
            body, found, self.manuscript.settings.word("continued")
        )
        self.warnings += [
            f"{file}: The table '{name}' is too wide for the page, so its words are broken. "
            "Give it fewer columns or shorter words."
            for name in squeezed
        ]
        return changed

    def write(self, document: Any, *, tagged: bool, for_press: bool = False) -> bytes:
        with hooks.optional("the checks of its text, fonts and pictures"):
            self.warnings += page_faults.on_pages(
                document, self._typefaces, self.file, for_press=for_press
            )
        tagging.keep_tagged_links(document)
        if for_press:
            for page in document.pages:
                page.links, page.forms = [], {None: []}
        with self._listening() as complaints:
            variant = "pdf/ua-1" if tagged else None
            pdf: bytes = document.write_pdf(pdf_variant=variant, finisher=tagging.finish)
        records = [*document.complaints, *complaints]
        self.warnings += faults.from_log(records, self._sources(), self.file)
        return pdf

    def render(self, template: str, **values: object) -> str:
        look = self.manuscript.look
        shared = {"ink": inks(look), "greyscale": look.greyscale, "theme": look.theme}
        return render(f"print/{template}", self.manuscript, **shared | values)

    def _sources(self) -> dict[str, str]:
        own = {
            path: data.decode(errors="ignore")
            for path, data in self.manuscript.assets.items()
            if path.startswith("templates/print/") and path.endswith((".css", ".html", ".svg"))
        }
        return own | {text.file: text.chapter.page.html for text in self.texts}

    def _blame(self, error: Exception) -> Exception:
        """WeasyPrint fails on some valid CSS. That is a bug of ours unless the book has its own."""
        styled = [
            file
            for file, text in self._sources().items()
            if file.startswith("templates/") or ' style="' in text
        ]
        if not styled:
            return RuntimeError(f"WeasyPrint could not make {self.file}.")
        return DicepressError(
            f"WeasyPrint could not make {self.file} ({type(error).__name__}: {error}).",
            fix=f"Take out the styles in {', '.join(styled)}, one at a time, to find the cause.",
        )

    @contextmanager
    def _listening(self) -> Iterator[list[logging.LogRecord]]:
        with _ONE_AT_A_TIME, long_books.in_step_with_length(), faults.logged() as records:
            # A variable font is otherwise stamped with the time at which it was embedded.
            had_date = "SOURCE_DATE_EPOCH" in os.environ
            os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
            try:
                yield records
            except Exception as error:
                raise self._blame(error) from error
            finally:
                if not had_date:
                    del os.environ["SOURCE_DATE_EPOCH"]
