"""Rewriting a chapter so that each figure that it prints is noted, for `diff` to compare."""

from collections.abc import Callable

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

from dicepress.questions.figure_calls import NAMES as FIGURE_CALLS
from dicepress.questions.sandbox import filtered
from dicepress.rosters.roster import Entry

# These print the text that they are given, which would otherwise never pass through `{{ }}`.
_PRINTERS = frozenset({"term", "box", "panel", "field", "ticks", "fill_in_table", "flow_chart"})
_CAPTIONS = frozenset({"title", "note"})


def _row(value: object) -> str:
    return str(value) if isinstance(value, Entry) else ""


# A loop's text names its entry. A macro's may be a rule value, which must be free to change.
SUBJECT_FILTERS = {
    "_row": _row,
    "_entry": lambda value: str(value) if isinstance(value, str) else _row(value),
}


class AnswerRecorder(NodeTransformer):
    """Send each `{{ … }}` through `_printed`, and each value given to print through `_given`."""

    def __init__(self, next_question: Callable[[], str], file: str) -> None:
        self._next_question = next_question
        self._file = file
        self._subjects: list[tuple[str, str]] = []

    def visit_For(self, node: nodes.For) -> nodes.Node:
        target = node.target
        first = target if isinstance(target, nodes.Name) else target.find(nodes.Name)
        return self._about(node, "_entry", [first] if first else [])

    def visit_Macro(self, node: nodes.Macro) -> nodes.Node:
        return self._about(node, "_row", node.args)

    def _about(self, node: nodes.Node, naming: str, names: list[nodes.Name]) -> nodes.Node:
        """Visit a loop or macro, whose figures are about whatever these names then hold."""
        outer = self._subjects
        self._subjects = [*outer, *((each.name, naming) for each in names)]
        self.generic_visit(node)
        self._subjects = outer
        return node

    def visit_Output(self, node: nodes.Output) -> nodes.Output:
        self.generic_visit(node)
        node.nodes = [
            each
            if isinstance(each, nodes.TemplateData)
            else self._through("_printed", each, self._next_question())
            for each in node.nodes
        ]
        return node

    def visit_Call(self, node: nodes.Call) -> nodes.Call:
        self.generic_visit(node)
        name = node.node.name if isinstance(node.node, nodes.Name) else ""
        if name in _PRINTERS:
            node.args = [self._given(each, f"{name}: ") for each in node.args]
        for each in node.kwargs:
            if name in _PRINTERS or (name in FIGURE_CALLS and each.key in _CAPTIONS):
                each.value = self._given(each.value, f"{name}: ")
        return node

    def _given(self, node: nodes.Expr, left: str, right: str = "") -> nodes.Expr:
        """`left` and `right` are the words on each side."""
        if isinstance(node, nodes.List | nodes.Tuple):
            node.items = [self._given(each, left) for each in node.items]
        elif isinstance(node, nodes.Dict):
            for pair in node.items:
                pair.value = self._given(pair.value, left)
        elif isinstance(node, nodes.Concat):
            words = [_words(each) for each in node.nodes]
            node.nodes = [
                self._given(each, "".join(words[:i]), "".join(words[i + 1 :]))
                for i, each in enumerate(node.nodes)
            ]
        elif not isinstance(node, nodes.Const):
            words = [left, "\0", right]
            return self._through("_given", node, _dotted(node), "".join(words))
        return node

    def _through(self, filter: str, node: nodes.Expr, *facts: str) -> nodes.Expr:
        arguments: list[nodes.Expr] = [
            nodes.Const(each) for each in (*facts, self._file, node.lineno)
        ]
        arguments += [filtered(nodes.Name(name, "load"), naming) for name, naming in self._subjects]
        return nodes.Filter(node, filter, arguments, [], None, None, lineno=node.lineno)


def _words(node: nodes.Node | None) -> str:
    return str(node.value) if isinstance(node, nodes.Const) else "…"


def _dotted(node: nodes.Node) -> str:
    """Jinja keeps no text for a part of an expression, but a plain name can be spelt again."""
    if isinstance(node, nodes.Getattr):
        return f"{_dotted(node.node)}.{node.attr}"
    return node.name if isinstance(node, nodes.Name) else "…"
