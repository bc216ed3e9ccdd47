"""The functions that every Jinja template can call, such as `range`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..limits import MAX_ITERATIONS, Budget, PastLimit
from .values import MISSING, Namespace, Opaque, OwnMapping

_LARGEST_IN_A_RANGE = 10**18


class Function(Opaque):
    __slots__ = ("_function",)

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def call(self, scope: Budget, arguments: Sequence[Any], named: Mapping[str, Any]) -> object:
        scope.spend_size(arguments)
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
        raise PastLimit(f"A range can have {MAX_ITERATIONS:,} numbers at most.")
    # Larger numbers can be made to share one hash, which would make `unique` take hours.
    if max(map(abs, bounds)) > _LARGEST_IN_A_RANGE:
        raise PastLimit("A range cannot have numbers of more than 18 digits.")
    return numbers


def _joiner(sep: Any = ", ") -> Function:
    first = iter([""])
    return Function(lambda: next(first, sep))


FUNCTIONS: Mapping[str, Function] = {
    "range": Function(_range),
    "dict": Function(OwnMapping),
    "namespace": Function(Namespace),
    "cycler": Function(Cycler),
    "joiner": Function(_joiner),
}
