"""Jinja's operators and methods. One that can make a large value says how large before it runs."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from string import Formatter
from typing import Any

from ..limits import Budget, RenderError, require_room
from .values import MISSING, Method, Opaque, as_text, attribute, count_of, item, spend_size

MAX_BITS = 14_000
Operator = Callable[..., Any]

_SEQUENCES = (str, list, tuple)
_SCALARS = (str, int, float, type(None))
_PERCENT_FIELD = re.compile(r"%(?:\([^)]*+\))?([^a-zA-Z%]*+)")


def require_bits(count: float) -> None:
    if count > MAX_BITS:
        raise RenderError(f"A number can have {MAX_BITS:,} bits at most.")


def spend_result(budget: Budget, result: Any) -> Any:
    if isinstance(result, _SEQUENCES):
        budget.spend_characters(len(result))
    elif isinstance(result, int) and (bits := result.bit_length()) > 64:
        require_bits(bits)
        budget.spend_work(bits // 8)
    return result


def _width_in(specification: str) -> int:
    return sum(int(digits[:12]) for digits in re.findall(r"[1-9]\d*", specification))


def percent_size(budget: Budget, text: str, arguments: Any) -> int:
    """Return a bound on the length of `text % arguments`."""
    size, fields = spend_size(budget, arguments), _PERCENT_FIELD.findall(text)
    budget.spend_work(len(text) + 20 * len(fields))
    starred = [each for each in arguments if isinstance(each, int)] if isinstance(arguments, tuple) else []
    widths = sum(map(_width_in, fields)) + (sum(map(abs, starred)) if "*" in "".join(fields) else 0)
    return widths + size * (len(fields) if isinstance(arguments, dict) else 1)


def _multiply(budget: Budget, left: Any, right: Any) -> Any:
    for repeated, times in ((left, right), (right, left)):
        if isinstance(repeated, _SEQUENCES) and isinstance(times, int):
            require_room(len(repeated) * times)
    return spend_result(budget, left * right)


def _power(budget: Budget, left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int) and abs(left) > 1:
        require_bits((left.bit_length() - 1) * right)
    return spend_result(budget, left**right)


def _modulo(budget: Budget, left: Any, right: Any) -> Any:
    if isinstance(left, str):
        require_room(percent_size(budget, left, right))
    return spend_result(budget, left % right)


def _subtract(budget: Budget, left: Any, right: Any) -> Any:
    if not isinstance(left, int | float):  # A mapping's keys are a set.
        spend_size(budget, left, right)
    return spend_result(budget, left - right)


def _counted(function: Operator) -> Operator:
    return lambda budget, *operands: spend_result(budget, function(*operands))


def _comparing(compare: Operator) -> Operator:
    def compared(budget: Budget, left: Any, right: Any) -> Any:
        if isinstance(left, _SCALARS):
            budget.spend_reading(right)
        else:
            spend_size(budget, left, right)
        return compare(left, right)

    return compared


ARITHMETIC: Mapping[str, Operator] = {
    "+": _counted(operator.add),
    "-": _subtract,
    "*": _multiply,
    "/": _counted(operator.truediv),
    "//": _counted(operator.floordiv),
    "%": _modulo,
    "**": _power,
}
SIGNS: Mapping[str, Operator] = {"-": _counted(operator.neg), "+": _counted(operator.pos)}
COMPARISONS: Mapping[str, Operator] = {
    "==": _comparing(operator.eq),
    "!=": _comparing(operator.ne),
    "<": _comparing(operator.lt),
    "<=": _comparing(operator.le),
    ">": _comparing(operator.gt),
    ">=": _comparing(operator.ge),
    "in": _comparing(lambda left, right: left in right),
    "not in": _comparing(lambda left, right: left not in right),
}


def concatenate(budget: Budget, *values: Any) -> str:
    texts = [as_text(budget, value) for value in values]
    budget.spend_characters(sum(map(len, texts)))
    return "".join(texts)


def subscript(budget: Budget, value: Any, key: Any) -> Any:
    if not isinstance(key, _SCALARS):
        spend_size(budget, key)
    return item(value, key)


def sliced(budget: Budget, value: Any, *bounds: Any) -> Any:
    result = value[slice(*bounds)]
    budget.spend_reading(result)
    return result


def mapping_of(budget: Budget, *keys_and_values: Any) -> dict[Any, Any]:
    spend_size(budget, *keys_and_values[::2])
    return dict(zip(keys_and_values[::2], keys_and_values[1::2], strict=True))


class _Formatter(Formatter):
    """`str.format`, whose own fields could reach any attribute."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    def get_field(self, field_name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[Any, str]:
        first = re.split(r"[.\[]", field_name)[0]
        value = self.get_value(int(first) if first.isdecimal() else first, args, kwargs)
        for name, key in re.findall(r"\.([^.\[]*)|\[([^\]]*)\]", field_name[len(first) :]):
            value = attribute(value, name) if name else item(value, int(key) if key.isdecimal() else key)
        self._budget.spend_work(100)
        spend_size(self._budget, value)
        return value, first

    def format_field(self, value: Any, format_spec: str) -> str:
        require_room(_width_in(format_spec))
        text: str = spend_result(self._budget, format(value, format_spec))
        return text


