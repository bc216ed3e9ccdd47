"""The JSON Schemas of a team's declarations. Each function raises ValueError with a message for the writer."""

import json
import math
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import jsonschema_rs
from jsonschema_rs import ValidationError, ValidationErrorKind

from galley.serving.caches import MEGABYTE, remembered
from galley.text.patterns import check_patterns, compiled
from galley.text.schema_keywords import PATTERN_SECONDS, Pattern, UniqueItems, quoted, seconds_left
from galley.text.schema_parts import checked_parts

Schema = Mapping[str, Any]
_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "integer", float: "number"}
_UNNAMED = {"additionalProperties", "patternProperties", "unevaluatedProperties"}
_NEWEST = "https://json-schema.org/draft/2020-12/schema"
_OLDER = (
    "https://json-schema.org/draft/2019-09/schema",
    *(f"http://json-schema.org/draft-0{number}/schema" for number in "467"),
)
_CACHE_BYTES = 20 * MEGABYTE


@dataclass(frozen=True)
class _Compiled:
    """A validator, with its size: Python cannot see the memory that it holds."""

    validator: jsonschema_rs.Validator
    size: int

    def __sizeof__(self) -> int:
        # Even the largest schema is kept, or each render would compile it again.
        return min(self.size, _CACHE_BYTES // 2)


def check_schema(schema: Schema) -> None:
    _validator(json.dumps(schema), True)


@remembered(_CACHE_BYTES)
def _validator(text: str, checks_formats: bool) -> _Compiled:
    """Compile a schema as the draft that it declares. If that is unknown, or it is not valid there, as the newest."""
    if not isinstance(schema := json.loads(text), dict | bool):
        raise ValueError("This is not a JSON Schema, which is an object.")
    schema = schema if isinstance(schema, dict) else {"allOf": [schema]}
    declared = str(schema.get("$schema")).partition("//")[2].rstrip("#")
    failures = []
    for draft in [*(each for each in _OLDER if each.endswith(f"//{declared}")), _NEWEST]:
        try:
            return _compiled(schema | {"$schema": draft}, checks_formats)
        except ValueError as error:
            failures.append(error)
    raise failures[0]


def _compiled(schema: dict[str, Any], checks_formats: bool) -> _Compiled:
    try:
        jsonschema_rs.meta.validate(schema)
        parts = checked_parts(schema)
        check_patterns(patterns := {part["pattern"] for part in parts if "pattern" in part})
        validator = jsonschema_rs.validator_for(
            schema,
            # Otherwise it would fetch a $ref from the network, or from a file.
            offline=True,
            validate_formats=checks_formats,
            keywords={"pattern": Pattern, "uniqueItems": UniqueItems},
            # For `patternProperties`. Only a pattern with a look-around or a back-reference ever backtracks.
            pattern_options=jsonschema_rs.FancyRegexOptions(backtrack_limit=1000),
        )
    except ValidationError as found:
        error = _most_telling(found)
        raise ValueError(f"This is not a JSON Schema. At {_path(error)}: {_said(error)}.") from None
    except (TypeError, AttributeError):
        raise ValueError("This is not a JSON Schema: a part that a $ref leads to is misshapen.") from None
    return _Compiled(validator, _native_size(schema, parts) + sum(sys.getsizeof(compiled(each)) for each in patterns))


def _native_size(schema: Schema, parts: Sequence[Schema]) -> int:
    """Estimate the bytes that the validator itself takes. The factors are fitted to a process's resident memory."""
    text = json.dumps(schema)
    size = 2 * len(text) + 600 * text.count("{") + 200 * text.count(",")
    for pattern in (each for part in parts for each in part.get("patternProperties", ())):
        # Its engine writes out each counted repeat, and a Unicode class is large.
        repeats = math.prod(max(int(count), 1) for count in re.findall(r"(\d{1,9}),?\}", pattern))
        size += 5000 + repeats * (64_000 if r"\p" in pattern.lower() else 1000)
    return size


def check_value(value: Any, schema: Schema, *, discreet: bool = False, checks_formats: bool = True) -> None:
    """Raise ValueError if a value does not fit a schema. With `discreet`, the message does not quote the value."""
    if not schema:
        return
    try:
        validator = _validator(json.dumps(schema), checks_formats).validator
    except ValueError as unusable:
        raise ValueError(f"This cannot be checked until its schema is corrected. {unusable}") from None
    seconds_left.set(PATTERN_SECONDS)
    error = None
    try:
        validator.validate(value)
    except ValidationError as found:
        error = _most_telling(found)
    except ValueError:
        raise ValueError("This is not a JSON value.") from None
    # Also without an error: under `not`, a pattern that ran out of time would pass.
    if seconds_left.get() <= 0:
        raise ValueError("This takes too long to check against its schema's pattern.")
    if error:
        # The keys of a discreet value may be secret too, unless the schema names them.
        may_hold_keys = discreet and _UNNAMED.intersection(error.evaluation_path)
        where = f" at {_path(error)}" if error.instance_path and not may_hold_keys else ""
        why = f"it breaks the rule {_rule(error)}" if discreet else _said(error)
        raise ValueError(f"This does not fit the schema{where}: {why}.")


def _most_telling(error: ValidationError) -> ValidationError:
    """Of alternatives that all fail, pick the one whose type fits the value, if there is just one."""
    if isinstance(error.kind, ValidationErrorKind.AnyOf | ValidationErrorKind.OneOfNotValid):
        fitting = [
            errors[0]
            for errors in error.kind.context
            if not any(each.kind.name == "type" and each.instance_path == error.instance_path for each in errors)
        ]
        if len(fitting) == 1:
            return _most_telling(fitting[0])
    return error


def _rule(error: ValidationError) -> str:
    return error.kind.keyword if isinstance(error.kind, ValidationErrorKind.Custom) else error.kind.name


def _said(error: ValidationError) -> str:
    match error.kind:
        case ValidationErrorKind.AnyOf() | ValidationErrorKind.OneOfNotValid():
            return f"{quoted(error.instance)} fits none of the alternatives"
        case ValidationErrorKind.Enum(options=options):
            return f"{quoted(error.instance)} is not one of {quoted(options, 200)}"
        case ValidationErrorKind.Format(format=name):
            return f"{quoted(error.instance)} does not have the format {name}"
    # A message starts with the whole value, and ends with what is wrong with it.
    return error.message if len(error.message) <= 300 else f"{error.message[:100]}…{error.message[-200:]}"


def _path(error: ValidationError) -> str:
    return "$" + "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in error.instance_path)


def describes_text(schema: Schema) -> bool:
    """Tell whether values are typed as they are, rather than as JSON."""
    if "type" in schema:
        return "string" in schema["type"] if isinstance(schema["type"], list) else schema["type"] == "string"
    if isinstance(schema.get("enum"), list):
        return all(isinstance(option, str) for option in schema["enum"])
    return not schema.keys() & {"properties", "items", "$ref"}


def json_type(value: Any) -> str:
    """Return the narrowest type that a schema can give a value."""
    return "integer" if isinstance(value, float) and value.is_integer() else _JSON_TYPES.get(type(value), "null")


def _loose_type(sample: Any) -> str:
    """Return a sample's type. A field that holds a whole number today may hold a fraction tomorrow."""
    return "number" if (kind := json_type(sample)) == "integer" else kind


def inferred(value: Any) -> dict[str, Any]:
    """Return a schema that names the fields of a sample, and is as loose about their values as it can be."""
    return _inferred([value]) | ({} if value is None else {"type": _loose_type(value)})


def _inferred(samples: list[Any]) -> dict[str, Any]:
    # A null in a sample says nothing of what that field holds when it is filled.
    kinds = {_loose_type(sample) for sample in samples if sample is not None}
    schema: dict[str, Any] = {"type": [*sorted(kinds), "null"]} if kinds else {}
    objects = [sample for sample in samples if isinstance(sample, dict)]
    if keys := dict.fromkeys(key for each in objects for key in each):
        schema["properties"] = {key: _inferred([each.get(key) for each in objects]) for key in keys}
    if items := [item for sample in samples if isinstance(sample, list) for item in sample]:
        schema["items"] = _inferred(items)
    return schema
