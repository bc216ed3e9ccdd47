"""Jinja2's own filters and tests, called within a render's limits."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from typing import Any

from jinja2 import Undefined
from jinja2.defaults import DEFAULT_POLICIES
from jinja2.filters import FILTERS as _JINJA_FILTERS
from jinja2.tests import TESTS as _JINJA_TESTS

from ..limits import Budget, require_room
from ..shortcuts import Shortcut, shortcut_for
from .operators import ARITHMETIC, percent_size, require_bits, spend_result
from .values import MISSING, Items, Method, Namespace, Opaque, OwnList, SafeMarkup, as_text, attribute, count_of, item


def _attribute_only(value: Any, name: str) -> Any:
    """Get an attribute of the value, but never a mapping's key."""
    found = attribute(value, name)
    return MISSING if isinstance(value, dict) and not isinstance(found, Method) else found


def _own_list(value: Any) -> list[Any]:
    """Convert the value into a list."""
    return OwnList(value)


FILTERS: Mapping[str, Any] = dict(_JINJA_FILTERS, attr=_attribute_only, list=_own_list)
TESTS: Mapping[str, Any] = {
    **_JINJA_TESTS,
    "callable": lambda value: (
        isinstance(value, Undefined) or (isinstance(value, Opaque) and not isinstance(value, Namespace | Items))
    ),
}
# These take no longer for a large value than for a small one.
QUICK_FILTERS = frozenset({"default", "d", "length", "count", "first", "last"})
QUICK_TESTS = frozenset({"defined", "undefined", "none", "boolean", "true", "false", "integer", "float", "number"}) | {
    *("string", "mapping", "sequence", "iterable", "callable", "escaped")
}
# These go through a text at C's speed. The others are charged for doing so in Python.
_FAST_ON_TEXT = frozenset({"upper", "lower", "capitalize", "trim", "replace", "string", "safe", "truncate", "tojson"})
_SLOW_ON_ALL = frozenset({"pprint", "urlencode", "title", "urlize", "wordwrap", "striptags", "xmlattr"})
# These take a text one character at a time, and a list one item at a time.
_BY_ITEM = frozenset(
    {"map", "select", "reject", "selectattr", "rejectattr", "sort", "dictsort", "groupby", "unique"}
) | {*("min", "max", "sum", "join", "batch", "items")}
_WORK_PER_CALL, _WORK_PER_CHARACTER, _WORK_PER_SLOW_CHARACTER, _WORK_PER_ITEM = 400, 4, 200, 100


def _indented(s: Any, width: Any = 4, *rest: Any, **named: Any) -> int:
    return (len(s.splitlines()) + 1) * (len(width) if isinstance(width, str) else int(width))


