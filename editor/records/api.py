"""One set of calls for every type of record. The OpenAPI schema spells them out for each."""

import copy
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Body, Query, Router

from editor.common.api import ERRORS, Error, Key, Paging, fetched, member_of, page, reply
from editor.models import Credentialed, Declared, Member, Record
from editor.models.base import MODELS
from editor.models.serialization import serialize, with_related
from editor.records.actions.changes import put_record, remove_record, save_fields
from galley.errors import NotFound, Refused
from galley.records import carried_by
from galley.records.fields import Choice, Link
from galley.records.record_type import Carrier

router = Router()
Plain = dict[str, Any]


SECTIONS = carried_by(Carrier.API)


def model_at(member: Member, section: str) -> type[Record]:
    if section not in SECTIONS:
        raise NotFound(f"There is no call at /{section}. The types of record are: {', '.join(SECTIONS)}.")
    member.require(SECTIONS[section].read_by)
    return MODELS[section]


def find_record(member: Member, section: str, key: str) -> Record:
    model = model_at(member, section)
    if record := model.find(member.team, key):
        return record
    raise NotFound(f"There is no {model.noun()} {key}.")


def _shown(member: Member, record: Record) -> Plain:
    fields = record.declaration.fields
    shown = {name: fields[name].seen_at(member.level, value) for name, value in serialize(record).items()}
    return shown | {"archived": True} if getattr(record, "archived", False) else shown


@router.get("/{section}", response={200: Plain, ERRORS: Error})
def list_records(request: HttpRequest, section: str, paging: Query[Paging], parent: Key | None = None) -> HttpResponse:
    """List records. `parent` limits them to the parts of one record, such as a project's tasks."""
    member = member_of(request)
    model = model_at(member, section)
    rows = model.active(member.team).filter(model.matching(paging.q))
    if parent is not None:
        if not (field := model.declaration.parent):
            raise Refused(f"A {model.noun()} has no parent.")
        rows = rows.filter(**{field: find_record(member, model.declaration.links[field].section, parent)})
    found, where = page(with_related(rows), paging)
    return fetched(request, {"items": [_shown(member, record) for record in found], **where})


@router.post("/{section}", response={201: Plain, ERRORS: Error})
def create(request: HttpRequest, section: str, fields: Body[Plain]) -> HttpResponse:
    member = member_of(request)
    return reply(_shown(member, save_fields(member, model_at(member, section)(team=member.team), fields)), 201)


@router.get("/{section}/{key}", response={200: Plain, 304: None, ERRORS: Error})
def read(request: HttpRequest, section: str, key: str) -> HttpResponse:
    member = member_of(request)
    return fetched(request, _shown(member, find_record(member, section, key)))


@router.patch("/{section}/{key}", response={200: Plain, ERRORS: Error})
def update(request: HttpRequest, section: str, key: str, fields: Body[Plain]) -> HttpResponse:
    """Change the fields that are given."""
    member = member_of(request)
    return reply(_shown(member, save_fields(member, find_record(member, section, key), fields)))


@router.put("/{section}/{key}", response={200: Plain, 201: Plain, ERRORS: Error})
def create_or_update(request: HttpRequest, section: str, key: str, fields: Body[Plain]) -> HttpResponse:
    """Change the fields that are given, in a record that is created if need be."""
    member = member_of(request)
    model = model_at(member, section)
    in_body, tidy = fields.get(model.declaration.key, key), model.declaration.tidy_key
    if not isinstance(in_body, str) or tidy(in_body) != tidy(key):
        raise Refused(f"The {model.declaration.key} in the body is not the one in the address. PATCH changes it.")
    record, is_new = put_record(member, model, key, fields)
    return reply(_shown(member, record), 201 if is_new else 200)


@router.delete("/{section}/{key}", response={204: None, ERRORS: Error})
def delete(request: HttpRequest, section: str, key: str) -> HttpResponse:
    """Delete a record. A project is archived instead."""
    member = member_of(request)
    remove_record(member, find_record(member, section, key))
    return HttpResponse(status=204)


def spell_out(schema: dict[str, Any]) -> None:
    """Replace the generic paths of an OpenAPI schema with each type's own, and its fields."""
    generic = {path: schema["paths"].pop(path) for path in list(schema["paths"]) if "{section}" in path}
    for section, model in ((section, MODELS[section]) for section in SECTIONS):
        schema["components"]["schemas"][model.__name__] = _record_schema(model)
        record = {"application/json": {"schema": {"$ref": f"#/components/schemas/{model.__name__}"}}}
        for path, operations in copy.deepcopy(generic).items():
            schema["paths"][path.replace("{section}", section)] = operations
            for operation in operations.values():
                operation |= {"tags": [section], "operationId": f"{operation['operationId']}_{section}"}
                operation["parameters"] = [each for each in operation["parameters"] if each["name"] != "section"]
                if "requestBody" in operation:
                    operation["requestBody"]["content"] = record


def _record_schema(model: type[Record]) -> dict[str, Any]:
    properties: dict[str, Any] = {}
    for name, field in model.declaration.fields.items():
        properties[name] = {"type": [field.json_type, "null"]} if field.json_type else {}
        if isinstance(field, Choice):
            properties[name]["enum"] = [*field.options, None] if field.required else [*field.options, "", None]
        if isinstance(field, Link):
            properties[name]["description"] = "By slug, or for a template by name."
    if issubclass(model, Credentialed):
        properties["credential"] = {"type": ["string", "null"], "writeOnly": True}
    if issubclass(model, Declared):
        about = "Why to save it although that would break real callers."
        properties["reason"] = {"type": ["string", "null"], "writeOnly": True, "description": about}
    return {"type": "object", "properties": properties, "additionalProperties": False}
