"""The messages and the config that the Run tab sends to a model."""

from collections.abc import Mapping, Sequence
from typing import Any

from editor.editing.preview_context import PreviewContext
from editor.editing.preview_values import inputs_refusal
from galley.errors import Refused
from galley.records.templates import SLOTS
from galley.serving.labels import PRODUCTION
from galley.serving.selection import select_prompt, select_template
from galley.serving.snapshots import TemplateSnapshot, joint_config
from renderer import KINDS, Trace

Sending = tuple[list[Mapping[str, Any]], dict[str, Any]]


def as_typed(preview: PreviewContext) -> Sending:
    if refusal := inputs_refusal(preview):
        raise Refused(refusal)
    prompt = [("user", preview.snapshot, preview.trace)] if preview.template.is_prompt else list(preview.full_prompt())
    if not prompt:
        raise Refused("There is no message to send. Pick an agent whose role has templates.")
    return _sending(prompt)


def from_production(preview: PreviewContext) -> Sending:
    """Return what production makes of the preview's values."""
    template = preview.template
    if template.is_prompt:
        selection = select_template(preview.store, template.name, PRODUCTION, None)
    else:
        own = {template.kind: template.name} if template.kind in SLOTS else {}
        selection = select_prompt(preview.store, {"slug": "", **(preview.role or {}), **own}, preview.run, PRODUCTION)
    context = preview.context.with_blocks(selection.blocks)
    return _sending([(speaker, each, each.parsed.trace(context)) for speaker, each in selection.messages])


def _sending(prompt: Sequence[tuple[str, TemplateSnapshot, Trace]]) -> Sending:
    messages: list[Mapping[str, Any]] = []
    for speaker, snapshot, trace in prompt:
        if KINDS[snapshot.kind].has_messages:
            messages += (each.message.fields for each in trace.messages)
        else:
            messages.append({"role": speaker, "content": trace.text})
    return messages, joint_config(snapshot.config for _, snapshot, _ in prompt)
