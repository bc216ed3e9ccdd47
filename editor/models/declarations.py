"""The names that a team adds to the language."""

from django.db import models

from editor.models.base import Record, stores
from galley.records.base_field import Field
from galley.records.json_fields import PlainSample, Sample
from galley.records.variables import HEADER, VARIABLE
from galley.text import json_text, schemas


class Declared(Record):
    name: str
    sample: str
    schema: str
    # Why it is saved although that would break real callers. Only the activity log keeps it.
    reason = ""

    class Meta:
        abstract = True
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="%(class)s_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> str:
        """How a template names it."""
        return self.name

    @property
    def used_as(self) -> tuple[str, ...]:
        return (self.path,)

    @property
    def json_schema(self) -> schemas.Schema:
        """The parsed schema, or {} if it is not a JSON object. The schema field's own check reports that."""
        try:
            schema = json_text.parse(self.schema)
        except ValueError:
            return {}
        return schema if isinstance(schema, dict) else {}

    def declared_field(self, name: str) -> Field:
        field = super().declared_field(name)
        return PlainSample() if isinstance(field, Sample) and field.is_text(self.json_schema) else field

    @property
    def is_secret(self) -> bool:
        return False


@stores(VARIABLE)
class Variable(Declared):
    pass


@stores(HEADER)
class Header(Declared):
    secret: bool

    @property
    def path(self) -> str:
        return f"headers.{self.name}"

    @property
    def is_secret(self) -> bool:
        return self.secret
