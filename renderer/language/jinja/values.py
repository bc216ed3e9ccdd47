"""Reading a value's attributes and items as Jinja does, though no Python attribute can be reached."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from jinja2 import Undefined

from ..limits import Budget, RenderError
from ..values import Family

MISSING = Undefined()
# In Jinja, `data.items` is the method even where the mapping has that key.
METHODS_OF_MAPPINGS = frozenset(name for name in dir(dict) if name[0] != "_")


class Opaque:
    """Something that a template made and that is no data, such as a macro. Jinja would print Python's own words."""

    __slots__ = ()

    @property
    def description(self) -> str:
        return f"A {type(self).__name__.lower()}"

    def __repr__(self) -> str:
        raise RenderError(f"{self.description} cannot be printed.")

    def attribute(self, name: str) -> object:
        return MISSING

    def call(self, scope: Any, arguments: Sequence[Any], named: Mapping[str, Any]) -> object:
        raise TypeError(f"{self.description.lower()} cannot be called")


class Method(Opaque):
    """A method that is named but not called, which is mostly a slip for a key of the same name."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def description(self) -> str:
        return f'In Jinja, .{self.name} is a method, and a key of that name is ["{self.name}"]. The method'


class Namespace(Opaque):
    __slots__ = ("values",)

    def __init__(self, *arguments: Any, **named: Any) -> None:
        self.values = dict(*arguments, **named)

    def attribute(self, name: str) -> object:
        return self.values.get(name, MISSING)


class Items(Opaque):
    """What a filter such as `map` gives. As in Jinja, it is always true, and can be gone through once."""

    __slots__ = ("_rest", "items")
    description = "The result of a filter such as map or select needs | list or | join after it. By itself, it"

    def __init__(self, items: Iterator[Any]) -> None:
        self.items = list(items)
        self._rest = iter(self.items)

    def __iter__(self) -> Iterator[Any]:
        return self._rest


def count_of(value: Any) -> int:
    return len(value.items if isinstance(value, Items) else value)


def attribute(value: Any, name: str) -> Any:
    """Return `value.name`."""
    if isinstance(value, Opaque):
        return value.attribute(name)
    if isinstance(value, dict):
        return Method(name) if name in METHODS_OF_MAPPINGS else _entry(value, name)
    if name in getattr(type(value), "_fields", ()):  # One of the pairs that `groupby` gives.
        return getattr(value, name)
    return Method(name) if isinstance(value, str | list) and name[:1] != "_" and hasattr(value, name) else MISSING


def item(value: Any, key: Any) -> Any:
    """Return `value[key]`."""
    try:
        found = _entry(value, key) if isinstance(value, dict) else MISSING if value is MISSING else value[key]
    except (TypeError, LookupError):
        found = MISSING
    return attribute(value, key) if found is MISSING and isinstance(key, str) else found


def _entry(mapping: dict[Any, Any], key: Any) -> Any:
    found = mapping.get(key, MISSING)
    return MISSING if found is None and isinstance(mapping, Family) else found


def spend_size(budget: Budget, *values: Any) -> int:
    """Spend work on values that are about to be printed, compared or copied, and return their size."""
    return budget.spend_size([value.items if isinstance(value, Items) else value for value in values])


def as_text(budget: Budget, value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is MISSING:
        return ""
    if not isinstance(value, bool | float | None):
        spend_size(budget, value)
    try:
        return str(value)
    except ValueError:
        raise RenderError("A number has too many digits to print.") from None
