import http.client
import signal
from urllib.parse import urlsplit

import pytest

from books import write_book, write_files
from in_a_browser import serving

pytestmark = pytest.mark.browser

CHAPTER = "# One\n\nArmour {{ rules.x.armour }}, luck {{ own.luck() }}.\n"
MECHANIC = "class Questions:\n    def luck(self):\n        return %d\n"
PATIENCE = 30_000


@pytest.fixture
def served(tmp_path):
    files = {"own.py": MECHANIC % 1}
    write_book(tmp_path, CHAPTER, "[x]\narmour = 2", 'mechanics = ["own.py"]', files)
    with serving(tmp_path) as running:
        yield running


def test_each_kind_of_save_reloads_the_page_and_an_error_passes(served, page, tmp_path):
    server, address = served
    page.set_default_timeout(PATIENCE)
    page.goto(f"{address}one.html")
    saves = [
        ("chapters/one.md", CHAPTER.replace("Armour", "Plate"), "Plate 2, luck 1."),
        ("rules.toml", "[x]\narmour = 3", "Plate 3, luck 1."),
        ("own.py", MECHANIC % 5, "Plate 3, luck 5."),
        ("rules.toml", "[x]\narmor = 4", "Did you mean 'armor'?"),
        ("rules.toml", "[x]\narmour = 4", "Plate 4, luck 5."),
        ("site/extra.js", "document.querySelector('h1').after('Own script')", "Own script"),
    ]
    for file, text, shown in saves:
        write_files(tmp_path, {file: text})
        page.get_by_text(shown).first.wait_for()
    assert page.locator("#dicepress-error").count() == 0

    server.send_signal(signal.SIGINT)
    _, errors = server.communicate(timeout=10)
    assert (server.returncode, "chapters/one.md, line 3" in errors) == (0, True)


def test_the_preview_gives_only_the_site_and_only_under_its_own_name(served):
    address = urlsplit(served[1])
    assert address.hostname == "127.0.0.1"

    def status(path, host="localhost"):
        connection = http.client.HTTPConnection(address.hostname, address.port)
        connection.request("GET", path, headers={"Host": host})
        try:
            return connection.getresponse().status
        finally:
            connection.close()

    assert [status("/"), status("/../book.toml"), status("/", "other.example")] == [200, 404, 403]


def test_the_page_follows_a_renamed_chapter_and_says_when_it_is_gone(served, page, tmp_path):
    page.set_default_timeout(PATIENCE)
    page.goto(f"{served[1]}one.html")
    for old, new in [("one", "first"), ("first", "start")]:
        (tmp_path / f"chapters/{old}.md").rename(tmp_path / f"chapters/{new}.md")
        page.wait_for_url(f"**/{new}.html")
    write_files(tmp_path, {"chapters/other.md": "# Elsewhere\n\nNothing alike."})
    page.get_by_role("link", name="Elsewhere").first.wait_for()
    (tmp_path / "chapters/start.md").unlink()
    page.get_by_text("Armour 2").wait_for(state="detached")
    page.get_by_role("link", name="Elsewhere").first.click()
    page.wait_for_url("**/other.html")
    assert page.get_by_text("Nothing alike.").is_visible()
