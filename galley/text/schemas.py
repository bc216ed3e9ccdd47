"""The JSON Schemas of a team's declarations. Each function raises ValueError with a message for the writer."""

from collections.abc import Iterator, Mapping
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import SchemaError, best_match
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from galley.text.tidying import shorten

Schema = Mapping[str, Any]
_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}


def check_schema(schema: Schema) -> None:
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        raise ValueError(f"This is not a JSON Schema. At {error.json_path}: {error.message}.") from None
    resolver = Registry().resolver_with_root(DRAFT202012.create_resource(schema))
    for reference in _references(schema):
        try:
            Draft202012Validator.check_schema(resolver.lookup(reference).contents)
        except (Unresolvable, SchemaError, TypeError, ValueError):
            raise ValueError(f"A $ref must point at a part of this schema, and {reference} does not.") from None


def _references(schema: Any) -> Iterator[str]:
    if isinstance(schema, Mapping):
        yield from (schema[key] for key in ("$ref", "$dynamicRef") if key in schema)
        for part in DRAFT202012.subresources_of(schema):
            yield from _references(part)


def check_value(value: Any, schema: Schema, *, discreet: bool = False) -> None:
    """Raise ValueError if a value does not fit a schema. With `discreet`, the message does not quote the value."""
    if not schema:
        return
    try:
        # Without a registry of its own, jsonschema would fetch a remote $ref.
        error = best_match(Draft202012Validator(schema, registry=Registry()).iter_errors(value))
    except (RecursionError, Unresolvable):
        raise ValueError("The schema has a $ref that leads nowhere.") from None
    except OverflowError:
        raise ValueError("This number is too large to check.") from None
    if error:
        where = f" at {error.json_path}" if error.path else ""
        why = f"it breaks the rule {error.validator}" if discreet else shorten(error.message, 300)
        raise ValueError(f"This does not fit the schema{where}: {why}.")


def describes_text(schema: Schema) -> bool:
    """Tell whether values are typed as they are, rather than as JSON."""
    if "type" in schema:
        return "string" in schema["type"] if isinstance(schema["type"], list) else schema["type"] == "string"
    if isinstance(schema.get("enum"), list):
        return all(isinstance(option, str) for option in schema["enum"])
    return not schema.keys() & {"properties", "items", "$ref"}


def inferred(value: Any) -> dict[str, Any]:
    """Return a schema that names the fields of a sample, and is as loose about their values as it can be."""
    return _inferred([value]) | ({} if value is None else {"type": _JSON_TYPES[type(value)]})


def _inferred(samples: list[Any]) -> dict[str, Any]:
    # A null in a sample says nothing of what that field holds when it is filled.
    kinds = {_JSON_TYPES[type(sample)] for sample in samples if sample is not None}
    schema: dict[str, Any] = {"type": [*sorted(kinds), "null"]} if kinds else {}
    objects = [sample for sample in samples if isinstance(sample, dict)]
    if keys := dict.fromkeys(key for each in objects for key in each):
        schema["properties"] = {key: _inferred([each.get(key) for each in objects]) for key in keys}
    if items := [item for sample in samples if isinstance(sample, list) for item in sample]:
        schema["items"] = _inferred(items)
    return schema
