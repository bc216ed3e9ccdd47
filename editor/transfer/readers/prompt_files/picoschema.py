"""Dotprompt's short form of JSON Schema."""

import re
from collections.abc import Callable
from typing import Any

_SCALARS = ("string", "number", "integer", "boolean", "null")
_KEY = re.compile(r"(?P<name>[^(?]+)(?P<optional>\??)(?:\((?P<type>\w+)(?:, *(?P<description>.*))?\))?", re.DOTALL)
Keys = tuple[str, ...]


def json_schema(short: Any, keys: Keys, give_up: Callable[[Keys, str], None]) -> dict[str, Any]:
    """Convert the schema at `keys`. A part that cannot be converted goes to `give_up`, and then takes any value."""
    if isinstance(short, dict) and short.get("type") in (*_SCALARS, "object", "array"):
        return short
    if isinstance(short, dict) and isinstance(short.get("properties"), dict):
        return {"type": "object", **short}
    return _part(short, keys, give_up)


def _part(short: Any, keys: Keys, give_up: Callable[[Keys, str], None]) -> dict[str, Any]:
    if isinstance(short, dict):
        return _object(short, keys, give_up)
    kind, _, description = (each.strip() for each in str("null" if short is None else short).partition(","))
    if kind not in (*_SCALARS, "any"):
        give_up(keys, f"{keys[-1]}: {kind}")
    return ({"type": kind} if kind in _SCALARS else {}) | ({"description": description} if description else {})


def _object(short: dict[str, Any], keys: Keys, give_up: Callable[[Keys, str], None]) -> dict[str, Any]:
    properties, required = {}, []
    others: Any = False
    for key, value in short.items():
        if key == "(*)":
            others = _part(value, (*keys, key), give_up)
            continue
        parts = _KEY.fullmatch(key)
        if not parts or parts["type"] not in (None, "object", "array", "enum" if isinstance(value, list) else None):
            give_up((*keys, key), key)
            continue
        if parts["type"] == "enum":
            own: dict[str, Any] = {"enum": [*value, *([None] if parts["optional"] and None not in value else [])]}
        else:
            own = _part(value, (*keys, key), give_up)
        if parts["type"] == "array":
            own = {"type": "array", "items": own}
        if not parts["optional"]:
            required.append(parts["name"])
        elif own.get("type", "null") != "null":
            own["type"] = [own["type"], "null"]
        properties[parts["name"]] = own | ({"description": parts["description"]} if parts["description"] else {})
    listed = {"required": required} if required else {}
    return {"type": "object", "properties": properties, **listed, "additionalProperties": others}