def _wrapped(
    s: str, width: int = 79, break_long_words: Any = True, wrapstring: Any = None, *rest: Any, **_: Any
) -> int:
    lines = 2 * len(s) // max(int(width), 1) + len(s.splitlines())
    # Breaking one long word copies the rest of it for each line.
    return lines * (len(wrapstring or "\n") + max(map(len, s.split()), default=0) // 200)


def _rounded(value: Any, precision: int = 0, *rest: Any, **named: Any) -> int:
    require_bits(abs(precision or 0) * 4)
    return 0


def _levels(value: Any) -> Iterator[list[Any]]:
    level = [value]
    while level:
        yield level
        nested = (each for each in level if isinstance(each, dict | list | tuple))
        level = [part for each in nested for part in (each.values() if isinstance(each, dict) else each)]


def _indented_json(value: Any, indent: Any = None) -> int:
    if indent is None:
        return 0
    steps = sum(2 * depth * len(level) for depth, level in enumerate(_levels(value)))
    return max(steps, 1) * max(len(indent) if isinstance(indent, str) else int(indent), 1)


def _linked(value: Any, *rest: Any, **named: Any) -> int:
    words = str(value).split()
    return len(words) * len(str([rest, named])) + sum(len(word) ** 2 for word in words) // 4


def _summed(iterable: Any, attribute: Any = None, start: Any = 0) -> int:
    """Each list that is added copies all those before it."""
    if isinstance(start, int | float):
        return 0
    items = iterable.held if isinstance(iterable, Items) else list(iterable)
    return len(items) * len(str([items, start])) // 10


# A bound on the result's size, or on the effort in like measure, where that can be far over the arguments' size.
_BOUNDS: Mapping[str, Callable[..., int]] = {
    "batch": lambda value, linecount, fill_with=None: 0 if fill_with is None else linecount,
    "center": lambda value, width=80: width,
    "indent": _indented,
    "join": lambda value, d="", attribute=None: count_of(value) * len(str(d)),
    "replace": lambda s, old, new, count=None: str(s).count(str(old)) * len(str(new)),
    "round": _rounded,
    "slice": lambda value, slices, fill_with=None: slices * 50,
    "striptags": lambda value: str(value).count("<") * len(str(value)) // 200,
    "sum": _summed,
    "tojson": _indented_json,
    "pprint": lambda value: len(str(value)) * len(list(_levels(value))),
    "trim": lambda value, chars=None: len(str(value)) * len(chars or "") // 100,
    "urlize": _linked,
    "wordwrap": _wrapped,
}


def _effort(name: str, value: Any, size: int, given: Sequence[Any]) -> int:
    """Return the work of going through a filter's value, whose size in characters is `size`."""
    if name in _SLOW_ON_ALL:
        return size * _WORK_PER_SLOW_CHARACTER
    if name in _BY_ITEM and isinstance(value, Sized | Items):
        steps = sum(each.count(".") + each.count(",") for each in given if isinstance(each, str))
        return count_of(value) * _WORK_PER_ITEM * (1 + steps)
    return size * _WORK_PER_CHARACTER if isinstance(value, str) and name not in _FAST_ON_TEXT else 0


class Library:
    """Calls Jinja2's filters and tests, and stands in for the environment and the context that they are given."""

    __slots__ = ("_budget", "autoescape")
    is_async = False
    newline_sequence, policies, filters, tests = "\n", DEFAULT_POLICIES, FILTERS, TESTS

    def __init__(self, budget: Budget, is_xml: bool) -> None:
        self._budget, self.autoescape = budget, is_xml

    @property
    def environment(self) -> "Library":
        return self

    def undefined(self, *hint: Any, **details: Any) -> Any:
        return MISSING

    def getitem(self, value: Any, key: Any) -> Any:
        found = item(value, key)
        if isinstance(value, Opaque):  # What a namespace holds was not measured with the filter's value.
            self._budget.spend_characters(self._budget.spend_size((found,)))
        return found

    def call_filter(
        self, name: str, value: Any, args: Sequence[Any], kwargs: Mapping[str, Any], context: Any = None
    ) -> Any:
        if name in QUICK_FILTERS:
            return self._call(FILTERS[name], value, args, kwargs)
        if name not in FILTERS:
            raise ValueError(f"there is no filter {name}")
        budget, given = self._budget, (*args, *kwargs.values())
        size = budget.spend_size((value, *given))
        budget.spend_work(_WORK_PER_CALL + _effort(name, value, size, given))
        if name == "format":
            require_room(percent_size(budget, as_text(budget, value), dict(kwargs) or tuple(args)))
        elif name in _BOUNDS:
            require_room(bound := _BOUNDS[name](value, *args, **kwargs))
            budget.spend_work(max(bound, 0) * _WORK_PER_CHARACTER)
        result = self._call(FILTERS[name], value, args, kwargs)
        if name == "safe":
            return SafeMarkup(spend_result(budget, result))
        if name == "tojson" and self.autoescape:  # Its quotation marks would end an attribute.
            result = str(result)
        if result is value:
            return result
        return Items(result) if hasattr(result, "__next__") else spend_result(budget, result)

    def call_test(
        self, name: str, value: Any, args: Sequence[Any], kwargs: Mapping[str, Any], context: Any = None
    ) -> Any:
        if name not in TESTS:
            raise ValueError(f"there is no test {name}")
        if name not in QUICK_TESTS:
            self._budget.spend_work(_WORK_PER_CALL + self._budget.spend_size((value, *args, *kwargs.values())))
        if name in ("odd", "even", "divisibleby") and isinstance(value, str):  # On a text, % is formatting.
            ARITHMETIC["%"](self._budget, value, *(args or kwargs.values() or [2]))
        return self._call(TESTS[name], value, args, kwargs)

    def _call(self, function: Callable[..., Any], value: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        if hasattr(function, "jinja_pass_arg"):
            return function(self, value, *args, **kwargs)
        return function(value, *args, **kwargs)


def call_filter(
    name: str, is_xml: bool, budget: Budget, value: Any, arguments: Sequence[Any], named: Mapping[str, Any]
) -> Any:
    return Library(budget, is_xml).call_filter(name, value, arguments, named)


def filter_shortcut(name: str, arguments: Sequence[object]) -> Shortcut | None:
    if name in ("default", "d") and len(arguments) == 1:
        return lambda value: arguments[0] if isinstance(value, Undefined) else value
    return shortcut_for(name, arguments)


def call_test(name: str, budget: Budget, value: Any, arguments: Sequence[Any], named: Mapping[str, Any]) -> Any:
    return Library(budget, is_xml=False).call_test(name, value, arguments, named)
