"""Every source of a stat block gives the same HTML."""

import pytest

from dicepress.core.errors import DicepressError
from dicepress.prose.html import tree
from dicepress.rosters.roster import read_roster
from prose.drafts import page, root

BEASTS = read_roster(
    b"Name,Kind,Might,Speed,Senses,Actions,Lair\nBog Rat,Tiny beast,2,12,Smell,**Bite.** 1d4,\n",
    "beasts.csv",
)
BODY = """## Bog Rat
*Tiny beast*
___
|Might|Speed|
|:-:|:-:|
|2|12|
___
{}
### Actions
**Bite.** 1d4"""
SOURCES = {
    "row": "{{ stat_block(rat, sections={'Actions': rat.actions | markdown}) }}",
    "columns": "{{ stat_block(rat, kind=rat.kind, scores=['might', 'speed'], lines=['senses', "
    "'lair'], sections={'Actions': rat.actions | markdown}) }}",
    "call": "{% call stat_block('Bog Rat', kind='Tiny beast', scores={'Might': 2, 'Speed': 12}) %}"
    "\n**Senses** Smell\n### Actions\n**Bite.** {{ 1 }}d4\n{% endcall %}",
    "fence": "```statblock\nlayout: Mine\nname: Bog Rat\ntype: Tiny beast\nmight: 2\n"
    "speed: {{ 12 }}\nsenses: Smell\nactions:\n  - name: Bite\n    desc: 1d4\n```",
    "new brew": "{{monster,frame\n" + BODY.format("**Senses** :: Smell") + "\n}}",
    "old brew": "___\n> " + BODY.format("- **Senses** Smell").replace("\n", "\n> "),
}


def parts(text, **options):
    made = page(text, rat=BEASTS[0], beasts=BEASTS, **options)
    assert not made.warnings
    (block,) = root(made).iterfind("div[@class='stat-block box']")
    return [
        (each.get("class", "").removeprefix("stat-block-"), tree.plain_text(each)) for each in block
    ]


@pytest.mark.parametrize("source", SOURCES)
def test_one_form(source):
    assert parts(SOURCES[source]) == [
        ("name", "Bog Rat"),
        ("kind", "Tiny beast"),
        ("scores", "Might 2 Speed 12"),
        ("line", "Senses Smell"),
        ("heading", "Actions"),
        ("", "Bite. 1d4"),
    ]
    assert len(page(SOURCES[source], rat=BEASTS[0]).headings) == 1


def test_values_print_as_typed():
    given = {"scores": {"A|B": "*1*|2", "C": 0}, "lines": {"<b>": "# x\n{{ y }}"}}
    assert parts("{{ stat_block('*', **given) }}", given=given) == [
        ("name", "*"),
        ("scores", "A|B *1*|2 C 0"),
        ("line", "<b> # x {{ y }}"),
    ]


@pytest.mark.parametrize(
    ("call", "problem"), [("beasts", "one entry"), ("rat, scores=['mihgt']", "not a column")]
)
def test_mistakes(call, problem):
    with pytest.raises(DicepressError, match=problem):
        parts(f"{{{{ stat_block({call}) }}}}")


def test_a_fence_for_the_plugins_own_layout():
    fence = """```statblock
"name": "Imp"
"ac": !!int "13"
"hp": 10
hit_dice: 3d4 + 3
stats: [6, 17, 13, 11, 12, 14]
saves:
  - dexterity: 5
languages: ""
bite: {{ "+4" }}
```"""
    assert [text for _, text in parts(fence)] == [
        "Imp",
        "AC 13 HP 10 (3d4 + 3) Bite +4",
        "STR 6 (−2) DEX 17 (+3) CON 13 (+1) INT 11 (+0) WIS 12 (+1) CHA 14 (+2)",
        "Saves Dexterity +5",
    ]


@pytest.mark.parametrize(
    "note",
    ["---\nstatblock: true\nname: Imp\nhp: 3\nac: 1\n---\n", "```statblock\nhp: 3\nac: 1\n```"],
)
def test_a_fence_may_name_the_creature_of_a_note(note):
    made = parts("```statblock\nmonster: Imp\nhp: 5\n```", files={"Imp.md": note.encode()})
    assert made == [("name", "Imp"), ("scores", "HP 5 AC 1")]


@pytest.mark.parametrize("fence", ["monster: Gone", "name: a: b", "a: &x [1]\nb: *x"])
def test_a_fence_that_cannot_be_set_warns(fence):
    (warning,) = page(f"```statblock\n{fence}\n```").warnings
    assert "statblock" in warning
