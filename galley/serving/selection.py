"""Which versions a render uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from galley.errors import NotFound, Refused
from galley.serving.labels import DEFAULT_BLOCKS, LATEST, PRODUCTION, parsed_blocks
from galley.serving.prompts import SLOTS, Edition, message_slots
from galley.serving.store import Fields, Store
from renderer import BUILTIN_BLOCKS, Template, blocks_needed


@dataclass
class Selection:
    """The templates of a render, each with the chat role that it speaks in, and the blocks that they need."""

    messages: Sequence[tuple[str, Edition]]
    block_editions: dict[str, Edition]

    @property
    def editions(self) -> list[Edition]:
        return [*(edition for _, edition in self.messages), *self.block_editions.values()]

    @cached_property
    def blocks(self) -> dict[str, Template]:
        return parsed_blocks({edition.name: edition for edition in self.editions})

    @cached_property
    def uses(self) -> set[str]:
        return {name for edition in self.editions for name in edition.parsed.uses}


def playing_role(store: Store, agent: Fields | None, name: str, kind: str) -> Fields | None:
    """The role that a template renders for: the agent's, else the only one that holds it, else the only such in use."""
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
    edition = store.version(name, version)
    served = store.shelves(PRODUCTION, {name, *edition.parsed.blocks}).at(PRODUCTION)
    return _with_blocks([("user", edition)], served | {name: edition}, PRODUCTION)


def _select(store: Store, names: dict[str, str], label: str) -> Selection:
    shelves = store.shelves(label, names.values())
    served = shelves.at(label)
    selection = _with_blocks(
        [(speaker, _served(store, served, name, label)) for speaker, name in names.items()], served, label
    )
    on_shelf = shelves.by_label.get(label, {})
    if label not in (PRODUCTION, LATEST) and not any(edition.name in on_shelf for edition in selection.editions):
        first, *others = (edition.name for edition in selection.editions)
        raise NotFound(f"{first} has no label {label}" + (f", and nor has {' or '.join(others)}." if others else "."))
    return selection


def _served(store: Store, served: dict[str, Edition], name: str, label: str) -> Edition:
    if name not in served and name not in BUILTIN_BLOCKS:
        store.get("templates", name, "name")
    return _edition(served, name, label)


def _edition(served: dict[str, Edition], name: str, label: str) -> Edition:
    if edition := served.get(name) or DEFAULT_BLOCKS.get(name):
        return edition
    raise NotFound(f"{name} is not published at {label}{'' if label == PRODUCTION else ', nor at production'}.")


def _with_blocks(messages: list[tuple[str, Edition]], served: dict[str, Edition], label: str) -> Selection:
    blocks = {name: edition for name, edition in served.items() if edition.is_block}
    parsed = parsed_blocks(blocks)
    needed = {name for _, edition in messages for name in blocks_needed(edition.parsed, parsed)}
    return Selection(messages, {name: _edition(blocks, name, label) for name in sorted(needed)})
