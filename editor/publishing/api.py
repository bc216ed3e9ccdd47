"""The calls that move labels."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpRequest, HttpResponse
from ninja import Router
from pydantic import Field

from editor.common.api import ERRORS, Body, Error, Key, Number, member_of, reply
from editor.common.store import IS_BLOCK
from editor.common.template_calls import Fetched, named_template, numbered_version, version_json
from editor.models import Template
from editor.models.publishing import NearLabel
from editor.publishing import actions as publishing
from editor.publishing.proposals import Versions, needed_blocks, serves, versions_to_publish
from galley.errors import NotFound, Refused

router = Router(tags=["templates"])


REASON = Field("", description="Why to publish although expectations fail, or callers would break.")


class Proposal(Body):
    version: Number
    blocks: list[Key] = Field([], description="Live blocks to move too.")
    promote_from: Key = Field("", description="A label that serves this version. Its blocks all go along as they are.")
    note: str = ""
    create_label: bool = Field(False, description="Create the label although its name is like that of another.")

    def versions(self, template: Template, label: str) -> Versions:
        """Return the version with the blocks that go along."""
        team, source = template.team, self.promote_from
        lead = {template: (version := numbered_version(template, self.version))}
        if source and not serves(team, source, template, version):
            raise Refused(f"{source} does not serve {template} {version}.")
        chosen = set(team.labels.filter(IS_BLOCK).values_list("template__name", flat=True)) if source else self.blocks
        blocks = needed_blocks(team, lead, label, chosen, source)
        if unneeded := set(self.blocks) - {block.template.name for block in blocks}:
            raise Refused(f"{template} {version} does not use a block {min(unneeded)}.")
        return versions_to_publish(lead, blocks)


class Pointer(Proposal):
    reason: str = REASON


@contextmanager
def explaining_near_labels() -> Iterator[None]:
    try:
        yield
    except NearLabel as near:
        raise Refused(f'{near.message} To create it all the same, send "create_label": true.') from None


@router.put("/templates/{name}/labels/{label}", response={200: Fetched, ERRORS: Error})
def set_label(request: HttpRequest, name: str, label: str, body: Pointer) -> HttpResponse:
    """Publish a version, with the blocks that it needs and that are not live yet. 422, with `problems`, on errors."""
    member = member_of(request)
    template = named_template(member.team, name)
    versions = body.versions(template, label)
    with explaining_near_labels():
        publishing.publish(member, label, versions, body.note, reason=body.reason, create_label=body.create_label)
    published = {each.name: to.number for each, to in versions.items()}
    return reply(version_json(template, versions[template]) | {"published": published})


@router.delete("/templates/{name}/labels/{label}", response={204: None, ERRORS: Error})
def remove_label(request: HttpRequest, name: str, label: str) -> HttpResponse:
    member = member_of(request)
    template = named_template(member.team, name)
    if not template.labels.filter(name=label).exists():
        raise NotFound(f"{name} has no label {label}.")
    publishing.remove_label(member, template, label)
    return HttpResponse(status=204)
