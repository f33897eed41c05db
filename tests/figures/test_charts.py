import io
import subprocess
import sys
from fractions import Fraction
from itertools import combinations
from xml.etree.ElementTree import fromstring

import matplotlib as mpl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from dicepress.core.fingerprint import fingerprint
from dicepress.figures.charts import formats
from dicepress.figures.charts.axes import value_scale
from dicepress.figures.charts.drawing import Patch, Stroke, Words
from dicepress.figures.style.look import Look
from sample_figures import AWKWARD, CHARTS, NOTE, at_least, chart, grid

LOOK = Look()
KINDS = ("lines", "bars", "heatmap")
BY_NAME = {each.id: each for each in CHARTS}


def marks(drawing, kind):
    return [mark for mark in drawing.marks if isinstance(mark, kind)]


def box(drawing, words):
    width = drawing.measure(words.text, words.size, bold=words.bold)
    left = words.x - width * {"start": 0, "middle": 0.5, "end": 1}[words.anchor]
    return left, words.y - words.size * 0.7, left + width, words.y + words.size * 0.15


def svg_texts(data):
    return [each.text for each in fromstring(data).iterfind(".//{*}text")]


def height_of(drawing, label):
    """Where the scale says that a value lies."""
    words = next(each for each in marks(drawing, Words) if each.text == label)
    levels = [each.points[0][1] for each in marks(drawing, Stroke) if each.ink in ("grid", "muted")]
    return min(levels, key=lambda y: abs(y - words.y + 2.6))


@pytest.mark.parametrize("width", [236, 326, 410])
@pytest.mark.parametrize("name", BY_NAME)
def test_words_stay_inside_and_apart(name, width):
    drawing = formats.lay_out(BY_NAME[name], LOOK, width, titled=True)
    boxes = [(w.text, box(drawing, w)) for w in marks(drawing, Words) if not w.turn]
    for text, (left, top, right, bottom) in boxes:
        assert -0.1 <= left <= right <= width + 0.1, text
        assert 0 <= top <= bottom <= drawing.height, text
    for (one, a), (other, b) in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (one, other)


@pytest.mark.parametrize("name", ["curves", "humps", "hundreds"])
def test_a_lines_name_is_nearer_to_it_than_to_any_other_and_touches_none(name):
    drawing = formats.lay_out(BY_NAME[name], LOOK, 326)
    lines = [each for each in marks(drawing, Stroke) if each.ink.startswith("series")]
    names = [each for each in marks(drawing, Words) if each.ink.startswith("series")]
    assert [each.text for each in names] == list(BY_NAME[name].data.columns)

    def distance(words, line):
        left, top, right, bottom = box(drawing, words)
        points = (
            (x0 + (x1 - x0) * step / 20, y0 + (y1 - y0) * step / 20)
            for (x0, y0), (x1, y1) in zip(line.points, line.points[1:], strict=False)
            for step in range(21)
        )
        return min(max(left - x, x - right, top - y, y - bottom) for x, y in points)

    for words in names:
        gap, ink = min((distance(words, line), line.ink) for line in lines)
        assert (ink, gap > 1) == (words.ink, True)


def test_points_lie_at_their_values_and_in_numeric_order():
    drawing = formats.lay_out(chart("lines", "t", [10, 4, 7], ["2d6"], at_least), LOOK, 326)
    (line,) = (each for each in marks(drawing, Stroke) if each.ink == "series-0")
    floor, ceiling = height_of(drawing, "0%"), height_of(drawing, "100%")
    assert [(floor - y) / (floor - ceiling) for _, y in line.points] == pytest.approx(
        [33 / 36, 21 / 36, 6 / 36]
    )
    xs = [x for x, _ in line.points]
    assert xs[1] - xs[0] == pytest.approx(xs[2] - xs[1])


def test_bars_run_from_zero_to_their_values():
    drawing = formats.lay_out(chart("bars", "t", [-3, 7], ["a"], lambda row, _: row), LOOK, 326)
    zero = height_of(drawing, "0")
    unit = zero - height_of(drawing, "2")
    spans = [[2 * (zero - y) / unit for _, y in bar.points[1:3]] for bar in marks(drawing, Patch)]
    assert spans == [pytest.approx([0, -3]), pytest.approx([7, 0])]


def test_a_missing_cell_breaks_the_line():
    gap = chart("lines", "t", range(5), ["a"], lambda row, _: None if row == 2 else row)
    strokes = marks(formats.lay_out(gap, LOOK, 326), Stroke)
    assert [len(each.points) for each in strokes if each.ink == "series-0"] == [2, 2]


