"""Fast paths for the commonest filters, on values so small that their cost need not be worked out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from jinja2 import Undefined

_SHORT_TEXT, _SHORT_LIST = 200, 20
_ON_TEXT: Mapping[str, Callable[[str], str]] = {"upper": str.upper, "lower": str.lower, "trim": str.strip}


def shortcut_for(name: str, arguments: Sequence[object]) -> Callable[[Any], Any] | None:
    """Return a function for a filter with these literal arguments. It gives None for a value that it cannot take."""
    match name, arguments:
        case (("upper" | "lower" | "trim"), []):
            change = _ON_TEXT[name]
            return lambda value: change(value) if type(value) is str and len(value) < _SHORT_TEXT else None
        case (("length" | "count"), []):
            return lambda value: len(value) if type(value) is list or type(value) is str else None
        case (("default" | "d"), [fallback]):
            return lambda value: fallback if isinstance(value, Undefined) else value
        case ("join", [str(separator)]) if len(separator) < _SHORT_LIST:
            return lambda value: _joined(separator, value)
    return None


def _joined(separator: str, items: Any) -> str | None:
    if type(items) is not list or len(items) > _SHORT_LIST:
        return None
    length = 0
    for item in items:
        if type(item) is not str:
            return None
        length += len(item)
    return separator.join(items) if length < _SHORT_TEXT else None
