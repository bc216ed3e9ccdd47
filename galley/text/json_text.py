"""JSON that people typed. It is stored as text, because a database would reorder its keys and so change a prompt."""

import json
import math
from collections import Counter
from typing import Any

MAX_DEPTH = 32
_TOO_DEEP = f"This JSON nests more than {MAX_DEPTH} levels deep."


def load(text: str) -> Any:
    """Return the value of stored JSON; None for a field left blank."""
    return json.loads(text) if text.strip() else None


def dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


def replacement(text: str, value: dict[str, Any]) -> str:
    """Return the text to store for an object: the old text if it means the same, which keeps its formatting."""
    return text if json.dumps(load(text) or {}) == json.dumps(value) else dump(value) if value else ""


def parse(text: str) -> Any:
    """Parse and check incoming JSON, or raise ValueError with a message for the writer."""
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats) if text.strip() else None
    except json.JSONDecodeError as error:
        raise ValueError(f"This is not JSON. Line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    check_storable(value)
    return value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        key, _ = Counter(key for key, _ in pairs).most_common(1)[0]
        raise ValueError(f"This JSON has the key {json.dumps(key)} twice in one object.")
    return found


def check_storable(value: Any, depth: int = 0) -> None:
    """Raise ValueError for what Python can hold, but a database or a prompt cannot."""
    if isinstance(value, str):
        if "\0" in value:
            raise ValueError("Text cannot hold a NUL character (U+0000).")
        try:
            value.encode()
        except UnicodeEncodeError:
            raise ValueError("Text cannot hold half of a character (a lone surrogate).") from None
    elif isinstance(value, float) and not math.isfinite(value):
        raise ValueError("JSON has no NaN or infinite numbers.")
    elif isinstance(value, list | dict):
        if depth == MAX_DEPTH:
            raise ValueError(_TOO_DEEP)
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            check_storable(item, depth + 1)