def test_lines_differ_without_colour():
    strokes = marks(formats.lay_out(BY_NAME["curves"], Look(greyscale=True), 326), Stroke)
    assert len({each.dashes for each in strokes if each.ink.startswith("series")}) == 4


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([0, 2], ("0", "1", "2")),
        ([-0.3, 0.25], ("−0.3", "−0.2", "−0.1", "0.0", "0.1", "0.2", "0.3")),
        ([101, 104], ("101", "102", "103", "104")),
        ([at_least(24, "4d6")], ("0.00%", "0.02%", "0.04%", "0.06%", "0.08%")),
    ],
)
def test_scales_have_round_numbers(values, labels):
    table = grid("t", range(len(values)), ["a"], lambda row, _: values[row])
    assert value_scale(table, from_zero=False).labels == labels


@pytest.mark.parametrize("kind", KINDS)
def test_text_shows_as_typed(kind):
    names = AWKWARD[:5]
    typed = chart(kind, "t", [1, 2], names, lambda row, name: row * len(name), title="$5 or <b>$6")
    texts = svg_texts(formats.standalone_svg(typed, LOOK))
    assert {*names, "$5 or <b>$6", NOTE} <= set(texts)
    assert NOTE not in svg_texts(formats.chart_svg(typed, LOOK))


_VALUES = st.none() | st.just("text") | st.integers() | st.floats(-1e30, 1e30) | st.fractions()


@given(
    st.sampled_from(KINDS),
    st.lists(st.text(max_size=60), max_size=5) | st.lists(st.integers(-9, 9), max_size=5),
    st.lists(st.text(max_size=60), max_size=8),
    st.lists(_VALUES, min_size=1),
)
def test_any_table_can_be_drawn(kind, rows, columns, values):
    any_chart = chart(kind, "t", rows, columns, lambda r, c: values[len(f"{r}{c}") % len(values)])
    assert fromstring(formats.chart_svg(any_chart, LOOK)).findtext("{*}title") == "T"
    assert len(fromstring(f"<p>{formats.chart_inline(any_chart, LOOK)}</p>")) == 2


def test_inline_charts_name_no_colour_and_no_id():
    inline = formats.chart_inline(BY_NAME["grouped"], LOOK)
    assert "var(--ink-series-0)" in inline
    assert '="#' not in inline
    assert " id=" not in inline


def test_pictures_repeat_whatever_matplotlib_is_set_to():
    priced = chart(
        "bars", "t", ["$5 or $6", r"$\frac$ 龍"], ["a"], lambda row, _: Fraction(len(row), 3)
    )
    files = formats.chart_files(priced, LOOK)
    settings = {
        "text.usetex": True,
        "axes.facecolor": "red",
        "font.size": 30,
        "path.sketch": (9, 9, 9),
    }
    with mpl.rc_context(settings):
        assert formats.chart_files(priced, LOOK) == files
    picture = Image.open(io.BytesIO(files["t.png"]))
    assert picture.info["Description"] == priced.alt
    assert max(picture.getcolors(10**6), key=lambda each: each[0] * (each[1] != (255,) * 3))[1] == (
        0xA8,
        0x32,
        0x1E,
    )


def run_elsewhere(folder, stored):
    """Draw a chart in a new process. Gives its files' hash, and the libraries that it loaded."""
    script = f"""
import pathlib, sys
sys.path[:0] = {sys.path!r}
from dicepress.core.run import using
from dicepress.core.fingerprint import fingerprint
from dicepress.figures.charts.formats import Look, chart_files
from sample_figures import CHARTS
with using(cache_folder=pathlib.Path.cwd() if {stored} else None):
    print(fingerprint(chart_files(CHARTS[0], Look())))
print(*sorted({{"matplotlib", "fontTools"}} & {{*sys.modules}}))
"""
    command = [sys.executable, "-c", script]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return (ran.stdout + ran.stderr).split()


def test_a_stored_chart_loads_no_drawing_library(use, tmp_path):
    use(cache_folder=tmp_path)
    expected = fingerprint(formats.chart_files(CHARTS[0], LOOK))
    assert run_elsewhere(tmp_path, stored=True) == [expected]


def test_another_process_draws_the_same_bytes_beside_a_broken_matplotlibrc(tmp_path):
    (tmp_path / "matplotlibrc").write_bytes("no.such.key: 1\nfont.size: 30".encode("utf-16"))
    expected = fingerprint(formats.chart_files(CHARTS[0], LOOK))
    assert run_elsewhere(tmp_path, stored=False) == [expected, "fontTools", "matplotlib"]
