"""What an agent can be given."""

from galley.records.endpoints import HANDED_CREDENTIAL_HEADER
from galley.records.fields import HeaderLines, Line, Slug, Text
from galley.records.levels import Level
from galley.records.record_type import Carrier, RecordType

ABILITY = RecordType(
    noun="ability",
    plural="abilities",
    about="An ability is a sub-loop with a prompt of its own, which an agent enters when its condition is met.",
    fields={
        "slug": Slug(),
        "name": Line(required=True),
        "activation_condition": Text(help="When the agent should use it."),
        "prompt": Text(help="The instructions for its sub-loop.", warns_of_tags=True),
    },
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    feeds=("ability", "available.abilities"),
    searched=("name", "slug", "activation_condition", "prompt"),
    columns=("activation_condition",),
    lists=("agents",),
    group="capabilities",
)

SKILL = RecordType(
    noun="skill",
    about="A skill is instructions that an agent carries.",
    fields={"slug": Slug(), "name": Line(required=True), "instructions": Text(warns_of_tags=True)},
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    feeds=("available.skills",),
    searched=("name", "slug", "instructions"),
    columns=("instructions",),
    lists=("agents",),
    group="capabilities",
)

DOMAIN = RecordType(
    noun="domain",
    about="A domain is a mode that a user switches an agent into with a command.",
    fields={
        "slug": Slug(),
        "name": Line(required=True),
        "command": Line(help="What a user types to enter it, such as /plan."),
        "description": Text(),
        "category": Line(),
    },
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    feeds=("available.domains",),
    columns=("command", "category", "description"),
    lists=("agents",),
    form_order=("name", "description"),
    group="capabilities",
)

MCP_SERVER = RecordType(
    noun="MCP server",
    about="An MCP server gives an agent tools.",
    fields={
        "slug": Slug(),
        "name": Line(required=True),
        "description": Text(),
        "headers": HeaderLines(template_kind="mcp_credential", changed_by=Level.ADMIN),
        "credential_header": HANDED_CREDENTIAL_HEADER,
    },
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    bundled_fields=("slug", "name", "description"),
    feeds=("available.mcp_servers",),
    lists=("agents",),
    group="capabilities",
)
