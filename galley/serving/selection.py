"""Which versions a render uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from galley.errors import NotFound, Refused
from galley.records.record_type import Fields
from galley.records.templates import SLOTS
from galley.serving.labels import DEFAULT_BLOCKS, LATEST, PRODUCTION, parsed_blocks, variables_read
from galley.serving.snapshots import TemplateSnapshot, message_slots
from galley.serving.store import Store
from renderer import BUILTIN_BLOCKS, Template


@dataclass
class Selection:
    """The templates of a render, each with the chat role that it speaks in, and the blocks that they need."""

    messages: Sequence[tuple[str, TemplateSnapshot]]
    block_snapshots: dict[str, TemplateSnapshot]

    @property
    def snapshots(self) -> list[TemplateSnapshot]:
        return [*(snapshot for _, snapshot in self.messages), *self.block_snapshots.values()]

    @cached_property
    def blocks(self) -> dict[str, Template]:
        return parsed_blocks({snapshot.name: snapshot for snapshot in self.snapshots})

    @cached_property
    def uses(self) -> set[str]:
        return {name for snapshot in self.snapshots for name in snapshot.parsed.uses}

    @cached_property
    def inputs(self) -> set[str]:
        return {name for snapshot in self.snapshots for name in snapshot.parsed.inputs.properties}

    @cached_property
    def variables_used(self) -> set[str]:
        return {name for _, message in self.messages for name in variables_read(message.parsed, self.blocks)}


def playing_role(store: Store, agent: Fields | None, name: str, kind: str) -> Fields | None:
    """Return the agent's role; else the only role that holds the template; else the only such role with an agent."""
    if agent and agent.get("role"):
        return store.get("roles", agent["role"])
    holders = store.rows("roles", kind, (name,)) if kind in SLOTS else ()
    if len(holders) > 1:
        in_use = {row["role"] for row in store.rows("agents", "role", tuple(role["slug"] for role in holders))}
        holders = [role for role in holders if role["slug"] in in_use]
    return holders[0] if len(holders) == 1 else None


def select_template(store: Store, name: str, label: str, version: int | None) -> Selection:
    return _select(store, {"user": name}, label) if version is None else _select_version(store, name, version)


def select_prompt(store: Store, role: Fields, run: str, label: str) -> Selection:
    names = dict(message_slots({kind: role[kind] for kind in SLOTS if role.get(kind)}, run))
    if not names:
        raise Refused(f"The role {role['slug']} has no template for a {run} run.")
    return _select(store, names, label)


def _select_version(store: Store, name: str, version: int) -> Selection:
    snapshot = store.version(name, version)
    served = store.label_index(PRODUCTION, {name, *snapshot.parsed.blocks}).at(PRODUCTION)
    return _with_blocks([("user", snapshot)], served | {name: snapshot}, PRODUCTION)


def _select(store: Store, names: dict[str, str], label: str) -> Selection:
    index = store.label_index(label, names.values())
    served = index.at(label)
    selection = _with_blocks(
        [(speaker, _served(store, served, name, label)) for speaker, name in names.items()], served, label
    )
    own = index.by_label.get(label, {})
    if label not in (PRODUCTION, LATEST) and not any(snapshot.name in own for snapshot in selection.snapshots):
        first, *others = (snapshot.name for snapshot in selection.snapshots)
        raise NotFound(f"{first} has no label {label}" + (f", and nor has {' or '.join(others)}." if others else "."))
    return selection


def _served(store: Store, served: Mapping[str, TemplateSnapshot], name: str, label: str) -> TemplateSnapshot:
    if name not in served and name not in BUILTIN_BLOCKS:
        store.get("templates", name, "name")
    return _snapshot(served, name, label)


def _snapshot(served: Mapping[str, TemplateSnapshot], name: str, label: str) -> TemplateSnapshot:
    if snapshot := served.get(name) or DEFAULT_BLOCKS.get(name):
        return snapshot
    raise NotFound(f"{name} is not published at {label}{'' if label == PRODUCTION else ', nor at production'}.")


def _with_blocks(
    messages: list[tuple[str, TemplateSnapshot]], served: Mapping[str, TemplateSnapshot], label: str
) -> Selection:
    blocks: dict[str, TemplateSnapshot] = {}
    pending = [name for _, snapshot in messages for name in snapshot.parsed.blocks]
    for name in pending:
        if name not in blocks:
            found = {name: served[name]} if name in served and served[name].is_block else {}
            blocks[name] = _snapshot(found, name, label)
            pending += blocks[name].parsed.blocks
    return Selection(messages, dict(sorted(blocks.items())))
