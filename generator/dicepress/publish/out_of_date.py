"""Which outputs in a folder no longer say what the book says.

Each build notes, for the targets that it made, a fingerprint of what they print and another of the
book's sources. The second serves a later build that did not answer the chapters.
"""

import contextlib
import json
from collections.abc import Collection
from pathlib import Path

from dicepress.book.book import Book
from dicepress.book.folder import OUTPUT_MARK
from dicepress.core.fingerprint import fingerprint
from dicepress.figures.values import Chart, Table
from dicepress.manuscript.manuscript import Manuscript
from dicepress.manuscript.order.files import chapter_files, markdown_in
from dicepress.publish.build import USUAL_TARGETS

_SHEETS = ("quickref", "handouts")


def left_behind(
    out: Path, book: Book, manuscript: Manuscript, made: Collection[str], present: Collection[str]
) -> list[str]:
    """Note the targets just `made`, and say which of the others `present` are out of date."""
    record = out / OUTPUT_MARK / "sources.json"
    earlier = {}
    with contextlib.suppress(OSError, ValueError, TypeError):
        earlier = {name: list(pair) for name, pair in dict(json.loads(record.read_bytes())).items()}
    chapters = [book.folder.read(path) for path in chapter_files(book)]
    sources = fingerprint((book.rules.flat, book.rosters, chapters))
    now = {target: [_printed(book, manuscript, target), sources] for target in made}
    with contextlib.suppress(OSError):
        record.write_text(json.dumps(earlier | now), encoding="utf-8")

    others = [target for target in earlier if target in present and target not in made]
    if manuscript.chapters:
        stale = [t for t in others if earlier[t][:1] != [_printed(book, manuscript, t)]]
    else:
        stale = [each for each in others if earlier[each][1:] != [sources]]
    if not stale:
        return []
    verdict = "are now" if manuscript.chapters and "cards" not in stale else "may now be"
    names = ", ".join(f"{out / each}" if (out / each).is_dir() else each for each in stale)
    command = " ".join(["dicepress build", *(stale if set(stale) - set(USUAL_TARGETS) else ())])
    return [f"These {verdict} out of date: {names}. To mend that, run: {command}"]


def _printed(book: Book, manuscript: Manuscript, target: str) -> str:
    if target == "cards":  # Most builds do not answer them, so their sources stand in.
        designs = [book.folder.read(path) for path in markdown_in(book.folder, "cards")]
        return fingerprint((book.rules.flat, book.rosters, designs, manuscript.look))
    if target in ("tables", "charts"):
        kind = Table if target == "tables" else Chart
        return fingerprint([each for each in manuscript.figures if isinstance(each, kind)])
    texts = {
        "rulebook": manuscript.chapters,
        "epub": manuscript.chapters,
        "quickref": tuple(filter(None, [manuscript.quick_reference])),
        "handouts": manuscript.handouts,
    }.get(target, manuscript.texts)
    if target in _SHEETS:
        texts = tuple(manuscript.alone.get(each.page.file, each) for each in texts)
    settings = manuscript.settings
    tree = () if target in _SHEETS else manuscript.tree
    return fingerprint(
        (texts, tree, settings.title, settings.subtitle, settings.version, manuscript.look)
    )
