"""What Jinja makes of a chapter once it has been prepared."""

import pytest
from jinja2 import DictLoader, UndefinedError
from markupsafe import Markup

from dicepress.core.errors import DicepressError
from dicepress.prose.source.prepare import prepare
from dicepress.prose.source.tags import straighten
from prose.drafts import ENVIRONMENT, FILE, answered, body, words


def refusal(text):
    with pytest.raises(DicepressError) as caught:
        prepare(text, FILE)
    assert caught.value.file == FILE
    return caught.value


@pytest.mark.parametrize(
    "text",
    [
        "`{{ x }}` and ``{% a ` b %}`` and `{# c`",
        "`{{{ x }}}` `{{% x`",
        "```jinja\n{{ x }}\n  {% if %}\n\\page\n```\n",
        "~~~\n```\n{{ x }}\n~~~\n",
        "- item\n  ```\n  {{ x }}\n  ```\n",
        "> ```\n> {{ x }}\n> ```\n",
        "a `span that\nwraps {{ x }}` b",
        "## Heading {#id}\n\nText\n\n## Other {#two .wide}\n",
        "\\{{ x }} and \\{\\{ y \\{% z \\{# w",
        "<style>@media print{#a{color:red}}</style>",
        "Roll d%% or 50%% of it, }} and %} and #}",
    ],
)
def test_text_that_only_looks_like_jinja_is_kept(text):
    assert answered(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it`s {{ 1 }}\n\nit`s {{ 2 }}", "it`s 1\n\nit`s 2"),
        ("- it`s {{ 1 }}\n- it`s", "- it`s 1\n- it`s"),
        ('{{ "`" | length }} {{ 2 }} {{ "`" | length }}', "1 2 1"),
        ("\\`{{ 1 }}\\`", "`1`".replace("`", "\\`")),
        ("> ```\n> a\n\n{{ 1 }}", "> ```\n> a\n\n1"),
        ("{% raw %}{{ x }} ` {% if %}{% endraw %} {{ 1 }} `", "{{ x }} ` {% if %} 1 `"),
        ("a{# gone {{ x }} #}b", "ab"),
        ("{#gone#}a", "a"),
        ("a\n{# one\n## Old {#old}\n#}\nb", "a\nb"),
        ("a %%gone {{ x%% b\n%%\ngone\n%%\nc", "a  b\nc"),
        ("a <!-- {{ x --> b", "a <!-- --> b"),
        ('{{ {"a": {"b": 1}}["a"]["b"] }}', "1"),
        ('{{ "}}" | length }}', "2"),
        ('{% set a = "%}" %}{{ a | length }}', "2"),
        ("> {{ 1 +\n> 2 }}", "> 3"),
    ],
)
def test_questions_and_comments_beside_it_still_work(text, expected):
    assert answered(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a {% if true %}b{% endif %}\nc", "a b\nc"),
        ("- a{% if false %}b{% endif %}\n- c", "- a\n- c"),
        ("a {# remark #}\nb", "a \nb"),
        ("a\n  {% if true %}  \nb\n  {% endif %}\nc", "a\nb\nc"),
        ("a\n{% set x = 1 %} {% set y = 2 %}\nb", "a\nb"),
        ("- a\n  {% if true %}b{% endif %} c", "- a\n  b c"),
        ("| a |\n{% if false %}| b |{% endif %}\n| c |", "| a |\n| c |"),
        ("| a |\n{% if true %}| b |{% endif %}\n| c |", "| a |\n| b |\n| c |"),
        ("{% if true %}a{% endif %}\n\nb", "a\n\nb"),
        ("{% if false %}a{% else %}b{% endif %}\nc", "b\nc"),
        ("{% if false %}a{% endif %}b{% if true %}c{% endif %}\nd", "bc\nd"),
        ("> a\n> {% if true %}\n> b\n> {% endif %}\n> c", "> a\n> b\n> c"),
        ("a\n{% set x %}y{% endset %}\nb", "a\nb"),
        ('a\n{{ claim("x", true) }}\nb', "a\nb"),
        ("a\n{%- if true -%}\n  b\n{%- endif %}\nc", "abc"),
        ("{% for n in [1, 2] %}\n{{ loop.index }}. a\n{% endfor %}\n", "1. a\n2. a\n"),
    ],
)
def test_only_lines_of_tags_vanish(text, expected):
    assert answered(text) == expected


