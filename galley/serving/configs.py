"""What can be wrong with a version's config."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from galley.records.base_field import Keys
from galley.records.json_fields import Json
from galley.serving.caches import MEGABYTE, remembered
from galley.text import json_text, schemas
from renderer import PROBLEM_CODES, Problem

# Where OpenAI's and Anthropic's APIs take a JSON Schema. A * stands for each item of a list.
_SCHEMAS_AT = (
    "tools.*.function.parameters",
    "tools.*.parameters",
    "tools.*.input_schema",
    "response_format.json_schema.schema",
    "output_config.format.schema",
    "text.format.schema",
)
_TAG = re.compile(r"\{\{-?\s*+[\w$][^{}\n]{0,200}\}\}|\{%[^{}\n]{0,200}%\}")


@remembered(2 * MEGABYTE)
def config_problems(text: str) -> tuple[Problem, ...]:
    """Return a config's problems. They stand at the start of the text, and `name` says where in the config."""
    config = None
    with suppress(ValueError):  # Saving says why it is not JSON.
        config = json_text.parse(text)
    return tuple(
        Problem(code, PROBLEM_CODES[code].severity, f"In the config, {name} {message}", 0, 0, 1, 1, name=name)
        for code, keys, message in _faults(config)
        if (name := ".".join(map(str, keys)))
    )


def _faults(config: Any) -> Iterator[tuple[str, Keys, str]]:
    for path in _SCHEMAS_AT:
        for keys, schema in _values_at(config, path.split("."), ()):
            try:
                schemas.check_schema(schema)
            except ValueError as error:
                yield "config-schema", keys, f"is wrong. {error}"
    for keys, text in Json().sources(config, ()):
        if tag := _TAG.search(text):
            yield "config-tag", keys, f"has {tag[0]}. A config is not rendered, so the model gets that as typed."


def _values_at(value: Any, path: list[str], keys: Keys) -> Iterator[tuple[Keys, Any]]:
    if not path:
        yield keys, value
    elif path[0] == "*" and isinstance(value, list):
        for position, item in enumerate(value):
            yield from _values_at(item, path[1:], (*keys, position))
    elif isinstance(value, dict) and value.get(path[0]) is not None:
        yield from _values_at(value[path[0]], path[1:], (*keys, path[0]))
