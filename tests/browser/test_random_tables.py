import pytest

from books import run, write_book

pytestmark = pytest.mark.browser


def test_a_table_is_rolled_by_its_chances(tmp_path, page):
    chapter = '# One\n{{ random_table("2d6", {"2-4": "Ambush", "5+": "Quiet"}, chances=false) }}'
    book = write_book(tmp_path / "book", chapter)
    assert run("build", "site", "--book", book, "--out", tmp_path / "out").code == 0
    page.goto((tmp_path / "out/site/one.html").as_uri())
    for luck, result in [(0.16, "2–4: Ambush"), (0.17, "5 or more: Quiet")]:
        page.evaluate(f"Math.random = () => {luck}")
        page.get_by_role("button", name="Roll 2d6").click()
        assert page.locator(".roll-bar output").inner_text() == result
        assert result.split(": ")[1] in page.locator("tr.rolled").inner_text()
