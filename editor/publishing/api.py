"""The calls that move labels."""

from django.http import HttpRequest, HttpResponse
from ninja import Router
from pydantic import Field

from editor.common.api import ERRORS, Body, Error, Key, Number, member_of, reply
from editor.common.template_calls import Fetched, named_template, numbered_version, version_json
from editor.models.publishing import NearLabel
from editor.publishing import actions as publishing
from editor.publishing.proposals import needed_blocks, versions_to_publish
from galley.errors import NotFound, Refused

router = Router(tags=["templates"])


class Pointer(Body):
    version: Number
    blocks: list[Key] = Field([], description="Live blocks to move too.")
    reason: str = Field("", description="Why to publish although expectations fail, or callers would break.")
    note: str = ""
    create_label: bool = Field(False, description="Create the label although its name is like that of another.")


@router.put("/templates/{name}/labels/{label}", response={200: Fetched, ERRORS: Error})
def set_label(request: HttpRequest, name: str, label: str, body: Pointer) -> HttpResponse:
    """Publish a version, with the blocks that it needs and that are not live yet. 422, with `problems`, on errors."""
    member = member_of(request)
    template = named_template(member.team, name)
    version = numbered_version(template, body.version)
    blocks = needed_blocks(member.team, {template: version}, label, body.blocks)
    if unneeded := set(body.blocks) - {block.template.name for block in blocks}:
        raise Refused(f"{name} {version} does not use a block {min(unneeded)}.")
    versions = versions_to_publish({template: version}, blocks)
    try:
        publishing.publish(member, label, versions, body.note, reason=body.reason, create_label=body.create_label)
    except NearLabel as near:
        raise Refused(f'{near.message} To create it all the same, send "create_label": true.') from None
    return reply(
        version_json(template, version) | {"published": {each.name: to.number for each, to in versions.items()}}
    )


@router.delete("/templates/{name}/labels/{label}", response={204: None, ERRORS: Error})
def remove_label(request: HttpRequest, name: str, label: str) -> HttpResponse:
    member = member_of(request)
    template = named_template(member.team, name)
    if not template.labels.filter(name=label).exists():
        raise NotFound(f"{name} has no label {label}.")
    publishing.remove_label(member, template, label)
    return HttpResponse(status=204)
