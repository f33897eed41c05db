"""The manual says what the code does."""

import re
from pathlib import Path

import pytest

from dicepress.book.all_limits import ALL_LIMITS
from dicepress.book.settings import BookSettings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def test_every_limit_is_stated_with_its_value():
    stated = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", read("docs/limits.md"), re.MULTILINE)
    assert sorted(stated) == sorted((limit.name, f"{limit.default:,}") for limit in ALL_LIMITS)


def test_every_setting_is_described():
    described = re.findall(r"`\[*(\w+)\]*`", read("docs/settings.md"))
    assert set(BookSettings.model_fields) <= set(described)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", read(page), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
