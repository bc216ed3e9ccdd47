"""The call that gets this template from the API."""

import json
import shlex
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.links import public_url
from editor.common.lookups import find_template
from editor.editing.preview_context import PreviewContext
from editor.editing.views.common import posted_preview
from editor.models import Member
from editor.models.serialization import serialize
from galley.serving.context_variables import uses_with_fetchers
from galley.serving.labels import LATEST, PRODUCTION, names_any
from galley.serving.scenarios import sampled
from galley.serving.values import PICKS, nested
from renderer import RUN_KINDS, peek

# The variables that no record holds, so that a real run's caller must send them.
_BROUGHT = (
    *("chat.message", "gate.previous_output", "cron.scheduled_at", "git.branch", "git.work_dir"),
    *("parent_task", "subtask_description"),
)


@require_POST
@team_view()
def use(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    template = find_template(member, name)
    live = template.labels.filter(name=PRODUCTION).first()
    source = template.snapshot(live.version if live else template.latest).source
    body = _request_body(posted_preview(request, member, template, source), PRODUCTION if live else LATEST)
    command = [
        f"curl {shlex.quote(public_url(request, reverse('api:render')))}",
        '--header "Authorization: Bearer $GALLEY_TOKEN"',
        "--header 'Content-Type: application/json'",
        f"--data {shlex.quote(json.dumps(body, ensure_ascii=False, indent=2))}",
    ]
    to_fill_in = [value for name, value in body.get("headers", {}).items() if value == f"<{name}>"]
    context = {"template": template, "live": live, "command": " \\\n  ".join(command), "to_fill_in": to_fill_in}
    return render(request, "editing/use.html", context)


def _request_body(preview: PreviewContext, label: str) -> dict[str, Any]:
    picks = serialize(preview.scenario)
    declarations = preview.store.declarations
    uses = {name for each in preview.templates_used for name in each.uses}
    headers = declarations.headers_in(uses_with_fetchers(declarations, uses, {}))
    samples = preview.context.values["headers"]
    brought = {name: peek(name, preview.run, preview.context) for name in _BROUGHT} | {
        "gate.criteria": picks["criteria"]
    }
    for name, sample in (sampled(declarations.variables) | (picks["variables"] or {})).items():
        declared = declarations.variables[name]
        if sample != declared.default and any(names_any(each, {name}) for each in preview.templates_used):
            brought[name] = sample
    body = {
        "template": preview.template.name,
        "label": label,
        "kind": None if preview.template.kind in RUN_KINDS else preview.run,
        **{name: picks.get(name) for name in PICKS},
        "values": nested(brought),
        "headers": {
            name: samples.get(name) or f"<{name}>"
            for name in sorted(headers)
            if samples.get(name) or declarations.headers[name].required
        },
        "conversation_id": picks["conversation_id"],
    }
    return {key: value for key, value in body.items() if value}
