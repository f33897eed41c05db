"""A question's syntax tree as the Python text of a function of a frame, `v`.

None of the designer's text gets into it: names and constants go into a table, and all but sums and
comparisons of whole numbers go through `Operations`, and so through the sandbox.
"""

from collections.abc import Mapping
from itertools import count, pairwise
from typing import Any

from jinja2 import nodes

from dicepress.core.errors import DicepressError, suggest
from dicepress.questions.formulas.syntax import Reading, names_in
from dicepress.values.decimals import as_typed

FIRST_ARGUMENT = 2
"""v[0] keeps what is the same throughout, and v[1] what is the same for one set of arguments."""
Bound = Mapping[int, str]
"""The text that stands for a part of the tree, by that part's id."""

_SIGNS = {"eq": "==", "ne": "!=", "lt": "<", "lteq": "<=", "gt": ">", "gteq": ">="}
_WORTH_KEEPING = (nodes.Name, nodes.Call, nodes.Getattr, nodes.Getitem, nodes.Filter, nodes.Concat)
_numbers = count()


def bind(name: str, takes: tuple[str, ...], given: Any, named: Mapping[str, Any]) -> list[Any]:
    """A call's arguments, in the order of `takes`."""
    if len(given) == len(takes) and not named:
        return list(given)
    values, asked = dict(zip(takes, given, strict=False)), f"Write {name}({', '.join(takes)})."
    for key, value in named.items():
        if key not in takes:
            raise DicepressError(f"{name}() takes no '{key}'.", fix=suggest(key, takes))
        if key in values:
            raise DicepressError(f"{name}() is given '{key}' twice.", fix=asked)
        values[key] = value
    if len(given) > len(takes):
        raise DicepressError(f"{name}() is given too many values.", fix=asked)
    if missing := [key for key in takes if key not in values]:
        raise DicepressError(f"{name}() needs its '{missing[0]}'.", fix=asked)
    return [values[key] for key in takes]


