"""From records to the values of a render, nested as the variables are named."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

from galley.errors import Refused
from galley.records import RECORD_TYPES
from galley.records.projects import TASK
from galley.records.record_type import Fields
from galley.serving.declarations import Declarations
from galley.serving.store import Store
from renderer import WithUnlisted

Values = dict[str, Any]
# What a render can pick, and the section that each is in.
PICKS = {
    "project": "projects",
    "task": "tasks",
    "agent": "agents",
    "routine": "routines",
    "step": "steps",
    "ability": "abilities",
}
TASK_FIELDS = tuple(name for name in TASK.fields if name not in TASK.links)
# An agent's links: the variable in `available`, the agent's field, the section, and what a prompt sees of each.
_LINKS = (
    ("agents", "delegates", "agents", ("id", "name", "description", "model")),
    ("abilities", "abilities", "abilities", ("name", "activation_condition")),
    ("skills", "skills", "skills", ("name", "instructions")),
    ("domains", "domains", "domains", ("name", "command", "description", "category")),
    ("mcp_servers", "mcp_servers", "mcp-servers", ("name", "description")),
)

# An export leaves out a blank field, which must print as it does from the database.
_BLANKS = {name: field.blank for each in RECORD_TYPES.values() for name, field in each.fields.items()}


def picked_records(store: Store, picks: Fields) -> dict[str, Fields]:
    """Return the records that these keys name. A task brings its project, and a step its routine."""
    records = {name: store.get(section, picks[name]) for name, section in PICKS.items() if picks.get(name) is not None}
    for part, whole in (("task", "project"), ("step", "routine")):
        if part in records:
            key = records[part][whole]
            if records.setdefault(whole, store.get(PICKS[whole], key))["slug"] != key:
                raise Refused(f"The {part} {picks[part]} is in the {whole} {key}, not in {picks[whole]}.")
    return records


def record_values(store: Store, records: Mapping[str, Fields], role: Fields | None) -> Values:
    """Return the values that the records give to any run. The renderer hides what is out of a template's scope."""
    routines = [row for row in store.rows("routines") if row.get("is_active") is not False]
    values: Values = {"available": {"routines": _listed(routines, "id", "name", "description")}}
    if project := records.get("project"):
        own = (project["slug"],)
        values["project"] = _pick(project, "id", "name", "description", "working_dir", "metadata", "repo_url")
        values["project"]["documents"] = _listed(store.rows("documents", "project", own), "name", "content")
        values["memories"] = [_pick(row, "category", "content") for row in store.rows("memories", "project", own)]
        if project.get("repo_url"):
            values["git"] = _pick(project, "target_branch")
    if task := records.get("task"):
        values["task"] = _pick(task, *TASK_FIELDS)
    if agent := records.get("agent"):
        values["agent"] = _pick(agent, "name", "model", "scopes")
        for variable, field, section, shown in _LINKS:
            keys = tuple(agent.get(field) or ())
            values["available"][variable] = _listed(store.rows(section, "slug", keys) if keys else (), *shown)
    if role:
        values["role_local"] = _pick(role, "name", "description")
    if routine := records.get("routine"):
        values["routine"] = _pick(routine, "name")
        if "routine.steps" in store.declarations.unlisted:
            values["routine"]["steps"] = [
                _pick(row, "name", "criteria") | {"is_current": row["slug"] == records.get("step", {}).get("slug")}
                for row in store.rows("steps", "routine", (routine["slug"],))
            ]
    if step := records.get("step"):
        values["routine"]["step"] = step["name"]
        values["step"] = _pick(step, "metadata")
        if step.get("criteria"):
            values["gate"] = _pick(step, "criteria")
    if ability := records.get("ability"):
        values["ability"] = _pick(ability, "name", "prompt")
    return values


def with_unlisted_apart(values: Fields, declarations: Declarations) -> Values:
    """Take each unlisted variable out of what its family holds when that is read whole."""
    parted = dict(values)
    for root, name in (each.split(".") for each in declarations.unlisted):
        if isinstance(family := parted.get(root), dict) and name in family:
            listed = {key: value for key, value in family.items() if key != name}
            parted[root] = WithUnlisted(listed, {**getattr(family, "unlisted", {}), name: family[name]})
    return parted


def for_run(values: Fields, run: str | None) -> Fields:
    """Return the values for a kind of run. In a cron run, the task is also `cron.task`."""
    return overlay({"cron": {"task": values["task"]}}, values) if run == "cron_task" and values.get("task") else values


def _pick(record: Fields, *names: str) -> Values:
    return {name: record.get(name, _BLANKS.get(name)) for name in names}


def _listed(rows: Iterable[Fields], *names: str) -> list[Values]:
    """List rows by name. `id` is the slug."""
    in_order = sorted(rows, key=lambda row: place_in_prompt(row["name"], row["slug"]))
    return [_pick({**row, "id": row["slug"]}, *names) for row in in_order]


def place_in_prompt(name: str, slug: str) -> tuple[str, str]:
    """Return what a named record is sorted by: here, so that no database's collation can change a prompt."""
    return name.casefold(), slug


def nested(flat: Fields, *, keep_blanks: bool = False) -> Values:
    """Turn {"chat.message": "Hi"} into {"chat": {"message": "Hi"}}, without the names that have no value."""
    values: Values = {}
    for name, value in flat.items():
        if keep_blanks or (value is not None and value != ""):
            *families, last = name.split(".")
            family = values
            for key in families:
                family = family.setdefault(key, {})
            family[last] = value
    return values


def look_up(values: Any, name: str) -> Any:
    for key in name.split("."):
        values = values.get(key) if isinstance(values, dict) else None
    return values


def overlay(values: Fields, top: Fields, whole: Container[str] = (), prefix: str = "") -> Values:
    """Return `values` with `top` laid over it, name by name. A variable in `whole` is replaced, not merged."""
    merged = dict(values)
    for name, value in top.items():
        below = merged.get(name)
        is_merged = isinstance(below, dict) and isinstance(value, dict) and prefix + name not in whole
        merged[name] = overlay(merged[name], value, whole, f"{prefix}{name}.") if is_merged else value
    return merged
