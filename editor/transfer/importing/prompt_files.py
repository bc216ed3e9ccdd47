"""A prompt's file does not state its kind or all of its inputs. They follow from it and from what is here."""

from collections.abc import Collection, Container, Mapping
from dataclasses import replace
from typing import Any

from editor.models import Template
from editor.transfer.importing.plan import Plan
from galley.folders.package import Item
from galley.records.templates import BLOCK_KINDS
from galley.serving.snapshots import TemplateSnapshot
from galley.text import json_text
from renderer import JINJA
from renderer import Template as Parsed


def fit_to_team(plan: Plan) -> None:
    """Give prompts the kinds that they have here, and lead their includes to the team's blocks."""
    items = [item for item in plan.package.sections.get("templates", ()) if item.is_prompt_file]
    stored = {template.name: template for template in Template.of(plan.member.team)} if items else {}
    copies = {}
    for item in items:
        if not (template := stored.get(item.fields["name"])):
            continue
        is_block = item.fields["kind"] in BLOCK_KINDS
        if is_block and not template.is_block and template.is_fixed:
            copies[template.name] = _copy_as_block(plan, item)
        if template.name in copies or item.fields["kind"] == "prompt" or (is_block and template.is_block):
            item.fields["kind"] = template.kind
    blocks = {name for name, template in stored.items() if template.is_block and not template.is_builtin}
    if copies or blocks:
        _lead_includes([*items, *copies.values()], copies, blocks)


def _lead_includes(items: list[Item], copies: Mapping[str, Item], blocks_here: Container[str]) -> None:
    # Imported here, because the readers would slow every start.
    from editor.transfer.readers.prompt_files.includes import included_blocks, relinked
    from editor.transfer.readers.prompt_files.naming import names_with_folders

    brought = {item.fields["name"] for item in items}
    # Only a path or the name of a copy can lead elsewhere, so the other files need not be parsed.
    for item in (each for each in items if copies or "/" in each.fields["source"]):
        parsed, moved = Parsed(item.fields["source"], "prompt", JINJA), {}
        for written, block in included_blocks(parsed).items():
            if block in copies:
                moved[written] = copies[block].fields["name"]
            elif block not in brought and "/" in written:
                # Its file may have come earlier, and have taken its folder's name.
                known = [name for name in names_with_folders(written) if name in blocks_here and name not in brought]
                moved[written] = known[-1] if known else block
        item.fields["source"] = relinked(parsed, moved)


def _copy_as_block(plan: Plan, item: Item) -> Item:
    """Add a block with the text of a template that a file includes, but that is published as another kind."""
    name = item.fields["name"]
    copy = replace(item, fields=item.fields | {"name": f"{name}-block"}, moved_from=f"{item.home}-block")
    plan.package.sections["templates"].append(copy)
    plan.package.checksums[copy.home] = plan.package.checksums[item.home]
    plan.notes.append(f"{item.origin}: {name} keeps its kind, so what includes it gets the block {name}-block.")
    return copy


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
