import io
from hashlib import sha256
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Router
from pydantic import Base64Bytes, BaseModel, Field

from editor.common.api import ERRORS, Body, Error, Key, member_of, reply, unless_held
from editor.common.error_pages import json_error
from editor.common.store import TeamStore, load_served, one_moment, store_of
from editor.models import Team
from editor.transfer.export import read_team
from editor.transfer.task_mapping import StoppedImport, Term, read_answers
from editor.transfer.uploads import import_upload
from galley.errors import BadInput, Refused
from galley.folders.bundle import BUNDLED, write_bundle
from galley.folders.files import read_file, read_texts
from galley.folders.package import Item, Package
from galley.serving.labels import PRODUCTION

router = Router(tags=["render"])


class ImportBody(Body):
    files: dict[str, str] = Field({}, description="Each file's text, by its path.")
    zip: Base64Bytes | None = Field(None, description="A zip in Base64, instead of files.")
    kind: Key = ""
    syntax: Key = ""
    jinja_options: list[Key] = []
    project: Key = ""
    publish: Key = Field("", description="The label to publish the templates under.")
    reason: str = Field("", max_length=500)
    dry_run: bool = False
    declare: bool = False
    overwrite: bool = False
    map: dict[Key, dict[Key, Key | int]] = Field(
        {}, description='What columns and words of tasks mean, such as {"status": {"In QA": "in_progress"}}.'
    )


class TermReply(BaseModel):
    kind: str
    word: str
    count: int
    meaning: str | None = Field(description="Null if it must be mapped.")
    by: str = Field(description="Whose meaning it is: you, team, file or galley.")


class ImportRefusal(Error):
    terms: list[TermReply] | None = None


class PlanReply(BaseModel):
    new: list[str]
    changed: list[str]
    unchanged: list[str]
    skipped: list[str]
    notes: list[str]
    declarable: list[str] = Field(description="The unknown variables that declare would add.")
    has_clash: bool = Field(description="Whether an edit was skipped because the same thing has changed here.")
    terms: list[TermReply] = Field(description="The columns and words of tasks, with their meanings.")


@router.post("/import", response={200: PlanReply, ERRORS: ImportRefusal}, tags=["templates"])
def import_files(request: HttpRequest, body: ImportBody) -> HttpResponse:
    """Import files as `galley import` does, and return the plan."""
    if body.files and body.zip is not None:
        raise Refused("Send either files or zip.")
    try:
        files = read_texts(body.files) if body.zip is None else read_file("upload.zip", io.BytesIO(body.zip))
        options = body.model_dump(exclude={"files", "zip", "map"})
        plan = import_upload(member_of(request), files, answers=read_answers(body.map), **options)
    except StoppedImport as stop:
        return json_error(422, str(stop), terms=_described(stop.terms))
    except BadInput as error:
        raise Refused(str(error)) from None
    rest = {"notes": plan.notes, "declarable": plan.declarable, "has_clash": plan.has_clash}
    return reply(plan.lines | rest | {"terms": _described(plan.options.mapping.terms)})


def _described(terms: list[Term]) -> list[dict[str, Any]]:
    return [{name: getattr(term, name) for name in TermReply.model_fields} for term in terms]


@router.get("/bundle", response={200: dict[str, Any], 304: None, ERRORS: Error})
def fetch_bundle(request: HttpRequest, label: Key = PRODUCTION) -> HttpResponse:
    """Return what is published at a label, with the records that a local render needs. It holds no tasks."""
    data, etag = store_of(member_of(request).team).cached(_bundle, label)
    return unless_held(request, HttpResponse(data, "application/json", headers={"ETag": etag}))


def _bundle(team: Team, label: str) -> tuple[bytes, str]:
    with one_moment():
        store, index = TeamStore(team), load_served(team, label)
        package = read_team(store, label, index, BUNDLED, versions=True)
        kinds = {row["name"]: row["kind"] for row in store.rows("templates")}
    served = index.at(label)
    package.borrowed = served.keys() - index.by_label.get(label, {})
    published = {
        each.fields["name"]: each for each in package.sections.get("templates", ()) if "version" in each.fields
    }
    # List unpublished templates by name, so that the client can tell them from unknown ones as the server does.
    # An older client reads only format 1, so a prompt that nobody has published must not be what makes it 2.
    lists_prompts = Package(package.sections | {"templates": list(published.values())}).format > 1
    package.sections["templates"] = [
        published.get(name) or Item({"name": name, "kind": kind, "source": None})
        for name, kind in sorted(kinds.items())
        if lists_prompts or kind != "prompt"
    ]
    data = write_bundle(package)
    return data, f'"{sha256(data).hexdigest()}"'
