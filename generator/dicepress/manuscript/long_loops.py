"""Refusing nested loops before they start, where their lengths show that they are too long.

A turn that prints answers costs many times a bare one, so counting up to the limit is slow.
"""

import math

from jinja2 import nodes
from jinja2.visitor import NodeTransformer

from dicepress.rosters.roster import Roster

_SHORTENING = ("pop", "remove", "clear")


def turns(loops: list[object]) -> int:
    """The turns of the innermost loop, given what each loop runs over, or its length."""
    return math.prod(map(_length, loops))


def _length(items: object) -> int:
    if isinstance(items, int):
        return items
    return len(items) if isinstance(items, range | list | tuple | Roster) else 0


class LongLoops(NodeTransformer):
    """Before nested loops, hand `_foreseen` what each is sure to run over."""

    def visit_For(self, node: nodes.For) -> nodes.Node | list[nodes.Node]:
        loops = _nested(node) if any(isinstance(each, nodes.For) for each in node.body) else []
        self.generic_visit(node)
        if len(loops) < 2:
            return node
        check = nodes.Filter(nodes.Tuple(loops, "load"), "_foreseen", [], [], None, None)
        return [nodes.ExprStmt(check).set_lineno(node.lineno), node]


def _nested(outer: nodes.For) -> list[nodes.Expr]:
    if (
        outer.find(nodes.Break)
        or outer.find(nodes.Continue)
        or any(each.attr in _SHORTENING for each in outer.find_all(nodes.Getattr))
    ):
        return []
    changing = {each.name for each in outer.find_all(nodes.Name) if each.ctx != "load"}
    found: list[nodes.Expr] = []
    loop: nodes.For | None = outer
    while loop and not loop.test and (items := _fixed(loop.iter, changing)):
        found.append(items)
        loop = next((each for each in loop.body if isinstance(each, nodes.For)), None)
    return found


def _fixed(items: nodes.Node, changing: set[str]) -> nodes.Expr | None:
    """A copy of a name that the loops leave alone, or the length of a range of plain numbers."""
    match items:
        case nodes.Name(name=name) if name not in changing:
            return nodes.Name(name, "load")
        case nodes.Call(node=nodes.Name(name="range"), args=ends, kwargs=[], dyn_args=None):
            numbers = [each.value for each in ends if isinstance(each, nodes.Const)]
            if 1 <= len(numbers) == len(ends) <= 2 and all(type(each) is int for each in numbers):
                return nodes.Const(max(numbers[-1] - sum(numbers[:-1]), 0))
    return None
