"""Column types, and the column that holds each kind of declared field."""

import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from galley.records import fields as declared
from galley.records import json_fields
from galley.records.base_field import Field
from galley.text.tidying import tidy_name, with_lf


@contextmanager
def as_validation_error(field: str = "") -> Iterator[None]:
    """Show a ValueError from `galley` as a form's error."""
    try:
        yield
    except ValueError as error:
        raise ValidationError({field: str(error)} if field else str(error)) from None


def cleaned(field: Field, typed: Any) -> Any:
    """Return a column's value as it is to be stored, or raise ValueError."""
    if not field.keeps_typed_text:
        return field.dump(field.clean(field.parse(typed)))
    text = _TEXT.clean(typed)
    field.clean(field.parse(text))
    return text


def validator_for(field: Field) -> Callable[[Any], None]:
    def validate(typed: Any) -> None:
        with as_validation_error():
            cleaned(field, typed)

    return validate


_TEXT = declared.Text()
storable = validator_for(_TEXT)
json_object = validator_for(json_fields.JsonObject())


class Line(models.CharField[str, str]):
    default_validators = [storable]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"max_length": 200, **kwargs})

    def to_python(self, value: Any) -> Any:
        return tidy_name(value) if isinstance(value, str) else super().to_python(value)


class Text(models.TextField[str, str]):
    default_validators = [storable]

    def to_python(self, value: Any) -> Any:
        return with_lf(value) if isinstance(value, str) else super().to_python(value)


class JsonText(Text):
    """JSON, stored as typed."""


class JsonObjectText(JsonText):
    default_validators = [json_object]


class HeaderLines(Text):
    """HTTP headers, one `Name: template` to a line."""


class Words(models.JSONField[list[str], list[str]]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"default": list, "blank": True, **kwargs})

    def to_python(self, value: Any) -> Any:
        with as_validation_error():
            return declared.Words().clean(value)


class Sealed(models.TextField[str, str]):
    """A secret, encrypted. It is in no form, reply, export or log."""


_COLUMNS: Mapping[type[Field], Callable[..., "models.Field[Any, Any]"]] = {
    declared.Chars: models.CharField,
    declared.Line: Line,
    declared.Slug: partial(models.SlugField, allow_unicode=True, db_index=False),
    declared.Choice: models.CharField,
    declared.Text: Text,
    json_fields.Json: JsonText,
    json_fields.JsonObject: JsonObjectText,
    json_fields.Sample: Text,
    declared.Words: Words,
    declared.VariableNames: Words,
    declared.HeaderLines: HeaderLines,
    declared.Flag: partial(models.BooleanField, default=False),
    declared.Number: models.FloatField,
    declared.SmallCount: models.PositiveSmallIntegerField,
    declared.Count: models.PositiveIntegerField,
    declared.Time: models.DateTimeField,
    declared.Identity: lambda: models.UUIDField(default=uuid.uuid4, editable=False),
}


def column_for(field: Field) -> "models.Field[Any, Any]":
    options = {
        "verbose_name": field.label or None,
        "help_text": field.help or None,
        "default": field.default,
        "max_length": getattr(field, "max_length", None),
        "choices": getattr(field, "options", None),
        "null": not field.required if isinstance(field, declared.Number | declared.Time) else None,
        "blank": None if isinstance(field, declared.Flag | declared.Identity) else not field.required,
    }
    return _COLUMNS[type(field)](**{name: value for name, value in options.items() if value is not None})
