"""What is noted of one real render: its holes, the ids by which it can be found, and its capture."""

from typing import NamedTuple

from editor.models import Capture
from editor.models.production import hole_key
from editor.models.sealing import seal
from galley.records.record_type import Fields
from galley.serving.captures import without_secrets
from galley.serving.context_variables import Notice
from galley.serving.rendering import Served
from galley.serving.store import Store


class Blamed(NamedTuple):
    template: str
    version: int
    variable: str
    is_failed_fetch: bool


def holes_of(store: Store, served: Served) -> set[Blamed]:
    return {_blamed(store, served, each) for each in served.notices if each.code in ("empty-value", "fetcher-failed")}


def capture_of(store: Store, served: Served, faults: set[Blamed], sighting: Fields) -> Capture:
    content = without_secrets(store, served)
    return Capture(
        title=served.title,
        content=seal(content),
        holes="".join(f"\n{hole_key(fault.template, fault.variable)}\n" for fault in sorted(faults)),
        **{**sighting, "run_id": str(content["values"]["global"]["run_id"])[:200]},
    )


def ids_of(served: Served) -> dict[str, str]:
    task = served.values.get("task") or served.values.get("cron", {}).get("task") or {}
    ids = {
        "conversation_id": served.reply["conversation_id"],
        "run_id": served.values.get("global", {}).get("run_id"),
        "task_id": task.get("id"),
        "task_slug": task.get("slug"),
    }
    return {name: str(value or "")[:200] for name, value in ids.items()}


def _blamed(store: Store, served: Served, notice: Notice) -> Blamed:
    """Return the template version that holds the hole, or the first that uses the fetcher that failed."""
    snapshots = served.selection.snapshots
    fetched = notice.variable.removeprefix("contextVariable.")
    holders = (
        each
        for each in snapshots
        if each.name == notice.template
        or (not notice.template and fetched in store.declarations.context_variables_in(each.parsed.uses))
    )
    snapshot = next(holders, snapshots[0])
    return Blamed(snapshot.name, snapshot.version, notice.variable[:200], notice.code == "fetcher-failed")
