from typing import Any, Literal

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import Field

from editor.common.api import ERRORS, Body, Error, Key, Number, Paging, fetched, member_of, page, problem_json, reply
from editor.common.store import store_of
from editor.common.template_calls import Fetched, named_template, numbered_version, version_json
from editor.editing.actions import versions
from editor.editing.actions.versions import save_version
from editor.editing.preview_context import PreviewContext
from editor.models import Label, Scenario, Team, Template
from editor.models.serialization import serialize
from editor.records.actions.changes import remove_record, save_fields
from galley.errors import NotFound, Refused
from galley.records.versions import CONTENT, SETTINGS, dumped_settings
from galley.serving.labels import LATEST, PRODUCTION
from galley.text.tidying import iso
from renderer import MAX_SOURCE_LENGTH

router = Router(tags=["templates"])
Kind = Literal[
    "prompt", "system", "developer", "task_task", "chat_task", "gate_eval", "cron_task", "text_block", "xml_block"
]


class VersionSettings(Body):
    """Each that is left out stays as in the last version."""

    syntax: Literal["galley", "jinja"] | None = None
    options: list[Literal["trim_blocks", "lstrip_blocks", "keep_trailing_newline"]] | None = None
    inputs: dict[str, Any] | None = Field(None, description="The template's own variables, as an object's JSON Schema.")
    config: dict[str, Any] | None = None

    def settings_for(self, template: Template) -> Any:
        given = {name: value for name in SETTINGS if (value := getattr(self, name)) is not None}
        return dumped_settings(given, template.latest_snapshot)


class Settings(Body):
    description: str | None = None
    tags: list[str] | None = None
    size_budget: Number | None = None


class NewTemplate(Settings, VersionSettings):
    name: str
    kind: Kind
    source: str = ""
    note: str = ""


class NewVersion(VersionSettings):
    source: str
    base_version: Number | None = Field(None, description="The version that the text started from.")
    note: str = ""


class Unsaved(VersionSettings):
    source: str = Field(max_length=MAX_SOURCE_LENGTH)
    kind: Kind | None = None
    template: Key | None = Field(None, description="In place of kind: check it as this template, in its roles.")


@router.get("/templates", response={200: dict[str, Any], ERRORS: Error})
def list_templates(request: HttpRequest, paging: Query[Paging], kind: Kind | None = None) -> HttpResponse:
    """List templates and blocks, each with its latest `version` and its `labels`. `q` also searches the latest text."""
    rows = Template.active(member_of(request).team).filter(Template.matching(paging.q), Q(kind=kind) if kind else Q())
    found, where = page(rows.values_list("pk", "name", "kind", "description", "tags", "latest__number"), paging)
    items = {
        pk: {"name": name, "kind": kind, "description": description, "tags": tags, "version": number or 0, "labels": {}}
        for pk, name, kind, description, tags, number in found
    }
    for pk, label, number in Label.objects.filter(template__in=items).values_list(
        "template", "name", "version__number"
    ):
        items[pk]["labels"][label] = number
    return fetched(request, {"items": list(items.values()), **where})


@router.post("/templates", response={201: Fetched, ERRORS: Error})
def create_template(request: HttpRequest, body: NewTemplate) -> HttpResponse:
    member = member_of(request)
    template = Template(
        name=body.name,
        kind=body.kind,
        description=body.description or "",
        tags=body.tags or [],
        size_budget=body.size_budget,
    )
    versions.create_template(member, template, body.source, note=body.note, **body.settings_for(template))
    return reply(version_json(template, template.latest), 201)


@router.get("/templates/{name}", response={200: Fetched, 304: None, ERRORS: Error})
def fetch_template(
    request: HttpRequest, name: str, label: Key | None = None, version: Number | None = None
) -> HttpResponse:
    """Return one version: at `label`, which is production unless given, or by its number."""
    if label is not None and version is not None:
        raise Refused("Give label or version, not both.")
    store = store_of(member_of(request).team)
    return fetched(request, store.cached(_fetch, name, PRODUCTION if label is None else label, version))


def _fetch(team: Team, name: str, label: str, number: int | None) -> dict[str, Any]:
    if number is not None or label == LATEST:
        template = named_template(team, name)
        return version_json(template, template.latest if number is None else numbered_version(template, number))
    if row := team.labels.filter(template__name=name, name=label).select_related("template", "version").first():
        return version_json(row.template, row.version)
    raise NotFound(f"{named_template(team, name)} has no label {label}.")


@router.patch("/templates/{name}", response={200: dict[str, Any], ERRORS: Error})
def update_template(request: HttpRequest, name: str, body: Settings) -> HttpResponse:
    member = member_of(request)
    return reply(serialize(save_fields(member, named_template(member.team, name), body.model_dump(exclude_unset=True))))


@router.delete("/templates/{name}", response={204: None, ERRORS: Error})
def archive_template(request: HttpRequest, name: str) -> HttpResponse:
    member = member_of(request)
    remove_record(member, named_template(member.team, name))
    return HttpResponse(status=204)


@router.get("/templates/{name}/versions", response={200: dict[str, Any], ERRORS: Error})
def list_versions(request: HttpRequest, name: str, paging: Query[Paging]) -> HttpResponse:
    rows = named_template(member_of(request).team, name).versions.filter(note__icontains=paging.q)
    found, where = page(rows.defer(*CONTENT).select_related("author"), paging)
    items = [
        {"version": each.number, "note": each.note, "author": each.author.username, "created_at": iso(each.created_at)}
        for each in found
    ]
    return fetched(request, {"items": items, **where})


@router.post("/templates/{name}/versions", response={200: Fetched, 201: Fetched, ERRORS: Error})
def create_version(request: HttpRequest, name: str, body: NewVersion) -> HttpResponse:
    """Save a version. The status is 201, or 200 if nothing changed, or 409 if `base_version` is not the latest."""
    member = member_of(request)
    template = named_template(member.team, name)
    settings = body.settings_for(template)
    created = save_version(member, template, body.source, base_version=body.base_version, note=body.note, **settings)
    return reply(version_json(template, template.latest, is_new=created), 201 if created else 200)


@router.post("/check", response={200: dict[str, Any], ERRORS: Error})
def check(request: HttpRequest, body: Unsaved) -> HttpResponse:
    """Return the `problems` of a text that is not saved, as the editor would list them."""
    member = member_of(request)
    if bool(body.template) == bool(body.kind):
        raise Refused("Give kind, or the name of a template.")
    template = (
        named_template(member.team, body.template)
        if body.template
        else Template(team=member.team, name="(unsaved)", kind=body.kind or "")
    )
    version = template.next_version(body.source, body.settings_for(template))
    preview = PreviewContext(template, body.source, Scenario(team=member.team), template.snapshot(version).settings)
    return reply({"problems": [problem_json(problem) for problem in preview.snapshot.check(preview.catalog)]})
