"""The names that a team adds to the language."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from editor.models.base import Record
from editor.models.fields import JsonObjectText, Line, Text, as_validation_error, json_object
from editor.models.people import Level
from galley.text import json_text, schemas
from renderer import variable_name_error


class Declared(Record):
    name = Line(max_length=100)
    description = Text(blank=True, help_text="Shown to writers in completion and on hover.")
    sample = Text(blank=True, help_text="What previews show: plain text, or JSON if the schema asks for another type.")
    schema = JsonObjectText(blank=True, help_text="A JSON Schema. With its properties, mistyped fields are caught.")

    key_field = "name"
    search_fields = ("name", "description")
    value_fields: tuple[str, ...] = ("sample",)

    class Meta:
        abstract = True
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="%(class)s_name")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.name and (error := self.name_error()):
            raise ValidationError({"name": error})
        try:
            json_object(self.schema)
        except ValidationError:
            return  # The field's own check has said why.
        with as_validation_error("schema"):
            schemas.check_schema(self.json_schema)
        for field in self.value_fields:
            with as_validation_error(field):
                self.checked_value(getattr(self, field))

    def name_error(self) -> str | None:
        raise NotImplementedError

    @property
    def path(self) -> str:
        """How a template names it."""
        return self.name

    @property
    def used_as(self) -> tuple[str, ...]:
        return (self.path,)

    @property
    def json_schema(self) -> schemas.Schema:
        return json_text.load(self.schema) or {}

    @property
    def takes_text(self) -> bool:
        return schemas.describes_text(self.json_schema)

    def value(self, text: str) -> Any:
        """The value of a sample or a default, as it was typed."""
        return (text or None) if self.takes_text else json_text.parse(text)

    def text_of(self, value: Any) -> str:
        if value is None or (self.takes_text and isinstance(value, str)):
            return value or ""
        return json_text.dump(value)

    def checked_value(self, text: str) -> Any:
        if (value := self.value(text)) is not None:
            schemas.check_value(value, self.json_schema)
        return value

    @property
    def is_secret(self) -> bool:
        return False


class Variable(Declared):
    default = Text(blank=True, help_text="What a real run gets when it brings no value.")

    value_fields = ("sample", "default")

    class Meta(Declared.Meta):
        verbose_name = "team variable"

    def name_error(self) -> str | None:
        for other in Variable.of(self.team).exclude(pk=self.pk).values_list("name", flat=True):
            if other.startswith(f"{self.name}.") or self.name.startswith(f"{other}."):
                return f"{other} is declared, and one variable cannot be a part of another."
        if self.team.contextvariable_set.filter(name=(root := self.name.partition(".")[0])).exists():
            return f"{root} is a context variable, and this would hide it."
        return variable_name_error(self.name)


class Header(Declared):
    required = models.BooleanField(default=False, help_text="A render that uses it fails without it.")
    secret = models.BooleanField(
        default=False, help_text="It works in fields only: it never enters a prompt, and is never stored."
    )

    level_to_edit = Level.ADMIN

    def clean(self) -> None:
        self.name = self.name.lower()
        if self.secret and self.sample:
            raise ValidationError({"sample": "A secret header has no sample: Galley never stores its value."})
        super().clean()

    def name_error(self) -> str | None:
        if not re.fullmatch(r"[a-z_]([a-z0-9_-]*[a-z0-9_])?", self.name):
            return "Use only a to z, digits, - and _, as in x-tenant-id."
        return None

    @property
    def path(self) -> str:
        return f"headers.{self.name}"

    @property
    def is_secret(self) -> bool:
        return self.secret
