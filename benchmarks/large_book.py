"""A book of 1,000 short entries in nested folders, beside one of 100: time, memory and size.

Run it with --no-pdf to leave out the PDFs, which take most of its time.
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import run

SIZES = (100, 1000)
FOLDERS = [
    *(f"2 Bestiary/{kind}" for kind in ("Beasts", "Spirits", "Undead", "Vermin")),
    *(f"3 Spells/{art}/Circle {n}" for art in ("Bog lore", "Lamp lore") for n in (1, 2, 3)),
]
WORDS = """the a of and in it its when each any marsh lantern reed bite rolls damage turn night
travellers follows hides beneath cold light until dawn strikes armour""".split()  # noqa: SIM905
SOUNDS = ["ash", "bog", "cor", "dun", "el", "fen", "gor", "hol", "ith", "mur", "os", "tar", "wyn"]


def write_book(folder: Path, entries: int) -> Path:
    chance = random.Random(entries)

    def prose(sentences: int) -> str:
        made = (" ".join(chance.choices(WORDS, k=chance.randint(8, 16))) for _ in range(sentences))
        return " ".join(f"{each.capitalize()}." for each in made)

    files = {
        "book.toml": 'title = "Marsh Lights"\n',
        "chapters/README.md": f"# Introduction\n\n{prose(9)}\n",
    }
    for number, title in enumerate(("The basics", "Fighting", "Travel"), 1):
        sections = (f"## {each} {title.lower()}\n\n{prose(18)}\n" for each in ("On", "More on"))
        files[f"chapters/1 Rules/{number} {title}.md"] = f"# {title}\n\n" + "\n".join(sections)
    names = [(a + b + c).capitalize() for a in SOUNDS for b in SOUNDS for c in SOUNDS]
    names = chance.sample(names, entries)
    for number, name in enumerate(names):
        files[f"chapters/{FOLDERS[number % len(FOLDERS)]}/{name}.md"] = (
            f"# {name}\n\n*Level {number % 9 + 1}*\n\n{prose(3)} "
            f"See [[{chance.choice(names)}]].\n\n"
            f"## In play\n\nIt succeeds {{{{ dice('2d6').at_least({number % 9 + 3}) }}}} of the "
            f"time. {prose(2)}\n"
        )
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def build(book: Path, *arguments: str) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and peak megabytes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = run(["build", *arguments, "--strict"], book)
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return done.seconds, cpu, done.megabytes


def weasyprint_alone(book: Path) -> None:
    """Print the CPU seconds for the same HTML, with none of Dicepress's steps round it."""
    import weasyprint

    from dicepress.book.book import open_book
    from dicepress.manuscript.chapters import write_manuscript
    from dicepress.publish import pdf

    class TakenError(BaseException):
        pass

    def take(**source: object) -> None:
        raise TakenError(source)

    plain, weasyprint.HTML = weasyprint.HTML, take
    try:
        pdf.rulebook(write_manuscript(open_book(book, [])))
    except TakenError as taken:
        source = taken.args[0]
    weasyprint.HTML, began = plain, time.process_time()
    fonts = weasyprint.text.fonts.FontConfiguration()
    document = plain(**source).render(font_config=fonts, presentational_hints=True)
    document.write_pdf(pdf_variant="pdf/ua-1")
    print(time.process_time() - began, len(document.pages))


def measure(book: Path, *, with_pdf: bool) -> dict[str, str]:
    took = "{:.1f} s ({:.1f} s of CPU), {:.0f} MB"
    found = {"Site without its PDF": took.format(*build(book, "site", "--no-pdf"))}
    size = sum(path.stat().st_size for path in (book / "build/site").rglob("*"))
    found["The site's size"] = f"{size / 1e6:.1f} MB"
    with min(book.glob("chapters/2*/*/*.md")).open("a", encoding="utf-8") as entry:
        entry.write("\nThis sentence is new.\n")
    found["The same, one entry edited"] = took.format(*build(book, "site", "--no-pdf"))
    if with_pdf:
        found["PDF"] = took.format(*(ours := build(book, "rulebook")))
        command = [sys.executable, __file__, "--alone", str(book)]
        seconds, pages = map(float, subprocess.check_output(command).split())
        found["Against WeasyPrint alone"] = f"{ours[1] / seconds:.2f}× for {pages:.0f} pages"
    return found


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DICEPRESS_CACHE"] = f"{scratch}/cache"
        books = [write_book(Path(scratch, str(size)), size) for size in SIZES]
        small, large = (measure(book, with_pdf="--no-pdf" not in sys.argv) for book in books)
    print("| | 100 entries | 1,000 entries | Goal for 1,000 |\n|---|--:|--:|--:|")
    for job, goal in zip(small, ("20 s", "50 MB", "5 s", "1,200 MB", "1.3×"), strict=False):
        print(f"| {job} | {small[job]} | {large[job]} | {goal} |")


if __name__ == "__main__":
    weasyprint_alone(Path(sys.argv[2])) if "--alone" in sys.argv else main()
