"""Nenjo's prompt_config JSON, and the YAML modules of its packages."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from editor.transfer.readers.entries import Entry, Unusable, given, slug_of
from editor.transfer.readers.nenjo_linking import NenjoAgent, NenjoTemplate
from editor.transfer.readers.nenjo_names import memory_profile_inputs
from editor.transfer.readers.prompts import add_block
from galley.errors import BadInput
from galley.folders.package import Package
from galley.records.templates import STANDING_KINDS
from renderer import RUN_KINDS, Template

_NEWER_KEYS = {"task_task": "task", "chat_task": "chat", "gate_eval": "gate", "cron_task": "cron"}
_FOCUSES = ("core_focus", "project_focus", "shared_focus")


def read_role(package: Package, role: Entry) -> None:
    """Read a prompt_config, alone or inside its role. Alone, it takes its file's name."""
    path = PurePosixPath(role.file)
    stem = path.stem.removesuffix("prompt_config").rstrip("._- ") or path.parent.name or path.stem
    name = role.text("name").strip() or stem
    slug = slug_of(role.text("slug") or name, role.origin)
    config = role.entry("prompt_config") if "prompt_config" in role.values else role
    slots = _add_templates(package, slug, config, is_surely_jinja=False)
    if not slots:
        raise Unusable("its prompts are all empty")
    package.add("roles", given(slug=slug, name=name, description=role.text("description"), **slots), role.origin)
    role.note_unread(package)


def read_module(package: Package, name: str, value: Any) -> None:
    if not isinstance(value, dict) or not isinstance(value.get("schema"), str):
        raise Unusable("it has no schema, as a file of a Nenjo package does")
    module = Entry(name, value)
    if module.text("schema") == "nenjo.modules.v1":
        for position, resource in enumerate(module.items("resources")):
            _read_resource(package, Entry(name, resource, f"resources[{position}]"))
        module.note_unread(package)
    else:
        _read_resource(package, module)


def _read_resource(package: Package, resource: Entry) -> None:
    schema = resource.text("schema")
    if schema not in _READERS:
        package.skipped.append((resource.origin, f"Galley does not read the schema {schema or '(none)'}"))
        return
    if not resource.entry("manifest").values:
        raise BadInput(f"{resource.origin}: This needs a manifest.")
    manifest = resource.entry("manifest")
    name, slug = manifest.text("name").strip(), resource.text("slug")
    _READERS[schema](package, manifest, slug_of(slug or name, resource.origin), name or slug)
    resource.note_unread(package)


def _read_agent(package: Package, manifest: Entry, slug: str, name: str) -> None:
    shared = given(slug=slug, name=name, description=manifest.text("description"))
    slots = _add_templates(package, slug, manifest.entry("prompt_config"), is_surely_jinja=True)
    package.add("roles", shared | slots, manifest.origin)
    fields = shared | given(role=slug, scopes=manifest.words("platform_scopes"))
    agent = NenjoAgent(fields, manifest.origin, ability_files=manifest.entry("assignments").words("abilities"))
    package.sections.setdefault("agents", []).append(agent)


def _read_block(package: Package, manifest: Entry, _slug: str, name: str) -> None:
    add_block(package, name, "text_block", manifest.text("template"), manifest.origin, manifest.text("description"))
    templates = package.sections["templates"]
    templates[-1] = NenjoTemplate(templates[-1].fields, manifest.origin)


def _read_ability(package: Package, manifest: Entry, slug: str, name: str) -> None:
    prompt = manifest.entry("prompt_config").text("developer_prompt")
    if Template(prompt, "developer").has_tags:
        package.notes.append(f"{manifest.origin}: An ability's prompt is plain text here: its tags are not filled in.")
    fields = given(slug=slug, name=name, activation_condition=manifest.text("activation_condition"), prompt=prompt)
    package.add("abilities", fields, manifest.origin)


_READERS: dict[str, Callable[[Package, Entry, str, str], None]] = {
    "nenjo.agent.v1": _read_agent,
    "nenjo.context_block.v1": _read_block,
    "nenjo.ability.v1": _read_ability,
}


def _add_templates(package: Package, role: str, config: Entry, *, is_surely_jinja: bool) -> dict[str, str]:
    """Add a role's templates to the package, and return their names by kind."""
    runs, profile = config.entry("templates"), config.entry("memory_profile")
    defaults = memory_profile_inputs({name: profile.words(name) for name in _FOCUSES})
    places = {kind: (config, f"{kind}_prompt") for kind in STANDING_KINDS}
    places |= {kind: (runs, _key_of(kind, runs)) for kind in RUN_KINDS}
    slots = {}
    for kind, (entry, key) in places.items():
        if (source := entry.text(key)).strip():
            slots[kind] = f"{role}-{_NEWER_KEYS.get(kind, kind)}"
            fields = {"name": slots[kind], "kind": kind, "source": source}
            template = NenjoTemplate(fields, entry.at(key), is_surely_jinja=is_surely_jinja, defaults=defaults)
            package.sections.setdefault("templates", []).append(template)
    return slots


def _key_of(kind: str, runs: Entry) -> str:
    older, newer = runs.text(kind), runs.text(_NEWER_KEYS[kind])
    if older and newer and older != newer:
        raise BadInput(f"{runs.origin}: {kind} and {_NEWER_KEYS[kind]} are one template, but differ. Remove one.")
    return kind if older else _NEWER_KEYS[kind]
