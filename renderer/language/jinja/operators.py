"""Jinja's operators and methods. One that can make a large value says how large before it runs."""

import operator
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from markupsafe import Markup

from ..limits import Budget, PastLimit, require_room
from ..shortcuts import Shortcut
from .values import OwnList, OwnMapping, SafeMarkup, as_text, item

MAX_BITS = 4_096
Operator = Callable[..., Any]

_WORK_PER_FIELD = 100
_SEQUENCES = (str, list, tuple)
_SCALARS = (str, int, float, type(None))
# After a key with brackets in it, any number in the text is taken for a width.
_PERCENT_FIELD = re.compile(r"%(?:\([^()]*+\))?+(\(.*|[^a-zA-Z%]*+)", re.DOTALL)


def require_bits(count: float) -> None:
    if count > MAX_BITS:
        raise PastLimit(f"A number can have {MAX_BITS:,} bits at most.")


def spend_result(budget: Budget, result: Any) -> Any:
    if isinstance(result, _SEQUENCES):
        budget.spend_characters(len(result))
        if type(result) is SafeMarkup:  # What is made from a safe text may hold other values.
            return Markup(result)
    elif isinstance(result, int) and (bits := result.bit_length()) > 64:
        require_bits(bits)
        budget.spend_work(bits // 8)
    return result


def width_in(specification: str) -> int:
    return sum(int(digits) if len(digits) < 20 else 10**20 for digits in re.findall(r"\d+", specification))


def percent_size(budget: Budget, text: str, arguments: Any) -> int:
    """Return a bound on the length of `text % arguments`."""
    budget.spend_work(len(text) + _WORK_PER_FIELD * text.count("%"))
    size, fields = budget.spend_size((arguments,)), _PERCENT_FIELD.findall(text)
    starred = [each for each in arguments if isinstance(each, int)] if isinstance(arguments, tuple) else []
    widths = sum(map(width_in, fields)) + (sum(map(abs, starred)) if "*" in "".join(fields) else 0)
    return widths + size * (text.count("%") if isinstance(arguments, dict) else 1)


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
    elif isinstance(left, int):
        budget.spend_work(left.bit_length() // 8)
    return spend_result(budget, left % right)


def _subtract(budget: Budget, left: Any, right: Any) -> Any:
    if not isinstance(left, int | float):  # A mapping's keys are a set.
        budget.spend_size((left, right))
    return spend_result(budget, left - right)


def _counted(function: Operator) -> Operator:
    return lambda budget, *operands: spend_result(budget, function(*operands))


def _comparing(compare: Operator) -> Operator:
    def compared(budget: Budget, left: Any, right: Any) -> Any:
        if not isinstance(left, _SCALARS) or isinstance(right, range):
            budget.spend_size((left, right))
        elif isinstance(right, str):
            budget.spend_work(len(right) // 4)
        elif isinstance(right, Collection) and not isinstance(right, dict):
            budget.spend_work(len(right) * (3 + (len(left) // 50 if isinstance(left, str) else 0)))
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
_ORDERINGS: Mapping[str, Operator] = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARISONS: Mapping[str, Operator] = {
    "==": _comparing(operator.eq),
    "!=": _comparing(operator.ne),
    **{sign: _comparing(compare) for sign, compare in _ORDERINGS.items()},
    "in": _comparing(lambda left, right: left in right),
    "not in": _comparing(lambda left, right: left not in right),
}


def comparison_shortcut(sign: str, right: object) -> Shortcut | None:
    """Return the shortcut of a comparison with a literal, if it has one."""
    if sign not in _ORDERINGS or type(right) is not int:
        return None
    compare = _ORDERINGS[sign]
    return lambda left: compare(left, right) if type(left) is int or type(left) is float else None


def concatenate(budget: Budget, *values: Any) -> str:
    texts = [as_text(budget, value) for value in values]
    budget.spend_characters(sum(map(len, texts)))
    return "".join(texts)


def concatenate_xml(budget: Budget, *values: Any) -> str:
    """Like `concatenate`, but what is escaped already stays so."""
    text = concatenate(budget, *values)
    return Markup().join(values) if any(isinstance(value, Markup) for value in values) else text


def subscript(budget: Budget, value: Any, key: Any) -> Any:
    if not isinstance(key, _SCALARS):
        budget.spend_size((key,))
    return item(value, key)


def sliced(budget: Budget, value: Any, *bounds: Any) -> Any:
    return spend_result(budget, value[slice(*bounds)])


def list_of(budget: Budget, *values: Any) -> list[Any]:
    return OwnList(values)


def mapping_of(budget: Budget, *keys_and_values: Any) -> dict[Any, Any]:
    budget.spend_size(keys_and_values[::2])
    return OwnMapping(zip(keys_and_values[::2], keys_and_values[1::2], strict=True))
