"""The filters. To add one, write its function under `@_filter`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .limits import require_room
from .values import LISTS, Safe, Xml, as_json, as_text, escape_xml, is_blank

_BEFORE_FILLED_LINE = re.compile(r"\n(?=[^\S\n]*+\S)")

FilterFunction = Callable[..., object]


class Parameter(NamedTuple):
    name: str
    takes: type = object  # `int` means a whole number that is not negative
    default: str | None = None


@dataclass(frozen=True, slots=True)
class Filter:
    name: str
    description: str
    parameters: tuple[Parameter, ...]
    apply: FilterFunction
    takes_text: bool  # whether the value is converted to text before `apply` gets it

    @property
    def signature(self) -> str:
        written = [each.name if each.default is None else f'{each.name}="{each.default}"' for each in self.parameters]
        return f"{self.name}({', '.join(written)})" if written else self.name

    @property
    def needs_arguments(self) -> bool:
        return any(parameter.default is None for parameter in self.parameters)


_registered: dict[str, Filter] = {}
FILTERS: Mapping[str, Filter] = _registered


def _filter(
    description: str, *parameters: Parameter, name: str | None = None, takes_text: bool = True
) -> Callable[[FilterFunction], FilterFunction]:
    """Register a filter under `name`, or else under its function's name.

    Give `name` to a filter such as `list` or `int`, so that its function does not shadow Python's builtin.
    """

    def register(function: FilterFunction) -> FilterFunction:
        filter_name = name or function.__name__
        _registered[filter_name] = Filter(filter_name, description, parameters, function, takes_text)
        return function

    return register


def is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def _marked_like(original: str, text: str) -> str:
    return type(original)(text) if isinstance(original, (Xml, Safe)) else text


@_filter("Gives x when the value is missing or empty. Zero and false are kept.", Parameter("x"), takes_text=False)
def default(value: object, fallback: object) -> object:
    return fallback if is_blank(value) else value


@_filter("Prints a list's items with sep between them.", Parameter("sep", str, ", "), takes_text=False)
def join(value: object, separator: object) -> str:
    if not isinstance(value, LISTS):
        return as_text(value)
    between = as_text(separator)
    require_room(len(between) * (len(value) - 1))
    return between.join(map(as_text, value))


@_filter("Counts the items of a list or mapping, or the characters of a text.", takes_text=False)
def length(value: object) -> int:
    return len(value) if isinstance(value, (str, *LISTS, Mapping)) else 0


@_filter("Puts the text in capitals.")
def upper(text: str) -> str:
    return text.upper()


@_filter("Puts the text in small letters.")
def lower(text: str) -> str:
    return text.lower()


@_filter("Removes whitespace from both ends.")
def trim(text: str) -> str:
    return _marked_like(text, text.strip())


@_filter("Puts n spaces before each line after the first. Blank lines stay as they are.", Parameter("n", int))
def indent(text: str, width: int) -> str:
    lines = _BEFORE_FILLED_LINE.split(text)
    if len(lines) == 1 or not is_count(width):
        return text
    require_room(width * (len(lines) - 1))
    return _marked_like(text, ("\n" + " " * width).join(lines))


@_filter("Cuts the text to n characters, of which the last is … if anything was cut.", Parameter("n", int))
def truncate(text: str, limit: int) -> str:
    if not is_count(limit) or len(text) <= limit:
        return str(text)
    return text[: limit - 1] + "…" if limit else ""


@_filter("Prints the value as compact JSON. A missing value gives null.", name="tojson", takes_text=False)
def to_json(value: object) -> str:
    return as_json(value)


@_filter("Escapes the text for XML, unless it is XML already.")
def escape(text: str) -> str:
    return escape_xml(text)


@_filter("Prints the text without the escaping that this kind of template would apply.", name="safe")
def mark_safe(text: str) -> str:
    return Safe(text)
