"""The headers that a caller brings to a render. Each is checked against what the team has declared."""

import contextlib
import json
from collections.abc import Mapping

from galley.errors import Refused
from galley.records.record_type import Fields
from galley.serving.declarations import Declaration
from galley.serving.values import Values
from galley.text import json_text, schemas

# For all the declared headers of one request together. They are stored with each conversation, and sent on to fetchers.
MAX_CHARACTERS = 65_536


def accepted_headers(sent: Fields, declared: Mapping[str, Declaration]) -> Values:
    """Return the declared headers among those sent, by their lower-case names."""
    accepted, size = {}, 0
    for name, value in sent.items():
        if (declaration := declared.get(name.lower())) and value not in (None, ""):
            size += len(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
            if size > MAX_CHARACTERS:
                limit = f"the limit of {MAX_CHARACTERS:,} characters"
                raise Refused(f"With {declaration.name}, the headers of this request are over {limit}.")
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
