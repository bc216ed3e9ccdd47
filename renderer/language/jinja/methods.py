"""Calls of macros, and of the methods that a template may use."""

import re
from collections.abc import Callable, Mapping, Sequence
from string import Formatter
from typing import Any

from markupsafe import Markup

from ..limits import Budget, RenderError, require_room
from ..problems import nearest
from ..shortcuts import Shortcut, shortcut_for
from .operators import spend_result, width_in
from .values import MISSING, Method, Opaque, OwnList, OwnMapping, attribute, count_of, item

_WORK_PER_FIELD = 400


class _Formatter(Formatter):
    """`str.format`, whose own fields could reach any attribute."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, str]:
        first = re.split(r"[.\[]", field_name)[0]
        value = self.get_value(int(first) if first.isdecimal() else first, args, kwargs)
        for name, key in re.findall(r"\.([^.\[]*)|\[([^\]]*)\]", field_name[len(first) :]):
            value = attribute(value, name) if name else item(value, int(key) if key.isdecimal() else key)
        self._budget.spend_work(_WORK_PER_FIELD * len(field_name))
        self._budget.spend_size((value,))
        return value, first

    def format_field(self, value: Any, format_spec: str) -> str:
        require_room(width_in(format_spec))
        text: str = spend_result(self._budget, format(value, format_spec))
        return text


def _padded(text: str, width: int = 0, *rest: Any) -> int:
    return width


def _searched(text: str, sep: str | None = None, *rest: Any, **named: Any) -> int:
    """A search from the right may compare all of `sep` at each place, and so may a strip."""
    return len(text) * len(sep or "") // 100


# The methods that only read. With each is a bound on its result's size or its effort, where that can be large.
_TEXT_METHODS: Mapping[str, Callable[..., int] | None] = {
    **dict.fromkeys(name for name in dir(str) if name.startswith("is")),
    **dict.fromkeys(("capitalize", "casefold", "lower", "upper", "swapcase", "title", "format")),
    **dict.fromkeys(("count", "find", "index", "startswith", "endswith")),
    **dict.fromkeys(("split", "splitlines", "partition", "removeprefix", "removesuffix")),
    **dict.fromkeys(("rfind", "rindex", "rsplit", "rpartition"), _searched),
    **dict.fromkeys(("strip", "lstrip", "rstrip"), _searched),
    **dict.fromkeys(("center", "ljust", "rjust", "zfill"), _padded),
    "expandtabs": lambda text, tabsize=8: text.count("\t") * tabsize,
    "join": lambda text, parts: len(text) * count_of(parts),
    "replace": lambda text, old, new, count=-1: text.count(old) * len(new),
}
_MAPPING_METHODS = ("get", "items", "keys", "values", "copy")
_LIST_METHODS = ("count", "index", "copy")
READING_METHODS = frozenset({*_TEXT_METHODS, *_MAPPING_METHODS, *_LIST_METHODS})
# These work only on a list or a mapping that the template wrote out, so that no caller's value ever changes.
CHANGING_METHODS = frozenset({"append", "extend", "insert", "remove", "pop", "update", "setdefault"})

# Those of loops and cyclers.
HELPER_METHODS = frozenset({"cycle", "changed", "next", "reset"})


def is_own_method(name: str) -> bool:
    """Tell whether a method must be one of the writer's own objects: no JSON value has it, or one much like it."""
    is_pythons = any(hasattr(kind, name) for kind in (str, list, dict, int, float))
    return not is_pythons and not nearest(name, READING_METHODS | CHANGING_METHODS | HELPER_METHODS, cutoff=0.75)


def call_method(name: str, budget: Budget, value: Any, arguments: Sequence[Any], named: Mapping[str, Any]) -> Any:
    if isinstance(value, dict) and name in _MAPPING_METHODS:
        if name == "copy":
            budget.spend_characters(len(value))
        elif arguments and type(arguments[0]) is not str:
            budget.spend_size(arguments[:1])
        return getattr(value, name)(*arguments, **named)
    if isinstance(value, str) and name in _TEXT_METHODS:
        if name == "format":
            return _format(budget, value, arguments, named)
        budget.spend_work(budget.spend_size((value, *arguments, *named.values())))
        if bound := _TEXT_METHODS[name]:
            require_room(size := bound(value, *arguments, **named))
            budget.spend_work(max(size, 0) * 8)
    elif isinstance(value, list | tuple) and name in _LIST_METHODS:
        budget.spend_size((value, *arguments))
    elif isinstance(value, list | dict) and name in CHANGING_METHODS:
        return _change(budget, value, name, arguments, named)
    else:
        return call(budget, attribute(value, name), arguments, named)
    result = getattr(value, name)(*arguments, **named)
    return result if result is value else spend_result(budget, result)


def method_shortcut(name: str) -> Shortcut | None:
    """Return the shortcut of a method that is called with no argument, if it has one."""
    if name in ("items", "keys", "values"):
        view = getattr(dict, name)
        return lambda value: view(value) if type(value) is dict else None
    return shortcut_for("trim" if name == "strip" else name, ()) if name in ("strip", "upper", "lower") else None


def _format(budget: Budget, text: str, arguments: Sequence[Any], named: Mapping[str, Any]) -> str:
    if isinstance(text, Markup):
        raise TypeError("an escaped text has no format here; use the filter format")
    budget.spend_characters(len(text))
    budget.spend_work(len(text) + _WORK_PER_FIELD * text.count("{"))
    return _Formatter(budget).vformat(text, arguments, named)


def _change(budget: Budget, value: Any, name: str, arguments: Sequence[Any], named: Mapping[str, Any]) -> Any:
    if not isinstance(value, OwnList | OwnMapping):
        raise RenderError(f"{name} can change only a list or a mapping that the template has written out, such as [].")
    if name != "append":
        budget.spend_size((value, *arguments) if isinstance(value, list) else arguments)
    if name == "extend":
        budget.spend_characters(sum(map(count_of, arguments)))
    return getattr(value, name)(*arguments, **named)


def call(budget: Budget, function: Any, arguments: Sequence[Any], named: Mapping[str, Any]) -> Any:
    if function is MISSING:
        return MISSING
    if not isinstance(function, Opaque) or isinstance(function, Method):
        raise TypeError("only a macro, or a method that reads, can be called")
    return function.call(budget, arguments, named)
