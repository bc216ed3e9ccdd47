"""Jinja2's own filters and tests, called within a render's limits, and its functions such as `range`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from jinja2.defaults import DEFAULT_POLICIES
from jinja2.filters import FILTERS as _JINJA_FILTERS
from jinja2.tests import TESTS as _JINJA_TESTS

from ..limits import MAX_ITERATIONS, Budget, RenderError, require_room
from .operators import ARITHMETIC, percent_size, require_bits, spend_result
from .values import MISSING, Items, Method, Namespace, Opaque, as_text, attribute, count_of, item, spend_size


def _attribute_only(value: Any, name: str) -> Any:
    found = attribute(value, name)
    return MISSING if isinstance(value, dict) and not isinstance(found, Method) else found


FILTERS: Mapping[str, Any] = dict(_JINJA_FILTERS, attr=_attribute_only)
TESTS: Mapping[str, Any] = {
    **_JINJA_TESTS,
    "callable": lambda value: (
        callable(value) or (isinstance(value, Opaque) and not isinstance(value, Namespace | Items))
    ),
}
# These take no longer for a large value than for a small one.
QUICK_FILTERS = frozenset({"default", "d", "length", "count", "first", "last", "attr"})
QUICK_TESTS = frozenset({"defined", "undefined", "none", "boolean", "true", "false", "integer", "float", "number"}) | {
    *("string", "mapping", "sequence", "iterable", "callable", "escaped")
}
# These go through a text at C's speed. The others are charged for doing so in Python.
_FAST_ON_TEXT = frozenset(
    {"upper", "lower", "capitalize", "trim", "replace", "string", "safe", "escape", "e", "truncate", "tojson", "indent"}
)
_WORK_PER_CALL, _WORK_PER_CHARACTER = 30, 10


def _indented(s: Any, width: Any = 4, *rest: Any, **named: Any) -> int:
    return (len(s.splitlines()) + 1) * (len(width) if isinstance(width, str) else int(width))


def _wrapped(
    s: str, width: int = 79, break_long_words: Any = True, wrapstring: Any = None, *rest: Any, **_: Any
) -> int:
    lines = 2 * len(s) // max(int(width), 1) + len(s.splitlines())
    # Breaking one long word copies the rest of it for each line.
    return lines * (len(wrapstring or "\n") + max(map(len, s.split()), default=0) // 1000)


def _rounded(value: Any, precision: int = 0, *rest: Any, **named: Any) -> int:
    require_bits(abs(precision or 0) * 4)
    return 0


def _indented_json(value: Any, indent: Any = None) -> int:
    if not indent:
        return 0
    steps, level, depth = 0, [value], 0
    while level:
        nested = (
            each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list | tuple)
        )
        level, depth = [part for parts in nested for part in parts], depth + 1
        steps += 2 * depth * len(level)
    return max(steps, 1) * (len(indent) if isinstance(indent, str) else int(indent))


# A bound on the result's size, or on the effort in like measure, where that can be far over the arguments' size.
_BOUNDS: Mapping[str, Callable[..., int]] = {
    "batch": lambda value, linecount, fill_with=None: 0 if fill_with is None else linecount,
    "center": lambda value, width=80: width,
    "indent": _indented,
    "join": lambda value, d="", attribute=None: count_of(value) * len(str(d)),
    "replace": lambda s, old, new, count=None: str(s).count(str(old)) * len(str(new)),
    "round": _rounded,
    "slice": lambda value, slices, fill_with=None: slices * 10,
    "striptags": lambda value: str(value).count("<") * len(str(value)) // 1000,
    "sum": lambda iterable, attribute=None, start=0: 0 if isinstance(start, int | float) else count_of(iterable) ** 2,
    "tojson": _indented_json,
    "pprint": lambda value: _indented_json(value, 1),
    "trim": lambda value, chars=None: len(str(value)) * len(chars or "") // 100,
    "urlize": lambda value, *rest, **named: len(str(value).split()) * len(str([rest, named])),
    "wordwrap": _wrapped,
}


class Library:
    """Stands in for the environment and the context that Jinja2's filters are given."""

    __slots__ = ("_budget",)
    autoescape = is_async = False
    newline_sequence, policies, filters, tests = "\n", DEFAULT_POLICIES, FILTERS, TESTS
    getitem = staticmethod(item)

    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    @property
    def environment(self) -> "Library":
        return self

    def undefined(self, *hint: Any, **details: Any) -> Any:
        return MISSING

    def call_filter(
        self, name: str, value: Any, args: Sequence[Any] = (), kwargs: Mapping[str, Any] | None = None, **_: Any
    ) -> Any:
        budget, kwargs = self._budget, kwargs or {}
        if name in QUICK_FILTERS:
            return self._call(FILTERS[name], value, args, kwargs)
        if name not in FILTERS:
            raise ValueError(f"there is no filter {name}")
        size = spend_size(budget, value, *args, *kwargs.values())
        is_slow = name not in _FAST_ON_TEXT and (isinstance(value, str) or name in ("pprint", "urlencode", "title"))
        budget.spend_work(_WORK_PER_CALL + size * (_WORK_PER_CHARACTER if is_slow else 0))
        if name == "format":
            require_room(percent_size(budget, as_text(budget, value), dict(kwargs) or tuple(args)))
        elif name in _BOUNDS:
            require_room(bound := _BOUNDS[name](value, *args, **kwargs))
            budget.spend_work(max(bound, 0))
        result = self._call(FILTERS[name], value, args, kwargs)
        if isinstance(result, Iterator):
            return Items(result)
        return result if result is value else spend_result(budget, result)

    def call_test(
        self, name: str, value: Any, args: Sequence[Any] = (), kwargs: Mapping[str, Any] | None = None, **_: Any
    ) -> Any:
        if name not in TESTS:
            raise ValueError(f"there is no test {name}")
        if name in ("odd", "even", "divisibleby") and isinstance(value, str):  # On a text, % is formatting.
            ARITHMETIC["%"](self._budget, value, *(args or (kwargs or {}).values() or [2]))
        if name not in QUICK_TESTS:
            self._budget.spend_work(_WORK_PER_CALL)
            spend_size(self._budget, value, *args)
        return self._call(TESTS[name], value, args, kwargs or {})

    def _call(self, function: Callable[..., Any], value: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        if hasattr(function, "jinja_pass_arg"):
            return function(self, value, *args, **kwargs)
        return function(value, *args, **kwargs)


class Function(Opaque):
    __slots__ = ("_function",)

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def call(self, scope: Budget, arguments: Sequence[Any], named: Mapping[str, Any]) -> object:
        spend_size(scope, *arguments)
        return self._function(*arguments, **named)


class Cycler(Opaque):
    __slots__ = ("_items", "_position")

    def __init__(self, first: Any, *others: Any) -> None:
        self._items, self._position = (first, *others), 0

    def attribute(self, name: str) -> object:
        methods = {"next": Function(self._next), "reset": Function(self._reset)}
        return {"current": self._items[self._position], **methods}.get(name, MISSING)

    def _next(self) -> Any:
        current, self._position = self._items[self._position], (self._position + 1) % len(self._items)
        return current

    def _reset(self) -> None:
        self._position = 0


def _range(*bounds: int) -> range:
    numbers = range(*bounds)
    if numbers[MAX_ITERATIONS:]:
        raise RenderError(f"A range can have {MAX_ITERATIONS:,} numbers at most.")
    return numbers


def _joiner(sep: Any = ", ") -> Function:
    first = iter([""])
    return Function(lambda: next(first, sep))


FUNCTIONS: Mapping[str, Function] = {
    "range": Function(_range),
    "dict": Function(dict),
    "namespace": Function(Namespace),
    "cycler": Function(Cycler),
    "joiner": Function(_joiner),
}
