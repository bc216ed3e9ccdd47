"""The shape of a render: the name and JSON type of each thing that its caller brought, and none of the values."""

import json
from collections.abc import Mapping
from typing import Any

from galley.records.record_type import Fields
from galley.serving.declarations import Declarations
from galley.serving.request_values import leaves
from galley.text.schemas import json_type

Shape = Mapping[str, str]

# Before the name of a key of `values`, which an input of that name would get.
INPUT = "values."
# The type of a family that a stored record fills, with all its built-in variables.
RECORD = "record"
# A record gives only some of these families' variables. The rest are the caller's.
_FILLED_IN_PART = ("git", "gate")


def shape_of(values: Fields, headers: Fields, from_records: Fields, declarations: Declarations) -> Shape:
    shape = {".".join(keys): RECORD for keys, _ in leaves(from_records, _FILLED_IN_PART)}
    shape |= {".".join(keys): json_type(value) for keys, value in leaves(values, declarations.families)}
    shape |= {INPUT + name: json_type(value) for name, value in values.items()}
    return shape | {f"headers.{name.lower()}": _header_types(value) for name, value in headers.items() if value != ""}


def _header_types(value: Any) -> str:
    """Return a header's type. A text that is JSON too has both, since the header's schema decides how it is read."""
    if not isinstance(value, str):
        return json_type(value)
    try:
        return f"string or {json_type(json.loads(value))}"
    except (ValueError, RecursionError):
        return "string"


def brings(shape: Shape, name: str, *, is_built_in: bool) -> bool:
    """Tell whether a render had a value for this name, or may have had one inside an object that it sent."""
    if name.startswith(INPUT) or name in shape:
        return shape.get(name, "null") != "null"
    holders = (name.rsplit(".", cut)[0] for cut in range(1, name.count(".") + 1))
    if any(shape.get(holder) in ("object", RECORD if is_built_in else "object") for holder in holders):
        return True
    return name.startswith("cron.task.") and brings(shape, name.removeprefix("cron."), is_built_in=is_built_in)
