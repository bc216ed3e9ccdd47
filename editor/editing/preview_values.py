"""What a writer can set above a preview: a value for each input, and the pickers that matter to the text."""

from collections.abc import Mapping
from typing import Any

from editor.editing.preview_context import PreviewContext
from galley.errors import Refused
from galley.serving.labels import overlap
from galley.serving.rendering import require_headers
from galley.serving.request_values import SortedValues
from galley.serving.selection import Selection
from galley.text import json_text

# The variables that each field of the pickers gives a value to. A prompt sees none that only some runs have.
_GIVES: Mapping[str, tuple[str, ...]] = {
    "project": ("project", "memories"),
    "agent": ("agent", "role_local", "available"),
    "step": ("routine", "step"),
    "ability": ("ability",),
    "conversation_id": ("$conversation",),
    "parent_task": ("parent_task", "subtask_description"),
}


def pickers_used(preview: PreviewContext) -> list[str]:
    """Return the names of the pickers' fields that can change what a prompt renders as."""
    used, declared = preview.variables_used, preview.store.declarations
    return [
        *(field for field, names in _GIVES.items() if overlap(used, names)),
        *(f"variables.{name}" for name in declared.variables if overlap(used, [name])),
        *(f"headers.{name}" for name in sorted(declared.headers_in(used))),
        *(f"context_variables.{name}" for name in sorted(declared.context_variables_in(used))),
    ]


def input_fields(preview: PreviewContext) -> list[dict[str, Any]]:
    """Describe a field for each input in use. Values go as JSON text, which the browser's parser would round."""
    return [
        {
            "name": name,
            "type": declared.properties[name].get("type"),
            "description": declared.properties[name].get("description", ""),
            "example": json_text.dump(preview.examples[name]) if name in preview.examples else None,
            "hasDefault": name in declared.defaults,
            "isOwn": declared is preview.parsed.inputs,
        }
        for name, declared in preview.inputs_used.items()
    ]


def inputs_refusal(preview: PreviewContext) -> str:
    """Return what the API would answer to the preview's inputs, or "" if it would take them."""
    if not any(template.inputs.properties for template in preview.templates_used):
        return ""
    blocks = {name: each for name, each in preview.block_snapshots.items() if name in preview.blocks_used}
    selection = Selection([("user", preview.snapshot)], blocks)
    try:
        SortedValues({}, selection, preview.store.declarations, set()).check(preview.context.inputs, {})
    except Refused as refused:
        return str(refused)
    return ""


def headers_refusal(preview: PreviewContext) -> str:
    """Return what the API would answer to a call without the headers that the preview leaves out, or ""."""
    declared, absent = preview.store.declarations, preview.scenario.absent
    if not absent:
        return ""
    sent = {name: "" for name in declared.headers if f"headers.{name}" not in absent}
    try:
        require_headers(declared, preview.variables_used, sent)
    except Refused as refused:
        return str(refused)
    return ""
