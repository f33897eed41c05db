import pytest

from books import manuscript_of, write_book
from dicepress.core.errors import DicepressError

LIMIT = "limits.chapter_steps=500"


def book(folder, outer, inner, body):
    loops = f"{{% for a in {outer} %}}{{% for b in {inner} %}}{body}{{% endfor %}}{{% endfor %}}"
    return write_book(folder, f"# One\n{{% set xs = range(30) | list %}}\n{loops}")


@pytest.mark.parametrize("items", ["range(30)", "range(5, 35)", "xs"])
def test_loops_sure_to_be_too_long_are_refused_before_their_first_turn(tmp_path, items):
    with pytest.raises(DicepressError, match=r"line 3: The looping here is past the limit of 500"):
        manuscript_of(book(tmp_path, items, items, "{{ 1 / 0 }}"), LIMIT)


@pytest.mark.parametrize(
    ("inner", "body"),
    [("xs", "{{ b }}{% break %}"), ("range(a // 29)", "{{ b }}"), ("range(29, 30)", "{{ b }}")],
)
def test_loops_that_end_in_time_are_not(tmp_path, inner, body):
    assert manuscript_of(book(tmp_path, "xs", inner, body), LIMIT).chapters[0].answers
