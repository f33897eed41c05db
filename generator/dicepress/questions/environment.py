"""The sandbox as questions meet it: rules by any spelling, and a helpful word for each slip."""

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from typing import Any

from jinja2 import StrictUndefined, Undefined, nodes
from jinja2.runtime import Context
from jinja2.visitor import NodeTransformer

from dicepress.book.rules import RuleTable
from dicepress.core.display import is_number
from dicepress.core.errors import DicepressError, suggest
from dicepress.questions.errors import wrong_arguments
from dicepress.questions.filters import FUNCTIONS, as_text, filters
from dicepress.questions.sandbox import Sandbox, filtered

ASKERS = frozenset(
    {
        "under",
        "read_roll",
        "table",
        "curves",
        "bars",
        "heatmap",
        "distribution",
        "distribution_table",
    }
)


class Current:
    """A name such as `stakes`, looked up afresh at each use because a table may change a rule."""

    def __init__(self, find: Callable[[], Any]) -> None:
        self._find = find

    def __iter__(self) -> Iterator[Any]:
        yield from self._find()


def current(value: Any) -> Any:
    return value._find() if isinstance(value, Current) else value


def require_defined(value: Any) -> None:
    """A misspelt name must fail where it is written, not be passed along as a value."""
    # A bare Undefined is no mistake: it is what `x if y` gives without an `else`.
    if isinstance(value, StrictUndefined):
        value._fail_with_undefined_error()
    elif type(value) in (list, tuple, dict):
        for item in value.values() if isinstance(value, dict) else value:
            require_defined(item)


class QuestionEnvironment(Sandbox):
    def __init__(self, language: str, **options: Any) -> None:
        super().__init__(undefined=StrictUndefined, **options)
        self.globals.update(FUNCTIONS)
        self.filters.update({name: _strict(each) for name, each in filters(language).items()})
        self.filters["string"] = lambda value: str(as_text(value))
        join = self.filters["join"]
        self.filters["join"] = wraps(join)(
            lambda context, items, *args, **kwargs: join(
                context, [as_text(item) for item in items], *args, **kwargs
            )
        )
        self.policies["json.dumps_kwargs"] = {"default": _for_json}

    def rewritten(self, tree: nodes.Node, source: str, filename: str | None) -> nodes.Node:
        return _Rewrites().visit(super().rewritten(tree, source, filename))  # type: ignore[no-any-return]

    def getattr(self, obj: Any, attribute: str) -> Any:
        obj = current(obj)
        if isinstance(obj, RuleTable) and attribute in obj:
            return obj[attribute]  # A rule may be called `items` or `values`.
        return self._with_hint(super().getattr(obj, attribute), obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        require_defined(argument)
        obj = current(obj)
        return self._with_hint(super().getitem(obj, argument), obj, argument)

    def _with_hint(self, value: Any, obj: Any, name: Any) -> Any:
        if not isinstance(value, Undefined) or value._undefined_hint:
            return value
        if isinstance(obj, RuleTable):
            fix = f"{suggest(str(name), obj)} Rules are set in rules.toml."
            return self.undefined(f"'{obj._name}' has no '{name}'.\n{fix.strip()}")
        if not isinstance(name, str):
            return self.undefined(f"There is no item {name} here.\nThe first of a list is [0].")
        if callable(obj) and not isinstance(obj, type):
            called = getattr(obj, "__name__", "question")
            return self.undefined(f"'{called}' needs its brackets.\nWrite {called}(…).{name}.")
        known = obj if isinstance(obj, Mapping) else dir(obj)
        public = [str(each) for each in known if not str(each).startswith("_")]
        return self.undefined(f"This has no '{name}'.\n{suggest(name, public)}")

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return super().is_safe_attribute(current(obj), attr, value)

    def call(self, context: Context, obj: Any, /, *args: Any, **kwargs: Any) -> Any:
        context = kwargs.pop("_scope", context)
        given = [*args, *(value for key, value in kwargs.items() if not key.startswith("_"))]
        require_defined([obj, *given])
        if not callable(obj):
            raise DicepressError(
                "This is an answer already.", fix="Leave out the brackets after it."
            )
        try:
            return super().call(context, obj, *args, **kwargs)
        except TypeError:
            if error := wrong_arguments(obj, args, kwargs):
                raise error from None
            raise
        except DicepressError as error:
            cells: list[Any] = [each for each in given if isinstance(each, str)]
            origins = [each.origin for each in cells if hasattr(each, "origin")]
            if origins and origins[0] not in error.place:
                error.locate(place=f"using {' and '.join(origins)}")
            raise


def _for_json(value: Any) -> Any:
    require_defined(value)
    if isinstance(value, Mapping):
        return dict(value)
    return float(value) if is_number(value) else str(value)


def _strict(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        require_defined([*args, *kwargs.values()])
        return function(*args, **kwargs)

    return checked


class _Rewrites(NodeTransformer):
    def visit_Call(self, node: nodes.Call) -> nodes.Call:
        """A question in quotes sees every name in force where it stands, a macro's own included."""
        self.generic_visit(node)
        if isinstance(node.node, nodes.Name) and node.node.name in ASKERS:
            node.kwargs.append(nodes.Keyword("_scope", nodes.DerivedContextReference()))
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Concat:
        self.generic_visit(node)
        node.nodes = [filtered(each, "_as_text") for each in node.nodes]
        return node