@pytest.mark.parametrize("ending", ["", "\n"])
def test_an_included_file_joins_no_lines_and_breaks_no_table(ending):
    environment = ENVIRONMENT.overlay(loader=DictLoader({"row": f"| b |{ending}"}))

    def render(text):
        return environment.from_string(prepare(text, FILE).template).render()

    assert render('| a |\n{% include "row" %}\n| c |') == "| a |\n| b |\n| c |"
    assert render('{% include "row" %}\n## Next').endswith("\n## Next")


def test_an_answer_that_ends_a_wrapped_sentence_starts_no_list():
    assert body("The ante is\n{{ 1 }}. Beat it.") == "<p>The ante is1. Beat it.</p>"


def test_lines_keep_their_numbers():
    text = (
        "---\ntitle: A\n---\n{# a\nb #}\n%%\nc\n%%\n{% if true %}x{% endif %}\n"
        "{{footnote A\nB}}\n{{note\nd\n}}\n\\page\n{% set a = 1 %}\n```\n{{\n```\n{{ missing }}\n"
    )
    template = prepare(text, FILE).template
    assert template.count("\n") == text.count("\n")
    with pytest.raises(UndefinedError) as caught:
        ENVIRONMENT.from_string(template).render()
    assert [each.lineno + 1 for each in caught.traceback if each.path == "<template>"] == [20]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("dice(“2d6”).mean", 'dice("2d6").mean'),
        ("dice(‘2d6’)\u00a0|\u202fnumber", "dice('2d6') | number"),
        ("f(„a“, «b», ”c”)", 'f("a", "b", "c")'),
        ('f("2d6”)', 'f("2d6")'),
        ('f(“2d6")', 'f("2d6")'),
        ('f("Ines’s “big”, bad\u00a0day")', 'f("Ines’s “big”, bad\u00a0day")'),
        ("f(“He said “no”, twice”)", 'f("He said “no”, twice")'),
        ("f(‘Ines’s and the players’ dice’)", "f('Ines’s and the players’ dice')"),
        ('f(“a "b" c”)', 'f("a \\"b\\" c")'),
        ("‘a’ if x else ‘b’", "'a' if x else 'b'"),
        ("rules.hit\\_points \\* 2 \\| f(−1)", "rules.hit_points * 2 | f(-1)"),
        ('t("x \\| percent")', 't("x | percent")'),
        ('f("never closed', 'f("never closed'),
    ],
)
def test_straightening(typed, plain):
    assert straighten(typed) == plain


def test_tags_are_straightened_in_place():
    text = '{%\u00a0set a = “x”\u00a0%}{% set b = "y” %}{{\u00a0a ~ b ~ ‘z’ \\| upper }} “q” "r"'
    assert answered(text) == 'xyZ “q” "r"'


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("a\n{# never closed\nb", 2, "never closed"),
        ("a\n{# never closed\nb {# closed #}", 2, "never closed"),
        ("a\n\n{{ open\n\nb", 3, "\\{\\{"),
        ("a {{ two words }}", 1, "\\{\\{"),
        ("{{}}", 1, "\\{\\{"),
        ("\n{{ownBlock,wide\nSome text\n", 2, "}} on a line"),
        ('{{ f("a) }}', 1, "quotation mark"),
        ("\n{% if x\n", 2, "%}"),
        ("{% raw %} a", 1, "endraw"),
        ("a\n```\n{{ x }}", 2, "code block is never closed"),
        ("a\n<!-- b", 2, "-->"),
        ("a\n%% b", 2, "%%"),
        ("<style> a", 1, "</style>"),
        ("\n{{note\na", 2, "{{note block is never closed"),
        ("{{ " + "(" * 3000 + ")" * 3000 + " }}", 1, "nested"),
        ("{{ " + "not " * 3000 + "1 }}", 1, "nested"),
        ("---\na: &a [1]\nb: [*a, *a]\n---\n", 3, "aliases"),
        ("---\na: " + "[" * 3000 + "\n---\n", 2, "nesting"),
        ("---\na: 1\n b: [\n---\n", 3, "front matter"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_mistakes_are_placed(text, line, said):
    error = refusal(text)
    assert error.line == line
    assert said in str(error)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (
            "Title: No\ntags: [a, b]\ndraft: true",
            {"title": "No", "tags": ["a", "b"], "draft": True},
        ),
        (
            "v: 1.10\nn: 2\nx: 1.5\nd: 2026-13-45",
            {"v": "1.10", "n": 2, "x": 1.5, "d": "2026-13-45"},
        ),
        ("title: Combat: the basics", {"title": "Combat: the basics"}),
        ("title: {{ x }}", {"title": "{{ x }}"}),
        ("a: !!python/name:os.system b", {"a": "b"}),
        ("", {}),
    ],
)
def test_front_matter(text, values):
    source = prepare(f"---\n{text}\n---\nText", FILE)
    assert source.front_matter == values
    assert ENVIRONMENT.from_string(source.template).render() == "Text"


