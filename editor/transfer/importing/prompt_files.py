"""A prompt's file does not state its kind or all of its inputs. They follow from it and from what is here."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from editor.models import Template
from editor.transfer.importing.plan import Plan
from editor.transfer.readers.prompt_files.includes import included_blocks, relinked
from galley.folders.package import Item
from galley.records.templates import BLOCK_KINDS
from galley.serving.snapshots import TemplateSnapshot
from galley.text import json_text
from renderer import JINJA
from renderer import Template as Parsed


def fit_kinds(plan: Plan) -> None:
    """Keep the kinds that templates have here. A block that must be a prompt too is imported as both."""
    items = [item for item in plan.package.sections.get("templates", ()) if item.is_prompt_file]
    stored = {template.name: template for template in Template.of(plan.member.team)} if items else {}
    copies: dict[str, Item] = {}
    for item in items:
        if not (template := stored.get(item.fields["name"])) or template.kind == item.fields["kind"]:
            continue
        if item.fields["kind"] in BLOCK_KINDS and not template.is_block and template.is_fixed:
            name = f"{template.name}-block"
            copies[template.name] = replace(item, fields=item.fields | {"name": name}, moved_from=f"{item.home}-block")
            plan.package.checksums[f"{item.home}-block"] = plan.package.checksums[item.home]
            plan.notes.append(f"{item.origin}: {template} keeps its kind, so what includes it gets the block {name}.")
            item.fields["kind"] = template.kind
        elif item.fields["kind"] == "prompt" or (template.is_block and item.fields["kind"] in BLOCK_KINDS):
            item.fields["kind"] = template.kind
    for item in (*items, *copies.values()) if copies else ():
        parsed = Parsed(item.fields["source"], "prompt", JINJA)
        moved = {written: f"{block}-block" for written, block in included_blocks(parsed).items() if block in copies}
        item.fields["source"] = relinked(parsed, moved)
    if copies:
        plan.package.sections["templates"] += copies.values()


def inputs_for(new: TemplateSnapshot, last: TemplateSnapshot, free_names: Collection[str]) -> dict[str, Any] | None:
    """Return `new`'s inputs, with an untyped one for each free name, and without untyped ones that are used no more."""
    schema = json_text.load(new.inputs) or {}
    was_free = set(last.parsed.free_names if last.syntax == JINJA else ())
    # Someone took these out of the inputs, so that they mean a variable of the team's.
    variables = was_free - last.parsed.inputs.properties.keys()
    unused = was_free - {*new.parsed.free_names, *schema.get("required", ())}
    before = schema.get("properties", {})
    properties = {name: each for name, each in before.items() if each != {} or name not in unused}
    for name in new.parsed.free_names:
        if name in free_names and name not in variables:
            properties.setdefault(name, {})
    return (schema if properties == before else {"type": "object", **schema, "properties": properties}) or None
