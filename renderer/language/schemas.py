"""Read and build the part of JSON Schema that says which paths exist."""

from collections.abc import Iterable, Mapping
from typing import Any

from .values import Key

Schema = Mapping[str, Any]

ANYTHING: Schema = {}
TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}


def record(properties: Mapping[str, Schema]) -> Schema:
    return {"type": "object", "properties": properties}


def list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def described(schema: Schema, description: str) -> Schema:
    return {**schema, "description": description}


def description_of(schema: Schema) -> str:
    return str(schema.get("description", ""))


def fields(schema: Schema) -> Mapping[str, Any]:
    return _as_schema(schema.get("properties"))


def field(schema: Schema, key: Key) -> Schema | None:
    """Return the schema of the value under `key`, or None if the schema allows no such key."""
    if str(key) in fields(schema):
        return _as_schema(fields(schema)[str(key)])
    if isinstance(key, int) and "properties" not in schema and _may_be(schema, "array"):
        return _as_schema(schema.get("items"))
    others = schema.get("additionalProperties", "properties" not in schema)
    return _as_schema(others) if others is not False and _may_be(schema, "object") else None


def descend(schema: Schema, keys: Iterable[Key]) -> Schema | None:
    for key in keys:
        found = field(schema, key)
        if found is None:
            return None
        schema = found
    return schema


def loop_item(schema: Schema) -> Schema:
    """Return the schema of one item in a loop over a value of this schema."""
    if "items" in schema:
        return _as_schema(schema["items"])
    if "properties" in schema or schema.get("type") == "object":
        return record({"key": described(TEXT, "The entry's name."), "value": described(ANYTHING, "The entry's value.")})
    return ANYTHING


def with_field(schema: Schema, keys: list[str], leaf: Schema) -> Schema:
    """Return a copy of the schema that also has `leaf` at `keys`."""
    first, *rest = keys
    inner = with_field(_as_schema(fields(schema).get(first)), rest, leaf) if rest else _as_schema(leaf)
    return {**schema, "properties": {**fields(schema), first: inner}}


def _as_schema(value: object) -> Schema:
    """Treat anything but a mapping as ANYTHING: JSON Schema allows `true`, and a stored schema may be invalid."""
    return value if isinstance(value, (dict, Mapping)) else ANYTHING


def _may_be(schema: Schema, type_name: str) -> bool:
    declared = schema.get("type", type_name)
    return type_name in declared if isinstance(declared, list) else bool(declared == type_name)
