"""Hand the values of a call's operands to what is called, as arguments with and without names."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ...language.limits import RenderError
from ..expressions import Expression

_WORK_PER_UNPACKED = 50
Apply = Callable[[Any, Any, Sequence[Any], Mapping[str, Any]], Any]


class Arguments(NamedTuple):
    """Each operand's label is its name, "" if it has none, or the * or ** that unpacks it."""

    operands: list[Expression]
    labels: list[str]


def binder(apply: Apply, labels: Sequence[str]) -> Callable[..., Any]:
    """Return an operation's function that calls `apply(scope, subject, arguments, named arguments)`."""
    if not any(labels):
        return lambda scope, subject, *values, **added: apply(scope, subject, values, added)

    def function(scope: Any, subject: Any, *values: Any, **named: Any) -> Any:
        arguments: list[Any] = []
        for label, value in zip(labels, values, strict=True):
            if label.startswith("*"):
                scope.spend_work(_WORK_PER_UNPACKED * len(value))
            if label == "**":
                named.update(**value)
            elif label in ("", "*"):
                arguments += value if label else [value]
            else:
                named[label] = value
        return apply(scope, subject, arguments, named)

    return function


def failing(message: str) -> Apply:
    """Return what stands for a filter, a test or a method that only the writer's own code has."""

    def fail(*_: Any) -> Any:
        raise RenderError(message)

    return fail
