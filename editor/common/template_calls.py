"""What the API's calls about templates and about labels share."""

from typing import Any

from pydantic import BaseModel, Field

from editor.models import Label, Team, Template, Version
from galley.errors import NotFound
from galley.serving.labels import LATEST
from galley.text import json_text


class Fetched(BaseModel):
    name: str
    kind: str
    version: int
    source: str
    syntax: str
    options: list[str]
    inputs: dict[str, Any]
    config: dict[str, Any]
    labels: list[str] = Field(description="The labels that point at this version.")


def named_template(team: Team, name: str) -> Template:
    templates = Template.active(team).filter(name=name).select_related("latest").order_by()
    if template := next(iter(templates), None):  # first() would add a sort.
        template.team = team
        return template
    raise NotFound(f"There is no template {name}.")


def numbered_version(template: Template, number: int) -> Version:
    if version := template.versions.filter(number=number).first():
        return version
    raise NotFound(f"{template} has no version {number}.")


def version_json(template: Template, version: Version | None, *, is_new: bool = False) -> dict[str, Any]:
    snapshot = template.snapshot(version)
    labels = (
        list(Label.objects.filter(version=version).values_list("name", flat=True)) if version and not is_new else []
    )
    return {
        "name": template.name,
        "kind": template.kind,
        "version": snapshot.version,
        "source": snapshot.source,
        "syntax": snapshot.syntax,
        "options": snapshot.options.split(),
        "inputs": json_text.load(snapshot.inputs) or {},
        "config": json_text.load(snapshot.config) or {},
        "labels": [*labels, LATEST] if template.latest_id == (version and version.pk) else labels,
    }
