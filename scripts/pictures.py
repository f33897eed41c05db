"""The README's pictures, from a build of the shipped book: pictures.py BUILD OUT."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

HEADING = "Exchanges in play"
SITE_PAGE = "odds.html"
DESK, MARGIN = "#d9d4cc", 28


def spread(rulebook: Path) -> Image.Image:
    """The two facing pages round a heading. The contents list it first, so take its last page."""
    pages = enumerate(PdfReader(rulebook).pages, 1)
    number = [number for number, page in pages if HEADING in page.extract_text()][-1]
    left, right = (page_picture(rulebook, number - number % 2 + side) for side in (0, 1))
    picture = Image.new("RGB", (left.width * 2 + MARGIN * 2 + 2, left.height + MARGIN * 2), DESK)
    picture.paste(left, (MARGIN, MARGIN))
    picture.paste(right, (MARGIN + left.width + 2, MARGIN))
    return picture


def page_picture(pdf: Path, number: int) -> Image.Image:
    only = ["-f", str(number), "-l", str(number)]
    return Image.open(io.BytesIO(subprocess.check_output(["pdftoppm", "-r", "110", *only, pdf])))


def screenshot(page_file: Path) -> Image.Image:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1340, "height": 965})
        page.goto(page_file.resolve().as_uri())
        page.evaluate("document.fonts.ready")
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


if __name__ == "__main__":
    build, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    pictures = {
        "spread": spread(build / "rulebook.pdf"),
        "site": screenshot(build / "site" / SITE_PAGE),
    }
    for name, picture in pictures.items():
        picture.quantize(255).save(out / f"{name}.png", optimize=True)
