"""What a scenario says of its run, with samples for whatever it leaves blank."""

import hashlib
import uuid
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from galley.records.record_type import Fields
from galley.serving.declarations import Declaration, Declarations
from galley.serving.labels import with_blocks
from galley.serving.store import Store
from galley.serving.values import Values, nested, overlay, picked_records, record_values, with_unlisted_apart
from galley.text.tidying import iso
from renderer import FAMILIES, NoRecord, Template

# The variable that each of a scenario's fields gives.
_DETAILS = {
    "message": "chat.message",
    "criteria": "gate.criteria",
    "previous_output": "gate.previous_output",
    "scheduled_at": "cron.scheduled_at",
    "parent_task": "parent_task",
    "subtask_description": "subtask_description",
}


def scenario_values(store: Store, scenario: Fields, role: Fields | None) -> Values:
    records = picked_records(store, scenario)
    values = overlay(record_values(store, records, role), sample_values(scenario, records, store.declarations))
    return as_templates_read(values, store.declarations)


def as_templates_read(values: Fields, declarations: Declarations) -> Values:
    """Return a render's finished values, with each family as a template that tests or prints it must find it."""
    return with_unlisted_apart(_mark_absent_records(values, declarations), declarations)


def _mark_absent_records(values: Fields, declarations: Declarations) -> Values:
    """Make each built-in family false that holds nothing but the defaults and samples of the team's variables."""
    declared = declarations.variables
    roots = {root for name in declared if ((root := name.partition(".")[0]),) in FAMILIES}
    absent = (root for root in roots if _is_stand_in(declared, root, values.get(root)))
    return dict(values) | {root: NoRecord(values[root]) for root in absent}


def _is_stand_in(declared: Mapping[str, Declaration], name: str, value: Any) -> bool:
    if name in declared:
        return value in (declared[name].default, declared[name].sample)
    return isinstance(value, dict) and all(_is_stand_in(declared, f"{name}.{key}", each) for key, each in value.items())


def scenario_inputs(scenario: Fields, templates: Sequence[Template], blocks: Mapping[str, Template]) -> Values:
    """Return the scenario's own inputs, over the examples in these templates and their blocks. The first one wins."""
    examples: Values = {}
    # A captured render has just the inputs that its caller sent.
    if not scenario.get("captured"):
        for template in reversed(with_blocks(templates, blocks)):
            examples |= template.inputs.examples
    given = examples | (scenario.get("inputs") or {})
    return {name: value for name, value in given.items() if name not in (scenario.get("absent") or ())}


def sample_values(scenario: Fields, records: Mapping[str, Fields], declarations: Declarations) -> Values:
    """Return the scenario's own values, laid over its captured render if it has one, else over samples."""
    if captured := scenario.get("captured"):
        below = {"headers": {}, **captured}
    else:
        now = datetime.now(UTC)
        samples: dict[str, Any] = {
            "global.timestamp": iso(now),
            "cron.scheduled_at": iso(now.replace(minute=0, second=0)),
            "headers": sampled(declarations.headers),
            "contextVariable": sampled(declarations.context_variables),
            **sampled(declarations.variables),
        }
        below = overlay(nested(samples), task_samples(scenario, records.get("project"), records.get("task")))
    values = overlay(below, _typed(scenario, declarations), whole=declarations.paths)
    return _leave_out(values, scenario.get("absent") or (), declarations)


def _leave_out(values: Values, names: Iterable[str], declarations: Declarations) -> Values:
    """Give each of these declared names what a render has when nothing brings it: its default, if it has one."""
    for name in declarations.paths.intersection(names):
        values = _without(values, *name.split("."))
        if name in declarations.variables:
            values = overlay(values, nested({name: declarations.variables[name].default}))
        elif declared := declarations.sendable.get(name):
            # A context variable is given even with no default, so that it is not fetched.
            values = overlay(values, nested({name: declared.default}, keep_blanks=True))
    return values


def _without(values: Values, key: str, *rest: str) -> Values:
    if rest and isinstance(values.get(key), dict):
        return values | {key: _without(values[key], *rest)}
    return {name: value for name, value in values.items() if name != key}


def _typed(scenario: Fields, declarations: Declarations) -> Values:
    """Return what a scenario says itself, with no sample."""
    details = nested(
        {
            **{variable: scenario.get(field) for field, variable in _DETAILS.items()},
            "$conversation.id": scenario.get("parent_conversation_id") or scenario.get("conversation_id"),
            "headers": _own(declarations.headers, scenario.get("headers")),
            "contextVariable": _own(declarations.context_variables, scenario.get("context_variables")),
        }
    )
    # A variable that the scenario leaves empty on purpose stays so.
    return overlay(details, nested(_own(declarations.variables, scenario.get("variables")), keep_blanks=True))


def task_samples(scenario: Fields, project: Fields | None, task: Fields | None) -> Values:
    """Make up a run id, branch and worktree. They stay the same for a task, so the preview does not flicker."""
    run_id = str(
        uuid.UUID(bytes=hashlib.blake2s((task["slug"] if task else "").encode(), digest_size=16).digest(), version=4)
    )
    samples: Values = {"global": {"run_id": run_id}}
    if project and project.get("repo_url"):
        work = f"{run_id[:8]}/{(task or project)['slug']}"
        folder = (project.get("working_dir") or "").rstrip("/")
        samples["git"] = {
            "branch": scenario.get("branch") or f"agent/{work}",
            "work_dir": scenario.get("work_dir") or f"{folder}/worktrees/{work}",
        }
    return samples


def sampled(declared: Mapping[str, Declaration]) -> Values:
    return {
        name: each.default if each.sample is None else each.sample for name, each in declared.items() if not each.secret
    }


def _own(declared: Mapping[str, Declaration], given: Fields | None) -> Values:
    return {name: value for name, value in (given or {}).items() if name in declared and not declared[name].secret}
