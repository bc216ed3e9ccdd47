"""Records as plain data and back: the one shape that the API, exported folders and `core` share."""

import contextlib
import json
import uuid
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import QuerySet

from editor.models.base import Record
from editor.models.credentials import Credentialed
from editor.models.declarations import Declared, Header
from editor.models.fields import HeaderLines, JsonText, Sealed, Words, json_object
from galley.serving.field_templates import looks_like_a_credential, read_header_lines
from galley.serving.scenarios import iso
from galley.text import json_text

Column = models.Field[Any, Any]
Links = dict[str, list[Record]]
_PYTHON_TYPES: dict[str, Any] = {
    "string": str,
    "integer": int,
    "number": int | float,
    "boolean": bool,
    "array": list,
    "object": dict,
}


@cache
def record_models() -> dict[str, type[Record]]:
    return {model.section(): model for model in apps.get_models() if issubclass(model, Record)}


@cache
def columns(model: type[Record]) -> dict[str, Column]:
    """A model's plain fields, with its key first. A project's or a task's UUID is its `id`."""
    fields: list[Column] = [*model._meta.fields, *model._meta.many_to_many]
    plain = {
        field.name: field for field in fields if field.editable and not isinstance(field, Sealed | models.AutoField)
    }
    identity = [("id", field) for field in fields if field.name == "uuid" and model.key_field == "slug"]
    return {model.key_field: plain[model.key_field], **dict(identity), **plain}


def json_type(model: type[Record], field: Column) -> str | None:
    """The JSON type of a plain field; None if it takes any."""
    if isinstance(field, JsonText) or field.name in getattr(model, "value_fields", ()):
        return None
    kinds: list[tuple[Any, str]] = [
        (models.ManyToManyField | Words, "array"),
        (HeaderLines, "object"),
        (models.BooleanField, "boolean"),
        (models.IntegerField, "integer"),
        (models.FloatField, "number"),
    ]
    return next((name for kind, name in kinds if isinstance(field, kind)), "string")


def with_related(rows: QuerySet[Any]) -> QuerySet[Any]:
    """With the related rows that `serialize` reads."""
    model: type[Record] = rows.model
    related = [field for field in columns(model).values() if field.is_relation]
    single = [_with_parent(field) if field.null else field.name for field in related if not field.many_to_many]
    return (rows.select_related(*single) if single else rows).prefetch_related(
        *(field.name for field in related if field.many_to_many)
    )


def _with_parent(field: Column) -> str:
    parent = getattr(field.related_model, "parent_field", "")
    return f"{field.name}__{parent}" if parent else field.name


def serialize(record: Record) -> dict[str, Any]:
    return {name: _plain(record, field) for name, field in columns(type(record)).items()}


def serialize_active(record: Record) -> dict[str, Any]:
    """As a render sees it: what is archived is not there to be pointed at."""
    return serialize(record) | dict.fromkeys(archived_picks(record))


def archived_picks(record: Record) -> list[str]:
    """The optional fields that point at something archived."""
    optional = (name for name, field in columns(type(record)).items() if field.many_to_one and field.null)
    return [name for name in optional if _is_archived(getattr(record, name))]


def _is_archived(record: Record | None) -> bool:
    return record is not None and (getattr(record, "archived", False) or _is_archived(record.parent))


def _plain(record: Record, field: Column) -> Any:
    value = getattr(record, field.name)
    if field.many_to_many:
        return sorted(other.key for other in value.all())
    if isinstance(record, Declared) and field.name in record.value_fields:
        return record.value(value)
    if isinstance(field, JsonText):
        return json_text.load(value)
    if isinstance(field, HeaderLines):
        return read_header_lines(value)
    if isinstance(value, Record):
        return value.key
    return iso(value) if isinstance(value, datetime) else str(value) if isinstance(value, uuid.UUID) else value


def deserialize_into(record: Record, plain: Mapping[str, Any]) -> Links:
    """Set the fields that `plain` has. Gives the many-to-many links among them, for `save_record`."""
    known = columns(type(record))
    links: Links = {}
    if isinstance(record, Header) and not record.pk and plain.get("secret") is None:
        plain = {**plain, "secret": looks_like_a_credential(str(plain.get("name")))}
    # A sample is read by its schema, so that comes first.
    for name in sorted(plain, key=lambda name: name != "schema"):
        value = plain[name]
        try:
            if name == "credential" and isinstance(record, Credentialed):
                record.new_credential = str(value or "")
            elif name not in known:
                raise ValidationError(f"A {record.noun()} has no such field. It has: {', '.join(known)}.")
            elif known[name].many_to_many:
                links[name] = [_related(record, known[name], key) for key in _typed(record, known[name], value) or ()]
            else:
                setattr(record, known[name].name, _stored(record, known[name], _typed(record, known[name], value)))
        except ValidationError as error:
            raise ValidationError({name: error}) from None
    return links


def _typed(record: Record, field: Column, value: Any) -> Any:
    kind = json_type(type(record), field)
    if value is None or kind is None:
        return value
    if not isinstance(value, _PYTHON_TYPES[kind]) or (isinstance(value, bool) and kind != "boolean"):
        raise ValidationError(f"This must be {'an' if kind[0] in 'aio' else 'a'} {kind}.")
    if field.choices and value and value not in (choices := dict(field.flatchoices)):
        raise ValidationError(f"This must be one of {', '.join(choices)}.")
    if kind in ("array", "object") and not all(
        isinstance(each, str) for each in (value.values() if kind == "object" else value)
    ):
        raise ValidationError("This must hold only strings.")
    return value


def _stored(record: Record, field: Column, value: Any) -> Any:
    if value is None:
        return None if field.null or field.is_relation else field.get_default()
    if field.is_relation:
        return _related(record, field, value)
    if isinstance(field, HeaderLines):
        if any(mark in name + source for name, source in value.items() for mark in "\r\n"):
            raise ValidationError("A header is one line.")
        text = "\n".join(f"{name}: {source}" for name, source in value.items())
    elif isinstance(record, Declared) and field.name in record.value_fields:
        json_object(record.schema)
        text = record.text_of(value)
    elif isinstance(field, JsonText):
        text = json_text.dump(value)
    else:
        cleaned = field.to_python(value)
        return cleaned.replace(tzinfo=cleaned.tzinfo or UTC) if isinstance(cleaned, datetime) else cleaned
    # The same value keeps its text as it was typed.
    with contextlib.suppress(ValueError):
        if json.dumps(_plain(record, field)) == json.dumps(value):
            return getattr(record, field.name)
    return text


def _related(record: Record, field: Column, key: str) -> Record:
    model: Any = field.related_model
    found: Record | None = model.find(record.team, key)
    if not found:
        raise ValidationError(f"There is no {model.noun()} {key}.")
    return found
