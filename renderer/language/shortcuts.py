"""Fast paths for filters that both syntaxes have, on values so small that their cost need not be worked out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

# It gives None for a value that needs the whole filter.
Shortcut = Callable[[Any], Any]

_SHORT_TEXT, _SHORT_LIST = 200, 20
_ON_TEXT: Mapping[str, Callable[[str], str]] = {"upper": str.upper, "lower": str.lower}


def chained(first: Shortcut, second: Shortcut) -> Shortcut:
    return lambda value: None if (result := first(value)) is None else second(result)


def shortcut_for(name: str, arguments: Sequence[object]) -> Shortcut | None:
    """Return the shortcut of a filter with these literal arguments, if it has one."""
    match name, arguments:
        case (("upper" | "lower"), []):
            change = _ON_TEXT[name]
            return lambda value: change(value) if type(value) is str and len(value) < _SHORT_TEXT else None
        case ("trim", []):
            return _trimmed
        case ("truncate", [int(limit)]) if limit >= len("..."):
            return lambda value: value if type(value) is str and len(value) <= limit else None
        case (("length" | "count"), []):
            return lambda value: len(value) if type(value) is list or type(value) is str else None
        case ("default", [_]):
            return lambda value: value if type(value) is str and value else None
        case ("join", [str(separator)]) if len(separator) < _SHORT_LIST:
            return _joiner(separator)
    return None


def _trimmed(value: Any) -> str | None:
    if type(value) is not str:
        return None
    trimmed = value.strip()
    return trimmed if trimmed is value or len(value) < _SHORT_TEXT else None


def _joiner(separator: str) -> Shortcut:
    def join(items: Any) -> str | None:
        if type(items) is not list or len(items) > _SHORT_LIST:
            return None
        length = 0
        for item in items:
            if type(item) is not str:
                return None
            length += len(item)
        return separator.join(items) if length < _SHORT_TEXT else None

    return join
