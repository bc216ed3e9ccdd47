"""What a caller brings to a render: values and headers. Each is checked against what the team has declared."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from galley.errors import Refused
from galley.records.record_type import Fields
from galley.serving.declarations import Declaration, Declarations
from galley.serving.values import Values
from galley.text import json_text, schemas
from renderer import VARIABLES, nearest

_OWN_WAY_IN = {
    "headers": "Send them as headers.",
    "$conversation": "Send conversation_id.",
    "context": "Blocks come from the team's templates.",
}
_BUILT_IN = dict.fromkeys(variable.name for variable in VARIABLES)


def check_values(values: Fields, declarations: Declarations) -> None:
    if not values:
        return
    fetched = {f"contextVariable.{name}": each for name, each in declarations.context_variables.items()}
    known: dict[str, Declaration | None] = {**_BUILT_IN, **declarations.variables, **fetched}
    families = {
        "contextVariable",
        *(name.rsplit(".", cut)[0] for name in known for cut in range(1, name.count(".") + 1)),
    }
    if root := next((root for root in _OWN_WAY_IN if root in values), None):
        raise Refused(f"values cannot carry {root}. {_OWN_WAY_IN[root]}")
    for name, value in _leaves(values, families - known.keys()):
        if name not in known:
            near = f"contextVariable.{name}" if name in declarations.context_variables else nearest(name, known)
            raise Refused(f"values has {name}, which is not a variable." + (f" Did you mean {near}?" if near else ""))
        if (declaration := known[name]) and value is not None:
            _check(f"values.{name}", value, declaration)


def _leaves(values: Fields, families: set[str], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        name = prefix + key
        if "." in key:
            raise Refused(f'values are nested: write {{"git": {{"branch": …}}}}, not a key such as {key}.')
        if name not in families:
            yield name, value
        elif isinstance(value, dict):
            yield from _leaves(value, families, f"{name}.")
        else:
            raise Refused(f"values.{name} must be an object: it is a family of variables.")


def accepted_headers(sent: Fields, declared: Mapping[str, Declaration]) -> Values:
    """Return the declared headers among those sent, by their lower-case names."""
    accepted = {}
    for name, value in sent.items():
        if (declaration := declared.get(name.lower())) and value not in (None, ""):
            # An HTTP header is always text, even where its schema asks for a number.
            if isinstance(value, str) and not schemas.describes_text(declaration.schema):
                with contextlib.suppress(ValueError):
                    value = json_text.parse(value)
            _check(f"The header {declaration.name}", value, declaration)
            accepted[declaration.name] = value
    return accepted


def still_accepted(remembered: Fields, declared: Mapping[str, Declaration]) -> Values:
    """Return the remembered headers that still fit their schemas and have not become secret."""
    kept: Values = {}
    for name, value in remembered.items():
        with contextlib.suppress(Refused):
            if accepted_headers({name: value}, declared) and not declared[name].secret:
                kept[name] = value
    return kept


def _check(what: str, value: Any, declaration: Declaration) -> None:
    try:
        schemas.check_value(value, declaration.schema, discreet=declaration.secret)
    except ValueError as error:
        raise Refused(str(error).replace("This", what, 1)) from None
