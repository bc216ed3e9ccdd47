"""Reading a value's attributes and items as Jinja does, though no Python attribute can be reached."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from jinja2 import TemplateError, Undefined
from markupsafe import Markup

from ..kinds import Kind
from ..limits import Budget, Holder, RenderError
from ..values import Safe

MISSING = Undefined()
# In Jinja, `data.items` is the method even where the mapping has that key.
ATTRIBUTES_OF_MAPPINGS = frozenset(dir(dict))
# What Python raises for values that do not fit an operation.
MISFITS = (TypeError, ValueError, ArithmeticError, LookupError, AttributeError, AssertionError, TemplateError)
_WORK_PER_CONVERSION = 100
_SHORT = (bool, float, type(None))
_DATA = (str, int, list, tuple, dict, range, *_SHORT)


class OwnList(list[Any]):
    """A list that the template made, and so may change."""

    __slots__ = ()


class OwnMapping(dict[Any, Any]):
    """A mapping that the template made, and so may change."""

    __slots__ = ()


class SafeMarkup(Markup, Safe):
    """What `safe` gives. Jinja's other markup is exempt from escaping only in XML."""

    __slots__ = ()

    def __repr__(self) -> str:
        return repr(Markup(self))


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


class Items(Opaque, Holder):
    """What a filter such as `map` gives. As in Jinja, it is always true, and can be gone through once."""

    __slots__ = ("_rest", "held")
    description = "The result of a filter such as map or select needs | list or | join after it. By itself, it"

    def __init__(self, items: Iterator[Any]) -> None:
        """Take all the items now, to measure them. A failure waits until it is reached, which `first` may never do."""
        self.held = []
        self._rest = iter(self.held)
        try:
            self.held.extend(items)
        except MISFITS as error:
            self._rest = _failing_after(self.held, error)

    def __iter__(self) -> Iterator[Any]:
        return self._rest


def _failing_after(items: list[Any], error: Exception) -> Iterator[Any]:
    yield from items
    raise error


def count_of(value: Any) -> int:
    return len(value.held if isinstance(value, Items) else value)


def attribute(value: Any, name: str) -> Any:
    """Return `value.name`."""
    if isinstance(value, dict) and name not in ATTRIBUTES_OF_MAPPINGS:
        return value.get(name, MISSING)
    if isinstance(value, Opaque):
        return value.attribute(name)
    if isinstance(value, tuple) and name in getattr(value, "_fields", ()):  # One of the pairs that `groupby` gives.
        return getattr(value, name)
    if not isinstance(value, _DATA) or not hasattr(value, name):
        return MISSING
    if name.startswith("_") or not callable(getattr(value, name)):
        raise RenderError(f".{name} is an attribute of Python's, out of a template's reach. A key is [\"{name}\"].")
    return Method(name)


def item(value: Any, key: Any) -> Any:
    """Return `value[key]`."""
    if isinstance(value, Undefined):
        return MISSING
    try:
        return value[key]
    except (TypeError, LookupError):
        return attribute(value, key) if isinstance(key, str) else MISSING


def as_text(budget: Budget, value: Any) -> str:
    if isinstance(value, str):
        return value
    budget.spend_work(_WORK_PER_CONVERSION)
    if value is MISSING:
        return ""
    if not isinstance(value, _SHORT):
        budget.spend_size((value,))
    try:
        return str(value)
    except ValueError:
        raise RenderError("A number has too many digits to print.") from None


def as_escaped(text: str, kind: Kind) -> str:
    """Mark a text that statements have made, whose values are escaped already, so that it is not escaped again."""
    return Markup(text) if kind.is_xml else Safe(text) if kind.encode else text