class Expressions:
    def __init__(self, reading: Reading, takes_of: Mapping[str, tuple[str, ...]]) -> None:
        self.constants: dict[str, Any] = {}
        self._takes, self._rolls = reading.text.takes, reading.rolls
        own = {*self._takes, *self._rolls}
        self._circle = {name: takes_of[name] for name in reading.circle - own}

    def constant(self, value: Any) -> str:
        if type(value) is int and abs(value) < 10**18:
            return f"({value})"
        self.constants[name := f"c{len(self.constants)}"] = value
        return name

    def kept(self, text: str, trees: list[Any]) -> str:
        """Worked out once, for as long as nothing that it reads can change."""
        names = names_in(trees)
        if not names.isdisjoint(self._rolls):
            return text
        store, key = f"v[{int(not names.isdisjoint(self._takes))}]", next(_numbers)
        return f"({store}[{key}] if {key} in {store} else keep({store}, {key}, {text}))"

    def value(self, node: Any, bound: Bound) -> str:
        if node is None:
            return "None"
        if id(node) in bound:
            return bound[id(node)]
        if isinstance(node, nodes.Name) and node.name in self._takes:
            return f"v[{FIRST_ARGUMENT + self._takes.index(node.name)}]"
        text = self._value(node, bound)
        return self.kept(text, [node]) if isinstance(node, _WORTH_KEEPING) else text

    def test(self, node: Any, bound: Bound) -> str:
        """As `value`, where it must be true or false."""
        if isinstance(node, nodes.And | nodes.Or):
            return f"({self.test(node.left, bound)} {node.operator} {self.test(node.right, bound)})"
        is_argument = isinstance(node, nodes.Name) and node.name in self._takes
        text = self.value(node, bound)
        is_plain = is_argument or isinstance(node, nodes.Compare | nodes.Not)
        return text if is_plain else f"as_test({text})"

    def _value(self, node: Any, bound: Bound) -> str:
        def of(inner: Any) -> str:
            return self.value(inner, bound)

        def listed(items: Any) -> str:
            return "".join(f"{of(each)}, " for each in items)

        match node:
            case nodes.Const():
                is_decimal = type(node.value) is float
                return self.constant(as_typed(node.value) if is_decimal else node.value)
            case nodes.Name():
                return f"name(v[0], {self.constant(node.name)})"
            case nodes.And() | nodes.Or():
                return f"({self.test(node.left, bound)} {node.operator} {of(node.right)})"
            case nodes.Not():
                return f"(not {self.test(node.node, bound)})"
            case nodes.BinExpr():
                return self._sum(node.operator, of(node.left), of(node.right))
            case nodes.Neg():
                return f"negated({of(node.node)})"
            case nodes.Pos():
                return f"(+{of(node.node)})"
            case nodes.Compare():
                sides = pairwise([node.expr, *(each.expr for each in node.ops)])
                tests = zip(node.ops, sides, strict=True)
                return f"({' and '.join(self._test(t.op, of(a), of(b)) for t, (a, b) in tests)})"
            case nodes.CondExpr():
                other = of(node.expr2) if node.expr2 else "nothing()"
                return f"({of(node.expr1)} if {self.test(node.test, bound)} else {other})"
            case nodes.List():
                return f"bounded([{listed(node.items)}])"
            case nodes.Tuple():
                return f"({listed(node.items)})"
            case nodes.Dict():
                return (
                    f"mapping([{''.join(f'({listed((p.key, p.value))}), ' for p in node.items)}])"
                )
            case nodes.Concat():
                return f"joined([{listed(node.nodes)}])"
            case nodes.Getattr():
                return f"attribute({of(node.node)}, {self.constant(node.attr)})"
            case nodes.Getitem(arg=nodes.Slice() as cut):
                return f"{of(node.node)}[slice({listed((cut.start, cut.stop, cut.step))})]"
            case nodes.Getitem():
                return f"item({of(node.node)}, {of(node.arg)})"
            case nodes.Call() | nodes.Filter() | nodes.Test():
                given = listed(node.args) + (f"*{of(node.dyn_args)}" if node.dyn_args else "")
                named = "".join(f"{self.constant(k.key)}: {of(k.value)}, " for k in node.kwargs)
                named += f"**{of(node.dyn_kwargs)}" if node.dyn_kwargs else ""
                which = "" if isinstance(node, nodes.Call) else f"{self.constant(node.name)}, "
                kind = {nodes.Call: "call", nodes.Filter: "filtered", nodes.Test: "tested"}
                return f"{kind[type(node)]}(v[0], {which}{of(node.node)}, [{given}], {{{named}}})"
        raise DicepressError(
            "A formula cannot use this.", fix="docs/formulas.md lists what it can."
        )

    def _whole(self, left: str, right: str) -> tuple[str, str, str]:
        """Names for two values, and the test that both are plain whole numbers."""
        a, b = f"t{next(_numbers)}", f"t{next(_numbers)}"
        return a, b, f"type({a} := {left}) is type({b} := {right}) is int"

    def _sum(self, sign: str, left: str, right: str) -> str:
        if sign in ("/", "**"):
            return f"sum_of('{sign}', {left}, {right})"
        a, b, whole = self._whole(left, right)
        # Only a product can outgrow the sandbox's bound on numbers.
        whole += f" and -99999 < {a} < 99999 > {b} > -99999" if sign == "*" else ""
        return f"({a} {sign} {b} if {whole} else sum_of('{sign}', {a}, {b}))"

    def _test(self, sign: str, left: str, right: str) -> str:
        if sign not in _SIGNS:
            return f"({'' if sign == 'in' else 'not '}is_among({left}, {right}))"
        a, b, whole = self._whole(left, right)
        return f"({a} {_SIGNS[sign]} {b} if {whole} else compared({a}, '{sign}', {b}))"

    def _next_roll(self, node: Any) -> tuple[str, list[Any]] | None:
        """The formula and arguments, if this is a call that may lead back here."""
        if isinstance(node, nodes.Name) and self._circle.get(node.name) == ():
            return node.name, []
        if not isinstance(node, nodes.Call) or node.dyn_args or node.dyn_kwargs:
            return None
        if not (takes := self._circle.get(name := getattr(node.node, "name", ""))):
            return None
        return name, bind(name, takes, node.args, {k.key: k.value for k in node.kwargs})

    def goes_on(self, node: Any) -> bool:
        """Whether the result may be that of a further call, at most added to or multiplied."""
        if isinstance(node, nodes.CondExpr):
            return self.goes_on(node.expr1) or self.goes_on(node.expr2)
        if isinstance(node, nodes.Add | nodes.Sub | nodes.Mul):
            return self.goes_on(node.left) or self.goes_on(node.right)
        return self._next_roll(node) is not None

    def result(self, node: Any, bound: Bound, *, is_inner: bool = False) -> str:
        """What a case leads to. A further call becomes a position, which is solved and not made."""
        if isinstance(node, nodes.CondExpr) and node.expr2 and id(node) not in bound:
            yes, no = (self.result(n, bound, is_inner=is_inner) for n in (node.expr1, node.expr2))
            return f"({yes} if {self.test(node.test, bound)} else {no})"
        if found := self._next_roll(node):
            names = [f"t{next(_numbers)}" for _ in found[1]]
            values = (
                f"type({t} := {self.value(n, bound)})" for t, n in zip(names, found[1], strict=True)
            )
            plain = f"({self.constant(found[0])}, {''.join(f'{t}, ' for t in names)})"
            # A chain of `is` would stop at the first argument that is no whole number.
            whole = " & ".join(f"({each} is int)" for each in values) or "True"
            text = f"({plain} if {whole} else position(v[0], {plain}))"
            return f"Then({text}, 0)" if is_inner else text
        if isinstance(node, nodes.BinExpr) and self.goes_on(node):
            last = node.right if self.goes_on(node.right) else node.left
            left, right = (
                self.result(side, bound, is_inner=True) if side is last else self.value(side, bound)
                for side in (node.left, node.right)
            )
            text = f"onward(v[0], '{node.operator}', {left}, {right})"
        else:
            text = self.value(node, bound)
        if is_inner or (isinstance(node, nodes.Const) and type(node.value) in (int, str)):
            return text
        made = f"t{next(_numbers)}"
        return f"({made} if type({made} := {text}) is int else outcome(v[0], {made}))"
