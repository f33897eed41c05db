"""The site in a browser: served under a sub-path, and opened from a folder."""

import os
import random
import threading
from fractions import Fraction
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from dicepress import dice
from dicepress.book.book import open_book
from dicepress.core.resources import SHIPPED_BOOK
from dicepress.dice.pool import Pool
from dicepress.manuscript.chapters import write_manuscript
from dicepress.publish.website import website
from dicepress.values.display import number, percent
from sample_figures import AWKWARD, LONG
from sample_site import DOWNLOADS, chapter, full_manuscript, manuscript

pytestmark = pytest.mark.browser

BOOKS = {
    "game": full_manuscript(),
    "pale": full_manuscript(accent="#ffe14d"),
    "middling": full_manuscript(accent="#7a7a7a"),
    "german": manuscript(chapter("rules", "Regeln", "<p>Zwei Würfeln.</p>"), language="de"),
}
PAGES = ("index", "rules", "odds", "tools", "downloads")


def save(book, folder):
    for path, data in website(book, DOWNLOADS).files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("my games")
    for name, book in BOOKS.items():
        save(book, root / name)
    return root


@pytest.fixture(scope="module")
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def visit(page, served, folder):
    """Opens a page. The test fails on a console error or any request outside that site."""
    faults, bases = [], []

    def screen(route):
        if route.request.url.startswith(tuple(bases)):
            route.continue_()
        else:
            faults.append(route.request.url)
            route.abort()

    def go(name, where="served", book="game"):
        bases.append(f"{served if where == 'served' else folder.as_uri()}/{book}/site/")
        page.goto(bases[-1] + (name if "." in name else f"{name}.html"))
        return page

    page.route("**/*", screen)
    page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    yield go
    assert faults == []


def shown(tool, name):
    return tool.locator(f'[data-show="{name}"]').first.text_content()


def overflowing(page):
    """The theme hides what runs off the side, so each element is measured."""
    return page.evaluate("""async () => {
        for (const each of document.querySelectorAll("article details")) each.open = true;
        await document.fonts.ready;
        return [...document.querySelectorAll("article :not(.scroll *, svg *, .headerlink)")]
            .filter((each) => each.getBoundingClientRect().right > innerWidth)
            .map((each) => each.outerHTML.slice(0, 80));
    }""")


def serious_findings(page):
    if "AXE_CORE" not in os.environ:
        pytest.fail("Set AXE_CORE to the folder of npm's axe-core package, as nox -s browser does.")
    page.evaluate(Path(os.environ["AXE_CORE"], "axe.min.js").read_text(encoding="utf-8"))
    return [
        (each["id"], node["html"][:100], node["failureSummary"][:250])
        for each in page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        for node in each["nodes"][:3]
        if each["impact"] in ("serious", "critical")
    ]


def search(page, words):
    page.locator(".md-search__input").click()
    page.keyboard.type(words)
    result = page.locator(".md-search-result__link:visible").last
    result.wait_for()
    return result


@pytest.mark.parametrize("where", ["served", "folder"])
def test_search_finds_a_rule(visit, where):
    page = visit("index", where)
    search(page, "forfeit")
    page.locator('.md-search-result__link[href*="#opening"]').click()
    page.wait_for_url("**/game/site/rules.html?h=forfeit#opening")
    assert page.locator("article mark").first.text_content() == "forfeit"


@pytest.mark.parametrize("where", ["served", "folder"])
def test_search_works_in_the_books_language(visit, where):
    assert "Regeln" in search(visit("index", where, "german"), "Würfeln").text_content()


def test_search_shows_a_title_as_typed(visit):
    page = visit("index")
    search(page, "oak")
    result = page.locator('.md-search-result__link[href*="tools.html"] h1')
    assert result.text_content() == AWKWARD[0]