def test_a_rule_at_the_top_is_not_front_matter():
    assert words("---\nOnce upon a time.\n\n---\nLater.") == "Once upon a time. Later."


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("a\n\\page\nb", '<p>a</p><div class="page-break"></div><p>b</p>'),
        (
            "- a\n\\column\n*b*",
            '<ul><li>a</li></ul><div class="column-break"></div><p><em>b</em></p>',
        ),
        (
            "{{note\n##### Title\n*a* {{ 1 }}\n}}\nb",
            '<div class="box box-note"><p class="box-title" id="title">Title</p>'
            "<p><em>a</em> 1</p></div><p>b</p>",
        ),
        ("{{note Mind the gap.}}", '<div class="box box-note"><p>Mind the gap.</p></div>'),
        ("{{note Don't run\nor jump}}", '<div class="box box-note"><p>Don’t runor jump</p></div>'),
        (
            "{{note\na\n### B\n}}",
            '<div class="box box-note"><p>a</p><p><strong>B</strong></p></div>',
        ),
        ("{{descriptive\na\n}}", '<div class="box box-example"><p>a</p></div>'),
        (
            "{{monster,frame,wide\n**AC** :: 12\n**HP** :: 3\n:\n}}",
            '<div class="stat-block box wide"><p class="stat-block-line"><strong>AC</strong> 12</p>'
            '<p class="stat-block-line"><strong>HP</strong> 3</p></div>',
        ),
        (
            "{{wide\n{{note\na\n}}\n}}",
            '<div class="wide"><div class="box box-note"><p>a</p></div></div>',
        ),
        ("a {{color:red b}} c", "<p>a <span>b</span> c</p>"),
        ("a\n\n{{pageNumber,auto}}\n{{footnote PART 1 | FUN}}\n{{frontCover}}", "<p>a</p>"),
        ("```metadata\ntitle: A\n```\n\n```css\n.a{}\n```\n\na", "<p>a</p>"),
    ],
)
def test_homebrewery(text, html):
    assert body(text) == html


def test_a_designers_own_names_are_not_homebrewery_blocks():
    text = "{{note}} {{note | upper}} {{monster.name}} {{index }} {{quote if wide else 2}}"
    names = {"note": "a", "monster": {"name": "b"}, "index": 1, "quote": Markup("q"), "wide": 1}
    assert answered(text, **names) == "a A b 1 q"


@pytest.mark.parametrize(
    "text",
    [
        "Spend <time> to roll on <table>.",
        "You win if roll<a target or roll>19.",
        "Pick <option>, <label> or <link>, if a <b and c> d.",
    ],
)
def test_a_placeholder_named_like_an_element_is_kept(text):
    later = "\n\n| a |\n|---|\n| <b>b</b> [c](https://example.org) |\n"
    assert words(f"# T\n\n{text}{later}") == f"{text} a b c"


def test_an_editors_backslashes_in_a_string_are_undone():
    assert answered('{{ "d6\\!" | length }} {{ “2d6\\+1” | length }}') == "3 5"


@pytest.mark.parametrize(
    ("anchor", "id"),
    [("flanking-(optional)", "flanking-optional"), ("hit-&-run", "hit-run"), ("why?", "why")],
)
def test_an_anchor_from_google_docs_may_hold_punctuation(anchor, id):
    html = body(f"# T\n\n[Go](#{anchor})\n\n## Rule {{#{anchor}}}\n\nKept {{damage#}}.")
    assert f'href="#{id}">Go</a>' in html
    assert f'<h2 id="{id}">Rule</h2><p>Kept {{damage#}}.</p>' in html
