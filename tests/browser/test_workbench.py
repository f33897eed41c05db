import shutil

import pytest

from dicepress.core.resources import TEMPLATES
from in_a_browser import serious_findings, serving

pytestmark = pytest.mark.browser


def expect(thing):
    """Playwright is imported late, since the other tests are collected without it."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect(thing)


MORE_RULES = """
[more]
luck = 65%  # how often
bonus = "+1"
share = 0.25
crits = true
steps = [1, 2]
motto = "Fortune favours the bold, \\"they\\" say"
foes = [{ name = "Rat, big", hp = 2 }]

[stakes]
ties = "lose"
"""
RULES = (TEMPLATES / "starter/rules.toml").read_text(encoding="utf-8") + MORE_RULES
QUESTION = "dice(rules.tests.roll).at_least(rules.tests.hard)"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    book = shutil.copytree(TEMPLATES / "starter", tmp_path_factory.mktemp("bench") / "book")
    with serving(book, DICEPRESS_CACHE=str(book.parent / "cache")) as (_, address):
        yield book / "rules.toml", address


@pytest.fixture
def rules(served, page):
    """rules.toml, with the workbench open on it. No script may fail or ask another host."""
    file, address = served
    file.write_bytes(RULES.encode())
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith((address, "data:")) or faults.append(r.url))
    page.set_default_timeout(30_000)
    page.goto(f"{address}workbench/")
    page.locator(".aim").wait_for()
    yield file
    assert faults == []


def field(page, name):
    return page.locator(f'[data-rule="{name}"] :is(input, textarea)').first


def tab_to(page, target):
    for _ in range(60):
        if target.evaluate("each => each === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {target}")


def test_every_kind_of_rule_is_turned_and_saved_by_keyboard(page, rules):
    turns = [
        ("tests.roll", "Shift+ArrowUp", '"2d6"', '"2d8"'),
        ("tests.hard", "ArrowUp", "hard = 8", "hard = 9"),
        ("more.luck", "Shift+ArrowDown", "65%", "55%"),
        ("more.bonus", "ArrowUp", '"+1"', '"+2"'),
        ("more.share", "ArrowUp", "0.25", "0.26"),
        ("more.crits", "Space", "true", "false"),
        ("more.steps", "ArrowDown", "[1, 2]", "[0, 2]"),
        ("more.motto", "Backspace", " say", " sa"),
        ("more.foes", "B", "Rat, big", "B"),
        ("stakes.ties", "ArrowRight", '"lose"', '"raise"'),
    ]
    expected = RULES
    for name, key, old, new in turns:
        tab_to(page, field(page, name))
        page.keyboard.press(key)
        expected = expected.replace(old, new)
    expect(page.locator("#tally")).to_have_text("10 rules on trial")
    expect(page.locator("#sentences")).to_contain_text("2d8")
    assert rules.read_bytes() == RULES.encode()
    tab_to(page, page.locator("#save"))
    page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_have_text("Saved to rules.toml")
    assert rules.read_bytes() == expected.encode()
    expect(page.locator("#sentences")).to_be_empty()


def test_a_trial_is_kept_in_the_address_and_can_be_reset(page, rules):
    field(page, "tests.hard").press("ArrowUp")
    page.get_by_label("Add to Steps").click()
    page.reload()
    expect(page.locator(".aim")).to_contain_text("Now missed")
    expect(page.locator('[data-rule="more.steps"] input')).to_have_count(3)
    page.click("#reset")
    expect(page.locator(".aim .verdict")).to_have_text("Met")
    assert (field(page, "tests.hard").input_value(), "?" in page.url) == ("8", False)


def test_a_bad_value_is_named_at_its_control_and_is_not_saved(page, rules):
    field(page, "tests.hard").fill("many")
    page.keyboard.press("Control+s")
    expect(page.locator('[data-rule="tests.hard"]')).to_contain_text("It must be a number.")
    expect(page.locator("#not-saved")).to_contain_text("will not do")
    assert rules.read_bytes() == RULES.encode()


def test_save_refuses_a_file_that_has_changed_until_told_to_carry_on(page, rules):
    field(page, "tests.hard").press("ArrowUp")
    edited = RULES.replace("easy = 6", "easy = 5")
    rules.write_bytes(edited.encode())
    expect(field(page, "tests.easy")).to_have_value("5")
    page.click("#save")
    expect(page.locator("#not-saved")).to_contain_text("nothing was saved")
    assert rules.read_bytes() == edited.encode()
    page.click("#carry-on")
    page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_have_text("Saved to rules.toml")
    assert rules.read_bytes() == edited.replace("hard = 8", "hard = 9").encode()


def test_a_question_is_answered_swept_and_copied_by_keyboard(page, rules):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab_to(page, page.locator("#question"))
    page.keyboard.type(f"{QUESTION}\n")
    expect(page.locator("#answer")).to_contain_text("41.7%")
    tab_to(page, page.locator("#answer button"))
    page.keyboard.press("Enter")
    expect(page.locator("#answer button")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == f"{{{{ {QUESTION} }}}}"
    tab_to(page, page.get_by_label("Sweep over Hard"))
    page.keyboard.press("Enter")
    expect(page.locator("#sweep tbody tr")).to_have_count(7)


def test_printed_pages_follow_a_saved_chapter(page, rules):
    page.get_by_text("As printed").click()
    page.select_option("#chapter", label="The odds")
    expect(page.get_by_alt_text("The odds, page 1")).to_be_visible()
    chapter = rules.parent / "chapters/2-odds.md"
    text = chapter.read_bytes()
    try:
        chapter.write_bytes(text + b"\nMore words.\n" * 400)
        expect(page.get_by_alt_text("The odds, page 2")).to_be_visible()
    finally:
        chapter.write_bytes(text)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 375)])
def test_axe_finds_nothing_serious_and_nothing_overflows(page, rules, scheme, width):
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme)
    page.goto(f'{page.url}?rules.tests.roll="3d6"&ask={QUESTION}&sweep=tests.hard&values=7..9')
    for drawn in ("#figures svg", "#sweep svg", "main[aria-busy=false]"):
        page.locator(drawn).first.wait_for()
    assert serious_findings(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
