"""One set of calls for every type of record. The OpenAPI schema spells them out for each."""

import copy
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from ninja import Body, Query, Router

from editor.common.api import ERRORS, Error, Key, Paging, fetched, member_of, page, reply
from editor.models import Credentialed, Member, Record, Template
from editor.models.serialization import columns, deserialize_into, json_type, record_models, serialize, with_related
from editor.records.actions.changes import remove_record, save_record
from galley.errors import NotFound, Refused

router = Router()
Plain = dict[str, Any]


def sections() -> dict[str, type[Record]]:
    return {section: model for section, model in record_models().items() if model is not Template}


def _model(section: str) -> type[Record]:
    if section not in sections():
        raise NotFound(f"There is no call at /{section}. The types of record are: {', '.join(sections())}.")
    return sections()[section]


def _find(member: Member, section: str, key: str) -> Record:
    if record := _model(section).find(member.team, key):
        return record
    raise NotFound(f"There is no {_model(section).noun()} {key}.")


def _shown(record: Record) -> Plain:
    return serialize(record) | ({"archived": True} if getattr(record, "archived", False) else {})


def _save(member: Member, record: Record, fields: Plain) -> HttpResponse:
    member.require(record.level_to_edit)
    status, identity = 200 if record.pk else 201, getattr(record, "uuid", None)
    links = deserialize_into(record, fields)
    if record.pk and fields.get("id") and getattr(record, "uuid", None) != identity:
        raise Refused(f"The id of a {record.noun()} cannot change.")
    return reply(_shown(save_record(member, record, links)), status)


@router.get("/{section}", response={200: Plain, ERRORS: Error})
def list_records(request: HttpRequest, section: str, paging: Query[Paging], parent: Key | None = None) -> HttpResponse:
    """`parent` keeps the parts of one record, such as a project's tasks."""
    model = _model(section)
    rows = model.active(member_of(request).team).filter(model.matching(paging.q))
    if parent is not None:
        if not model.parent_field:
            raise Refused(f"A {model.noun()} has no parent.")
        whole: Any = columns(model)[model.parent_field].related_model
        rows = rows.filter(**{model.parent_field: _find(member_of(request), whole.section(), parent)})
    found, where = page(with_related(rows), paging)
    return fetched(request, {"items": [serialize(record) for record in found], **where})


@router.post("/{section}", response={201: Plain, ERRORS: Error})
def create(request: HttpRequest, section: str, fields: Body[Plain]) -> HttpResponse:
    member = member_of(request)
    return _save(member, _model(section)(team=member.team), fields)


@router.get("/{section}/{key}", response={200: Plain, 304: None, ERRORS: Error})
def read(request: HttpRequest, section: str, key: str) -> HttpResponse:
    return fetched(request, _shown(_find(member_of(request), section, key)))


@router.patch("/{section}/{key}", response={200: Plain, ERRORS: Error})
def update(request: HttpRequest, section: str, key: str, fields: Body[Plain]) -> HttpResponse:
    """Change the fields that are given."""
    member = member_of(request)
    with transaction.atomic():
        member.team.lock()
        return _save(member, _find(member, section, key), fields)


@router.put("/{section}/{key}", response={200: Plain, 201: Plain, ERRORS: Error})
def create_or_update(request: HttpRequest, section: str, key: str, fields: Body[Plain]) -> HttpResponse:
    """Change the fields that are given, in a record that is created if need be."""
    member, model = member_of(request), _model(section)
    if fields.get(model.key_field, key) != key:
        raise Refused(f"The {model.key_field} in the body is not the one in the address. PATCH changes it.")
    with transaction.atomic():
        member.team.lock()
        return _save(member, model.find(member.team, key) or model(team=member.team), fields | {model.key_field: key})


@router.delete("/{section}/{key}", response={204: None, ERRORS: Error})
def delete(request: HttpRequest, section: str, key: str) -> HttpResponse:
    """A project is archived."""
    member = member_of(request)
    remove_record(member, _find(member, section, key))
    return HttpResponse(status=204)


def spell_out(schema: dict[str, Any]) -> None:
    """Replace the generic paths of an OpenAPI schema with each type's own, and its fields."""
    generic = {path: schema["paths"].pop(path) for path in list(schema["paths"]) if "{section}" in path}
    for section, model in sections().items():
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
    for name, field in columns(model).items():
        kind = json_type(model, field)
        properties[name] = {"type": [kind, "null"]} if kind else {}
        if field.choices:
            properties[name]["enum"] = [*dict(field.flatchoices), None]
        if field.is_relation:
            properties[name]["description"] = "By slug, or for a template by name."
    if issubclass(model, Credentialed):
        properties["credential"] = {"type": ["string", "null"], "writeOnly": True}
    return {"type": "object", "properties": properties, "additionalProperties": False}
