"""A drawing as SVG, with real text."""

import base64
import re
import string

from markupsafe import escape

from dicepress.figures.charts.drawing import BOLD, Drawing, Patch, Point, Stroke, Words
from dicepress.figures.style.colours import paint
from dicepress.figures.style.fonts import embeddable, face, family
from dicepress.figures.style.look import Look

EDGE_WIDTH = 0.7
# Most charts need no other letters, and so share one cut of the font.
_USUAL_LETTERS = frozenset(string.printable + "−–—×…’‘“”·")


def inline_svg(drawing: Drawing, alt: str, css_class: str) -> str:
    """For a web page, whose stylesheet gives the inks and the type."""
    return (
        f'<svg class="{css_class}" role="img" aria-label="{_text(alt)}" '
        f'viewBox="0 0 {drawing.width:g} {drawing.height:.1f}">{_marks(drawing, None)}</svg>'
    )


def svg_file(drawing: Drawing, title: str, alt: str, margin: float = 0) -> bytes:
    """A file of its own. With a margin it also carries its paper and its letters."""
    width, height = drawing.width + 2 * margin, drawing.height + 2 * margin
    corner = f"{0 - margin:g}"
    paper = f'<rect x="{corner}" y="{corner}" width="{width:g}" height="{height:.1f}" fill="#fff"/>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}pt" height="{height:.1f}pt" '
        f'viewBox="{corner} {corner} {width:g} {height:.1f}" role="img" '
        f"""font-family="'{family(drawing.look, "sans")}', sans-serif">"""
        f"<title>{_text(title)}</title><desc>{_text(alt)}</desc>"
        f"{_font_faces(drawing) + paper if margin else ''}{_marks(drawing, drawing.look)}</svg>\n"
    ).encode()


def _font_faces(drawing: Drawing) -> str:
    used = (mark.text for mark in drawing.marks if isinstance(mark, Words))
    letters = "".join(sorted(_USUAL_LETTERS.union(*used)))
    rules = []
    for weight in (400, BOLD):
        font = face(drawing.look, "sans", weight)
        data = base64.b64encode(embeddable(font.data, letters)).decode()
        rules.append(
            f"@font-face{{font-family:'{font.family}';font-weight:{weight};"
            f"src:url(data:font/woff;base64,{data})}}"
        )
    return f"<style>{''.join(rules)}</style>"


def _text(text: str) -> str:
    """XML has no way to write control characters."""
    return str(escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text)))


def _path(points: tuple[Point, ...]) -> str:
    return "M" + "L".join(f"{round(x, 2):g} {round(y, 2):g}" for x, y in points)


def _marks(drawing: Drawing, look: Look | None) -> str:
    return "".join(_mark(mark, look) for mark in drawing.marks)


def _mark(mark: Stroke | Patch | Words, look: Look | None) -> str:
    colour = paint(mark.ink, look)
    if isinstance(mark, Stroke):
        dashes = f' stroke-dasharray="{" ".join(map(str, mark.dashes))}"' if mark.dashes else ""
        return (
            f'<path d="{_path(mark.points)}" fill="none" stroke="{colour}" '
            f'stroke-width="{mark.width:g}" stroke-linejoin="round"{dashes}/>'
        )
    if isinstance(mark, Patch):
        edge = f' stroke="{paint(mark.edge, look)}" stroke-width="{EDGE_WIDTH}"'
        end = f"><title>{_text(mark.tip)}</title></path>" if mark.tip and look is None else "/>"
        return f'<path d="{_path(mark.points)}z" fill="{colour}"{edge * (mark.edge != "none")}{end}'
    x, y = f"{mark.x:.1f}", f"{mark.y:.1f}"
    extras = f' text-anchor="{mark.anchor}"' if mark.anchor != "start" else ""
    extras += f' font-weight="{BOLD}"' if mark.bold else ""
    extras += f' transform="rotate({-mark.turn:g} {x} {y})"' if mark.turn else ""
    return (
        f'<text x="{x}" y="{y}" font-size="{mark.size:.3g}" fill="{colour}"{extras}>'
        f"{_text(mark.text)}</text>"
    )
