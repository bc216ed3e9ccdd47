"""The call that gets this template from the API."""

import json
import shlex
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from editor.common.links import public_url
from editor.editing.forms import WorkForm
from editor.editing.preview_context import PreviewContext
from editor.editing.preview_values import pickers_used
from editor.editing.views.common import Sent, posted_by_editor, posted_preview
from editor.models import Member, Template
from editor.models.serialization import serialize
from galley.serving.context_variables import uses_with_fetchers
from galley.serving.labels import LATEST, PRODUCTION, overlap
from galley.serving.scenarios import sampled
from galley.serving.values import PICKS, Values, nested
from renderer import RUN_KINDS, peek

# The variables that no record holds, so that a real run's caller must send them.
_BROUGHT = (
    *("chat.message", "gate.previous_output", "cron.scheduled_at", "git.branch", "git.work_dir"),
    *("parent_task", "subtask_description"),
)
# The picker that fills each field of a request.
_PICKER_OF = {**{name: name for name in (*PICKS, "conversation_id")}, "kind": "run", "routine": "step"}


@posted_by_editor(WorkForm)
def use(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    live = template.labels.filter(name=PRODUCTION).first()
    snapshot = template.snapshot(live.version if live else template.latest)
    typed = posted_preview(request, member, template, sent)
    served = replace(typed, source=snapshot.source, settings=snapshot.settings)
    body = _request_body(served, {**served.context.inputs, **typed.context.inputs}, PRODUCTION if live else LATEST)
    command = [
        f"curl {shlex.quote(public_url(request, reverse('api:render')))}",
        '--header "Authorization: Bearer $GALLEY_TOKEN"',
        "--header 'Content-Type: application/json'",
        f"--data {shlex.quote(json.dumps(body, ensure_ascii=False, indent=2))}",
    ]
    to_fill_in = [value for name, value in body.get("headers", {}).items() if value == f"<{name}>"]
    context = {
        "template": template,
        "live": live,
        "differs": typed.typed_content != snapshot.content,
        "command": " \\\n  ".join(command),
        "to_fill_in": to_fill_in,
    }
    return render(request, "editing/use.html", context)


def _request_body(preview: PreviewContext, inputs: Values, label: str) -> dict[str, Any]:
    picks = serialize(preview.scenario)
    declarations = preview.store.declarations
    uses = preview.variables_used
    headers = declarations.headers_in(uses_with_fetchers(declarations, uses, {}))
    samples = preview.context.values["headers"]
    brought = {name: peek(name, preview.run, preview.context) for name in _BROUGHT} | {
        "gate.criteria": picks["criteria"]
    }
    for name, sample in (sampled(declarations.variables) | (picks["variables"] or {})).items():
        declared = declarations.variables[name]
        if sample != declared.default and overlap(uses, [name]):
            brought[name] = sample
    unused: set[str] = set()
    if preview.template.is_prompt:
        brought = {name: value for name, value in brought.items() if overlap(uses, [name])}
        used = pickers_used(preview)
        unused = {key for key, picker in _PICKER_OF.items() if picker not in used}
    takes = [name for each in preview.templates_used for name in each.inputs.properties]
    body = {
        "template": preview.template.name,
        "label": label,
        "kind": None if preview.template.kind in RUN_KINDS else preview.run,
        **{name: picks.get(name) for name in PICKS},
        "values": nested(brought) | {name: inputs[name] for name in takes if name in inputs},
        "headers": {
            name: samples.get(name) or f"<{name}>"
            for name in sorted(headers)
            if samples.get(name) or declarations.headers[name].required
        },
        "conversation_id": picks["conversation_id"],
    }
    return {key: value for key, value in body.items() if value and key not in unused}
