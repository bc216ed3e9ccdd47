"""A team as a package. The same data gives the same package: it holds no author, time or secret."""

from collections.abc import Collection, Iterator
from typing import Any

from editor.common.store import TeamStore, load_served, one_moment
from editor.models import Ordered, Record, Task, Team, Template
from editor.models.base import MODELS
from editor.models.serialization import serialize_active, with_related
from galley.errors import NotFound
from galley.folders.package import SECTIONS, Package
from galley.records.templates import SLOTS
from galley.records.versions import SETTINGS, loaded_settings
from galley.serving.labels import LATEST, PRODUCTION, LabelIndex
from renderer import BUILTIN_BLOCKS


def export_team(team: Team, label: str = LATEST) -> Package:
    """Export everything but what is archived, as of one moment."""
    with one_moment():
        return read_team(TeamStore(team), label, load_served(team, label))


def latest_records(team: Team, section: str) -> dict[str, dict[str, Any]]:
    """Return a section's records by key, with all their fields. Templates have their latest text."""
    model = MODELS[section]
    if model is Task:
        return {row["slug"]: dict(row) for row in TeamStore(team).rows(section)}
    rows, found = with_related(model.active(team)), {}
    for record in rows.select_related("latest") if model is Template else rows:
        found[record.key] = serialize_active(record)
        if isinstance(record, Template):
            snapshot = record.latest_snapshot
            found[record.key] |= {"source": snapshot.source, **dict.fromkeys(SETTINGS), **loaded_settings(snapshot)}
    return found


def read_team(
    store: TeamStore, label: str, index: LabelIndex, sections: Collection[str] = SECTIONS, *, versions: bool = False
) -> Package:
    """Return these sections, with the templates of `index`. With `versions`, each has its version number."""
    package = Package(label=label, is_complete=True)
    for section in (each for each in SECTIONS if each in sections):
        is_text = section == "templates"
        rows = _templates(store, label, index, versions) if is_text else _records(store.team, MODELS[section])
        if section == "expectations":
            # At a label, a template may have been left out.
            exported = {each.fields["name"] for each in package.sections.get("templates", ())}
            rows = (row for row in rows if row["template"] in exported)
        for row in rows:
            package.add(section, row)
    return package


def _records(team: Team, model: type[Record]) -> Iterator[dict[str, Any]]:
    records = list(with_related(model.active(team)))
    # The order of memories and steps is a part of the data. No other order may depend on when a record was made.
    records.sort(key=lambda record: record.parent.key if isinstance(record, Ordered) and record.parent else record.key)
    for record in records:
        plain = serialize_active(record)
        yield {
            name: value
            for name, value in plain.items()
            if not _is_blank(value, model.declaration.fields[name].json_type)
        }


def _is_blank(value: Any, kind: str | None) -> bool:
    """Tell whether an export leaves a value out. In a field that takes any JSON, an empty text or list is kept."""
    return value is None or (kind is not None and value in ("", [], {}))


def _templates(store: TeamStore, label: str, index: LabelIndex, versions: bool) -> Iterator[dict[str, Any]]:
    rows = sorted(store.rows("templates"), key=lambda row: str(row["name"]))
    if label not in (LATEST, PRODUCTION) and not index.by_label.get(label):
        raise NotFound(f"No template has the label {label}.")
    served = index.at(label)
    in_slots = {role[kind] for role in store.rows("roles") for kind in SLOTS}
    for row in rows:
        block, snapshot = BUILTIN_BLOCKS.get(row["name"]), served.get(row["name"])
        source = snapshot.source if snapshot else block.source if block else None
        fields = {name: value for name, value in row.items() if value}
        fields |= loaded_settings(snapshot) if snapshot else {}
        if snapshot and versions:
            fields["version"] = snapshot.version
        fields["source"] = source
        is_default = block and fields == {
            "name": block.name,
            "kind": block.kind,
            "description": block.description,
            "source": block.source,
        }
        # A role's unpublished template is there without its text, so that rendering it is an error and not a gap.
        # So is, at the latest versions, one that has none.
        if not is_default and (source is not None or label == LATEST or row["name"] in in_slots):
            yield fields