def _padded(text: str, width: int = 0, *rest: Any) -> int:
    return width


# The methods that only read. With each is a bound on its result's size, where that can be far over its arguments'.
_TEXT_METHODS: Mapping[str, Callable[..., int] | None] = {
    **dict.fromkeys(name for name in dir(str) if name.startswith("is")),
    **dict.fromkeys(("capitalize", "casefold", "lower", "upper", "swapcase", "title", "format")),
    **dict.fromkeys(("count", "find", "rfind", "index", "rindex", "startswith", "endswith")),
    **dict.fromkeys(("split", "rsplit", "splitlines", "partition", "rpartition", "removeprefix", "removesuffix")),
    **dict.fromkeys(("strip", "lstrip", "rstrip"), lambda text, chars="": len(text) * len(chars or "") // 100),
    **dict.fromkeys(("center", "ljust", "rjust", "zfill"), _padded),
    "expandtabs": lambda text, tabsize=8: text.count("\t") * tabsize,
    "join": lambda text, parts: len(text) * count_of(parts),
    "replace": lambda text, old, new, count=-1: (text.count(old) if count < 0 else count) * len(new),
}
_OTHER_METHODS = {
    dict: ("get", "items", "keys", "values", "copy"),
    list: ("count", "index", "copy"),
    tuple: ("count", "index"),
}
METHODS = frozenset({*_TEXT_METHODS, *(name for names in _OTHER_METHODS.values() for name in names)})


def call_method(budget: Budget, value: Any, name: str, arguments: Sequence[Any], named: Mapping[str, Any]) -> Any:
    if isinstance(value, dict) and name in _OTHER_METHODS[dict]:
        spend_size(budget, *arguments[:1])
        budget.spend_reading(value if name == "copy" else None)
    elif isinstance(value, str) and name in _TEXT_METHODS:
        if name == "format":
            return _Formatter(budget).vformat(value, arguments, named)
        budget.spend_work(spend_size(budget, value, *arguments))
        if bound := _TEXT_METHODS[name]:
            require_room(bound(value, *arguments, **named))
    elif isinstance(value, list | tuple) and name in _OTHER_METHODS[list if isinstance(value, list) else tuple]:
        spend_size(budget, value, *arguments)
    else:
        return call(budget, attribute(value, name), arguments, named)
    result = getattr(value, name)(*arguments, **named)
    return result if name == "get" or result is value else spend_result(budget, result)


def call(budget: Budget, function: Any, arguments: Sequence[Any], named: Mapping[str, Any]) -> Any:
    if function is MISSING:
        return MISSING
    if not isinstance(function, Opaque) or isinstance(function, Method):
        raise TypeError("only a macro, or a method that reads, can be called")
    return function.call(budget, arguments, named)
