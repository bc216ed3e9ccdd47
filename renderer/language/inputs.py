"""A template's own variables, declared as the JSON Schema of an object."""

from collections.abc import Mapping
from typing import Any

from . import schemas
from .schemas import Schema


class Inputs:
    __slots__ = ("defaults", "names", "properties", "required", "schema")

    def __init__(self, schema: Schema | None = None) -> None:
        self.schema = schema = schema or {}
        self.properties: Mapping[str, Schema] = {
            name: schemas.field(schema, name) or schemas.ANYTHING for name in schemas.fields(schema)
        }
        self.names = frozenset(self.properties)
        self.defaults = {name: each["default"] for name, each in self.properties.items() if "default" in each}
        self.required = frozenset(schema.get("required") or ()) & self.properties.keys() - self.defaults.keys()

    @property
    def examples(self) -> dict[str, Any]:
        """The value with which to preview each input: its first example, else its default."""
        listed = {name: each["examples"][0] for name, each in self.properties.items() if each.get("examples")}
        single = {name: each["example"] for name, each in self.properties.items() if "example" in each}
        return self.defaults | single | listed
