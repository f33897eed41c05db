"""Time the workbench in Chromium: from a key or a save to the page showing what follows."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright
from timing import DICEPRESS

from dicepress.core.resources import SHIPPED_BOOK, TEMPLATES

# Resolves with the milliseconds from the key to the frame in which the page has all of its answer.
FOLLOWED = """(input) => new Promise((done) => {
    const [main, began] = [document.querySelector("main"), performance.now()];
    input.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp" }));
    const isDone = () => main.ariaBusy === "false";
    const look = () => isDone() ? done(performance.now() - began) : requestAnimationFrame(look);
    look();
})"""


@contextmanager
def workbench(browser: Browser, book: Path) -> Iterator[Page]:
    command = [*DICEPRESS, "serve", "--port", "0"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, cwd=book, **streams) as server, browser.new_page() as page:
        try:
            page.set_default_timeout(300_000)
            page.goto(next(line for line in server.stdout if "workbench" in line).split()[-1])
            page.locator(".aim").first.wait_for()
            time.sleep(3)  # A designer reads the page, and meanwhile the libraries load.
            yield page
        finally:
            server.terminate()


def turn(page: Page, rule: str, times: int) -> float:
    """Each value is new, so that no answer is stored."""
    field = page.locator(f'[data-rule="{rule}"] input')
    return median(field.evaluate(FOLLOWED) for _ in range(times)) / 1000


def pages_after_a_save(page: Page, chapter: Path) -> float:
    """To the last page, of the chapter that `chapter` is the file of."""
    page.get_by_text("As printed").click()
    page.select_option("#chapter", chapter.stem.lstrip("0123456789-"))
    times = []
    for number in range(3):
        page.locator("main[aria-busy=false]").wait_for()
        time.sleep(3)
        began = time.perf_counter()
        with chapter.open("a", encoding="utf-8") as file:
            file.write(f"\nSentence number {number} is new.\n")
        page.locator("#spreads .stale").first.wait_for()
        page.wait_for_function("() => !document.querySelector('#spreads .stale')")
        times.append(time.perf_counter() - began)
    return median(times)


def row(what: str, seconds: float, goal: str = "") -> None:
    print(f"| {what} | {seconds:.2f} s | {goal} |", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.environ["DICEPRESS_CACHE"] = f"{scratch}/cache"
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        print("| The workbench | Measured | Goal |\n|---|--:|--:|")
        book = shutil.copytree(TEMPLATES / "starter", Path(scratch, "starter"))
        with workbench(browser, book) as page:
            row("Starter book, a rule that moves a table", turn(page, "tests.hard", 5), "0.3 s")
            row("Starter book, one that moves a chart too", turn(page, "skill.expert", 5), "0.3 s")
            saved = pages_after_a_save(page, book / "chapters/2-odds.md")
            row("Starter book, printed pages after a save", saved, "3 s")
        book = shutil.copytree(SHIPPED_BOOK, Path(scratch, "shipped"))
        with workbench(browser, book) as page:
            saved = pages_after_a_save(page, min(book.glob("chapters/[0-9]*stakes*.md")))
            row("Shipped book, the pages of Stakes after a save", saved, "3 s")
            page.get_by_text("What moved").click()
            row("Shipped book, all that a new ante moves", turn(page, "stakes.ante", 1))


if __name__ == "__main__":
    main()
