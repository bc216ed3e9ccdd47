"""The headers that a caller brings to a render. Each is checked against what the team has declared."""

import contextlib
from collections.abc import Mapping

from galley.errors import Refused
from galley.records.record_type import Fields
from galley.serving.declarations import Declaration
from galley.serving.values import Values
from galley.text import json_text, schemas


def accepted_headers(sent: Fields, declared: Mapping[str, Declaration]) -> Values:
    """Return the declared headers among those sent, by their lower-case names."""
    accepted = {}
    for name, value in sent.items():
        if (declaration := declared.get(name.lower())) and value not in (None, ""):
            # An HTTP header is always text, even where its schema asks for a number.
            if isinstance(value, str) and not schemas.describes_text(declaration.schema):
                with contextlib.suppress(ValueError):
                    value = json_text.parse(value)
            declaration.check(f"The header {declaration.name}", value)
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
