import pytest

from books import manuscript_of, write_book


@pytest.mark.parametrize("opening", [":::tip[Run *away*]", "::: tip Run *away*"])
def test_a_container_is_a_box(tmp_path, opening):
    made = manuscript_of(write_book(tmp_path, f"# One\n\n{opening}\nIt is free.\n:::\n\nAfter."))
    html = made.chapters[0].page.html.replace("\n", "")
    assert '<div class="box box-advice"><p class="box-title"' in html
    assert "Run <em>away</em></p><p>It is free.</p></div><p>After.</p>" in html