@pytest.mark.parametrize("where", ["served", "folder"])
def test_no_page_scrolls_sideways_on_a_phone(visit, page, where):
    page.set_viewport_size({"width": 375, "height": 700})
    for name in PAGES:
        visit(name, where)
        assert overflowing(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.evaluate("[...document.fonts].some((font) => font.status === 'loaded')")


@pytest.mark.parametrize(
    ("book", "scheme", "width"),
    [
        ("game", "light", 1280),
        ("game", "dark", 375),
        ("pale", "light", 375),
        ("pale", "dark", 1280),
        ("middling", "light", 1280),
    ],
)
def test_axe_finds_nothing_serious(visit, page, book, scheme, width):
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    for name in PAGES if book == "game" else ("index", "tools"):
        assert serious_findings(visit(name, book=book)) == [], name


def test_the_shipped_book_suits_a_phone_and_axe(visit, page, folder):
    save(write_manuscript(open_book(SHIPPED_BOOK)), folder / "shipped")
    page.set_viewport_size({"width": 375, "height": 700})
    names = sorted(path.name for path in (folder / "shipped" / "site").glob("*.html"))
    assert len(names) > 10
    for name in names:
        visit(name, book="shipped")
        assert serious_findings(page) + overflowing(page) == [], name


def test_charts_follow_the_scheme(visit):
    page = visit("odds")
    bar = page.locator('#two-dice svg:visible path[fill*="bar-0"]').first
    light = bar.evaluate("(bar) => getComputedStyle(bar).fill")
    page.get_by_title("Switch to dark").click()
    page.locator('body[data-md-color-scheme="slate"]').wait_for()
    assert light == "rgb(168, 50, 30)" != bar.evaluate("(bar) => getComputedStyle(bar).fill")


def test_the_calculator_equals_the_engine(visit):
    seeded = random.Random(6)
    cases = []
    for _ in range(400):
        pool = Pool(seeded.choices([2, 3, 4, 6, 6, 6, 8, 10, 12, 20], k=seeded.randint(1, 10)))
        cases.append((pool, seeded.randint(1, len(pool))))
    cases += [(Pool([20] * 30), 15), (Pool([100] * 4 + [6]), 3), (Pool([1, 1, 4]), 2)]
    counted = visit("tools").evaluate(
        """(cases) => cases.map(([sizes, keep]) => {
            const { roll, fraction, percent } = dicepress.odds, made = roll(sizes, keep);
            return Array.from({ length: made.highest + 2 }, (_, total) => made.atLeast(total))
                .map((ways) => [fraction(ways, made.rolls), percent(ways, made.rolls, 1)]);
        })""",
        [[list(pool.sizes), keep] for pool, keep in cases],
    )
    for (pool, keep), rows in zip(cases, counted, strict=True):
        best = pool.best(keep)
        chances = [best.at_least(total) for total in range(sum(pool.sizes[-keep:]) + 2)]
        assert rows == [[str(Fraction(each)), percent(each, 1)] for each in chances], (pool, keep)


@pytest.mark.parametrize("where", ["served", "folder"])
def test_the_calculator_works_by_keyboard_and_keeps_its_state_in_the_address(visit, where):
    page = visit("tools", where)
    tool = page.locator("#tool-calculator")
    assert (shown(tool, "chance"), shown(tool, "exact")) == ("80.2%", "65/81")
    tool.get_by_label("Add a die: d8").focus()
    for key in ("Enter", "Tab", "Space", "Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert shown(tool, "pool") == "3d6+d8+d10"
    assert page.evaluate("document.activeElement.ariaLabel") == "Remove: d6"
    tool.get_by_label("Number to beat", exact=True).fill("9")
    tool.get_by_label("Dice kept", exact=True).press("ArrowUp")
    best = Pool.parse("3d6+d8+d10").best(2)
    expected = [str(Fraction(best.beats(9))), percent(best.beats(9), 1), number(best.mean)]
    assert [shown(tool, name) for name in ("exact", "chance", "mean")] == expected
    page.wait_for_url("**/tools.html?pool=3d6%2Bd8%2Bd10&target=9&keep=2#tool-calculator")
    page.reload()
    assert [shown(tool, name) for name in ("exact", "chance", "mean")] == expected
    assert tool.locator(".curve .point").count() == 18


def test_a_second_calculator_has_its_own_rules_and_state(visit):
    page = visit("tools.html?pool-2=2d6+d100&target-2=60")
    assert shown(page.locator("#tool-calculator"), "exact") == "65/81"
    assert shown(page.locator("#tool-calculator-2"), "exact") == str(
        Fraction(dice("2d6+d100").at_least(60))
    )


@pytest.mark.parametrize("query", ["pool=999d6", "pool=2d7&keep=0", "pool=<b>&target=-1&keep=x"])
def test_a_mangled_address_gives_the_books_own_start(visit, query):
    assert shown(visit(f"tools.html?{query}").locator("#tool-calculator"), "exact") == "65/81"


def test_the_calculator_copes_with_an_empty_and_a_full_pool(visit):
    tool = visit("tools.html?pool=30d6&keep=all&target=179").locator("#tool-calculator")
    tool.get_by_label("Add a die: d6").click(force=True)
    assert [shown(tool, name) for name in ("pool", "chance", "exact")] == [
        "30d6",
        "<0.1%",
        f"1/{6**30}",
    ]
    tool.get_by_text("Clear").click()
    assert shown(tool, "chance") == "–"
    tool.get_by_label("Add a die: d20").click()
    tool.locator(".curve").click(position={"x": 5, "y": 50})
    assert (shown(tool, "target"), shown(tool, "chance")) == ("0", "100.0%")


def test_the_matchup_picker_shows_both_openings(visit):
    page = visit("tools")
    tool = page.locator("#tool-matchups")

    def outcomes():
        names = ("opener", "first", "second", "rolls")
        return [[shown(each, name) for name in names] for each in tool.locator(".outcome").all()]

    assert outcomes() == [[LONG[0], "32%", "68%", "4.0"], [LONG[1], "50%", "50%", "4.2"]]
    tool.get_by_label("One side").press("ArrowDown")
    page.wait_for_url("**#tool-matchups")
    page.reload()
    assert outcomes() == [[AWKWARD[0], "42%", "58%", "4.1"], [LONG[1], "49%", "51%", "4.2"]]
