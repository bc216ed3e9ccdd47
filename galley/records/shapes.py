"""The sections of a package and their fields. A section comes after those that its records can name."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from galley.proving.expectations import RULES
from galley.serving.snapshots import SLOTS
from renderer import KINDS, RUN_KINDS


class Link(NamedTuple):
    section: str
    many: bool = False


def _texts(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), str)


_NAMED = _texts("slug name")
_DECLARED = _texts("name description") | {"schema": dict, "sample": object}
# Each field's shape: a type, a link, or the set of its choices. A test holds this table to the models.
SHAPES: Mapping[str, Mapping[str, Any]] = {
    "headers": _DECLARED | {"required": bool, "secret": bool},
    "context-variables": _DECLARED
    | _texts("url method transform trigger credential_header")
    | {"default": object, "request_headers": dict[str, str], "body": object, "timeout": float, "only_with": list[str]},
    "team-variables": _DECLARED | {"default": object},
    "templates": _texts("name description source")
    | {"kind": {name for name, kind in KINDS.items() if not kind.is_field}}
    | {"tags": list[str], "config": dict, "version": int, "size_budget": int},
    "projects": _NAMED | _texts("id description working_dir repo_url target_branch") | {"metadata": object},
    "documents": _NAMED | {"project": Link("projects"), "content": str},
    "memories": _texts("slug category content") | {"project": Link("projects")},
    "tasks": _texts("slug id title description acceptance_criteria source status priority type")
    | {"project": Link("projects"), "tags": list[str], "complexity": int},
    "abilities": _NAMED | _texts("activation_condition prompt"),
    "skills": _NAMED | _texts("instructions"),
    "domains": _NAMED | _texts("command description category"),
    "mcp-servers": _NAMED | {"description": str, "headers": dict[str, str]},
    "routines": _NAMED | {"description": str, "is_active": bool},
    "steps": _NAMED | {"routine": Link("routines"), "metadata": object, "criteria": str},
    "roles": _NAMED | _texts("description") | dict.fromkeys(SLOTS, Link("templates")),
    "agents": _NAMED
    | {"description": str, "model": str, "role": Link("roles"), "scopes": list[str]}
    | {name: Link(name.replace("_", "-"), many=True) for name in ("abilities", "skills", "domains", "mcp_servers")}
    | {"delegates": Link("agents", many=True)},
    "delegations": {"slug": str, "agent": Link("agents"), "delegate": Link("agents"), "headers": dict[str, str]},
    "scenarios": _NAMED
    | {name: Link(f"{name}s") for name in ("project", "task", "agent", "step")}
    | {"ability": Link("abilities"), "run": {"", *RUN_KINDS}}
    | _texts("message previous_output criteria scheduled_at branch work_dir parent_task subtask_description")
    | _texts("conversation_id parent_conversation_id")
    | dict.fromkeys(("variables", "headers", "context_variables", "captured"), dict),
    "expectations": _texts("slug text")
    | {"scenario": Link("scenarios"), "template": Link("templates"), "rule": set(RULES), "size": int},
}
