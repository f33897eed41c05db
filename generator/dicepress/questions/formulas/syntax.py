"""A formula's text as Jinja's syntax trees."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.parser import Parser

from dicepress.book.formulas import FILE, FormulaText, Line
from dicepress.core.errors import DicepressError, located
from dicepress.questions.errors import QUESTION, explained
from dicepress.questions.formulas.slips import check_syntax
from dicepress.questions.rewrites import ASKERS

LOCALS = "_locals"
"""The keyword under which a question in quotes is handed the formula's own names."""
_HABITS = (
    (r"^if\b|\b(then|elif)\b|\?", "A choice starts with its answer.", "Write A if TEST else B."),
    (r"=>|=<|[≥≤≠]", "This comparison cannot be read.", "Write >=, <= or !=."),
    (
        r"(^[^(]*[^=!<>(]|[)\]] *|\.\w+ *|\b(if|and|or) +\w+ *)=(?!=)",
        "A single = does not compare.",
        "Write == for 'is equal to'.",
    ),
    (r"\^", "^ makes no sense here.", "For a power, write **."),
    (r"\bin +\d+ *\.\.", "This range cannot be read.", "Write 1 <= roll.total <= 3."),
)


@dataclass(eq=False)
class Reading:
    """A formula, or with no name the question of a `read_roll`."""

    text: FormulaText
    rolls: dict[str, list[nodes.Expr]]
    """Each roll's notation, as the pieces that are joined."""
    gives: nodes.Expr
    given: nodes.Expr | None
    circle: frozenset[str] = frozenset()
    """The formulas that it leads to and that lead back to it, if any of them rolls."""
    compiled: dict[object, object] = field(default_factory=dict)

    @property
    def names(self) -> set[str]:
        """All that it uses from outside."""
        trees = [self.gives, *filter(None, [self.given])]
        trees += [piece for pieces in self.rolls.values() for piece in pieces]
        return names_in(trees) - {*self.text.takes, *self.rolls}


def names_in(trees: Iterable[nodes.Node]) -> set[str]:
    found = (each for tree in trees for each in (tree, *tree.find_all(nodes.Name)))
    return {each.name for each in found if isinstance(each, nodes.Name)}


def bare_question(question: str) -> str:
    """With straight quotes, and without the braces that it would have in a chapter."""
    from dicepress.prose.source.tags import straighten

    if not isinstance(question, str) or not question.strip():
        raise DicepressError(
            "A question must be text here, since it is asked later.",
            fix="Put it in quotes: \"dice('2d6').at_least(target)\".",
        )
    text = straighten(getattr(question, "exact", question)).strip()
    return text[2:-2] if text.startswith("{{") and text.endswith("}}") else text


def parse(environment: Environment, text: FormulaText) -> Reading:
    def tree(line: Line, own: Collection[str], *, is_roll: bool = False) -> list[nodes.Expr]:
        with located(file=FILE if text.name else "", line=line.number), explained({}):
            if is_roll:
                pieces = _notation(environment, line.text)
            else:
                pieces = [expression(environment, line.text)]
            for piece in pieces:
                _check(environment, piece, own, later=set(text.rolls) - set(own))
            return pieces

    own, rolls = list(text.takes), {}
    for name, line in text.rolls.items():
        rolls[name] = tree(line, own, is_roll=True) if text.name else []
        own.append(name)
    given = tree(text.given, own)[0] if text.given else None
    return Reading(text, rolls, tree(text.gives, own)[0], given)


def expression(environment: Environment, question: str) -> nodes.Expr:
    question = bare_question(question)
    try:
        parser = Parser(environment, question, filename=QUESTION, state="variable")
        tree = parser.parse_expression()
        if not parser.stream.eos:
            raise TemplateSyntaxError(f"unexpected '{parser.stream.current.value}'", 1)
    except TemplateSyntaxError:
        unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "''", question)
        for pattern, problem, fix in _HABITS:
            if re.search(pattern, unquoted):
                raise DicepressError(problem, fix=fix) from None
        raise
    return tree


def _notation(environment: Environment, text: str) -> list[nodes.Expr]:
    if "{%" in text:
        raise DicepressError(
            "A roll cannot hold a {% … %} tag.",
            fix="Choose in a question: {{ 'd8' if x else 'd6' }}.",
        )
    parts = re.split(r"\{\{(.*?)\}\}(?!\})", text.strip(), flags=re.DOTALL)
    if any("{{" in part for part in parts[::2]):
        raise DicepressError("A {{ is never closed.", fix="End the question with }}.")
    if len(parts) == 1 and re.search(r"[a-z_]{3}\.[a-z_]|\b(deck|dice|cancel)\(", parts[0]):
        raise DicepressError(
            "This is a question, where dice are wanted.", fix=f"Write {{{{ {parts[0]} }}}}."
        )
    return [
        expression(environment, part) if place % 2 else nodes.Const(part)
        for place, part in enumerate(parts)
        if part or place % 2
    ]


def _check(
    environment: Environment, tree: nodes.Expr, own: Collection[str], later: Collection[str]
) -> None:
    for each in (tree, *tree.find_all(nodes.Node)):
        check_syntax(each)
        if isinstance(each, nodes.Filter | nodes.Test):
            known = environment.filters if isinstance(each, nodes.Filter) else environment.tests
            if each.name not in known or each.name.startswith("_"):
                kind = type(each).__name__.lower()
                raise TemplateSyntaxError(f"No {kind} named '{each.name}'", 1)
        elif isinstance(each, nodes.Call):
            if any(keyword.key.startswith("_") for keyword in each.kwargs):
                raise DicepressError("A name cannot start with an underscore.")
            if isinstance(each.node, nodes.Name) and each.node.name in ASKERS:
                _hand_over(each, own)
    if too_soon := sorted(names_in([tree]).intersection(later) - set(environment.globals)):
        raise DicepressError(
            f"This reads '{too_soon[0]}', which is not rolled yet.",
            fix="Rolls are made in order. Put that one first.",
        )


def _hand_over(call: nodes.Call, own: Collection[str]) -> None:
    questions = [each for each in call.args if not isinstance(each, nodes.Dict)]
    if all(isinstance(each, nodes.Const) for each in questions):
        quoted = " ".join(str(each.value) for each in call.find_all(nodes.Const))
        own = [name for name in own if name in re.findall(r"\w+", quoted)]
    pairs = [nodes.Pair(nodes.Const(name), nodes.Name(name, "load")) for name in own]
    call.kwargs.append(nodes.Keyword(LOCALS, nodes.Dict(pairs)))
