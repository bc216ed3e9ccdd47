"""Roles, agents and delegations."""

from galley.records.endpoints import HANDED_CREDENTIAL_HEADER
from galley.records.fields import HeaderLines, Line, Link, Links, Slug, Text, Words
from galley.records.levels import Level
from galley.records.record_type import Carrier, Faults, Fields, Records, RecordType
from galley.records.templates import SLOTS


def _check_slots(role: Fields, records: Records) -> Faults:
    held = {kind: role[kind] for kind in SLOTS if role[kind]}
    kinds = {each["name"]: each["kind"] for each in records.rows("templates", "name", tuple(held.values()))}
    for kind, name in held.items():
        if kinds.get(name, kind) != kind:
            yield kind, f"{name} is a {kinds[name]} template, not a {kind} one."


def _check_delegates(agent: Fields, records: Records) -> Faults:
    if agent["slug"] in (agent["delegates"] or ()):
        yield "delegates", f"{agent['name']} cannot be linked to itself."


def _check_is_only_one(delegation: Fields, records: Records) -> Faults:
    agent, delegate = delegation["agent"], delegation["delegate"]
    if sum(other["delegate"] == delegate for other in records.rows("delegations", "agent", (agent,))) > 1:
        yield "delegate", f"There are headers for {agent} to {delegate} already."


ROLE = RecordType(
    noun="role",
    about="A role holds the templates for each kind of run. Agents take a role, and work on any project.",
    fields={
        "slug": Slug(),
        "name": Line(required=True),
        "description": Text(),
        **dict.fromkeys(SLOTS, Link("templates")),
    },
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    feeds=("role_local",),
    check_among=_check_slots,
    lists=("agents",),
)

AGENT = RecordType(
    noun="agent",
    about="An agent is a role with a model and capabilities.",
    fields={
        "slug": Slug(),
        "name": Line(required=True),
        "description": Text(),
        "model": Line(help="The model's name at its provider."),
        "role": Link("roles"),
        "scopes": Words(label="platform scopes"),
        "abilities": Links("abilities"),
        "skills": Links("skills"),
        "domains": Links("domains"),
        "mcp_servers": Links("mcp-servers"),
        "delegates": Links("agents"),
    },
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    feeds=("agent", "available"),
    check_among=_check_delegates,
    columns=("role", "model", "description"),
    filters=("role", "abilities", "skills"),
    lists=("scenarios",),
    form_order=("name", "description", "role"),
)

DELEGATION = RecordType(
    noun="delegation",
    about="A delegation holds the headers that an agent hands to one of its delegates.",
    fields={
        "slug": Slug(in_form=False),
        "agent": Link("agents", required=True),
        "delegate": Link("agents", required=True),
        "headers": HeaderLines(template_kind="delegation_header"),
        "credential_header": HANDED_CREDENTIAL_HEADER,
    },
    parent="agent",
    read_by=Level.VIEWER,
    changed_by=Level.ADMIN,
    carried_by=Carrier.API | Carrier.EXPORT,
    check_among=_check_is_only_one,
    searched=("slug", "headers"),
    columns=("headers",),
    filters=("agent", "delegate"),
    group="agents",
)
