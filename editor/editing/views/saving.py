"""Drafts and versions."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.diff import diff_html
from editor.common.lookups import find_template
from editor.common.refusals import described
from editor.common.replies import refusal
from editor.editing.actions import workspace
from editor.editing.actions.versions import StaleBase, save_version
from editor.editing.forms import DiscardForm, DraftForm, SaveForm
from editor.editing.views.common import Sent, posted_by_editor
from editor.models import Draft, Level, Member, Template
from galley.text.merge import merge


def saved_state(template: Template) -> dict[str, Any]:
    snapshot = template.latest_snapshot
    return {"source": snapshot.source, "config": snapshot.config, "base_version": snapshot.version}


def status_html(request: HttpRequest, template: Template) -> str:
    return render_to_string("editing/page.html#status", {"template": template}, request)


@posted_by_editor(DraftForm, Level.EDITOR)
def keep_draft(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    workspace.keep_draft(member, template, Draft(**sent))
    return HttpResponse(status=204)


@posted_by_editor(DiscardForm, Level.EDITOR)
def discard_draft(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    workspace.discard_draft(member, template, **sent)
    return HttpResponse(status=204)


@posted_by_editor(SaveForm, Level.EDITOR)
def save(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    try:
        created = save_version(
            member,
            template,
            sent["source"],
            config=sent["config"],
            base_version=sent["base_version"],
            note=sent["note"],
            draft_key=sent["key"],
        )
    except StaleBase:
        return _merged(request, template, sent, status=409)
    except ValidationError as error:
        return refusal(described(error))
    return JsonResponse({"created": created, "saved": saved_state(template), "status": status_html(request, template)})


@posted_by_editor(SaveForm, Level.EDITOR)
def catch_up(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    """Return the typed text with the newer versions merged in. Nothing is saved."""
    return _merged(request, template, sent)


def _merged(request: HttpRequest, template: Template, sent: Sent, status: int = 200) -> HttpResponse:
    base = template.snapshot(template.versions.filter(number=sent["base_version"]).first())
    theirs = template.latest_snapshot
    source = merge(base.source, sent["source"], theirs.source)
    config = merge(base.config, sent["config"], theirs.config)
    context = {
        "latest": template.latest,
        "was_saving": status == 409,
        "clashes": source.clashes + config.clashes,
        "their_change": [diff_html(base.source, theirs.source), diff_html(base.config, theirs.config)],
        "my_change": [diff_html(theirs.source, source.text), diff_html(theirs.config, config.text)],
    }
    reply = {
        "saved": saved_state(template),
        "merged": {"source": source.text, "config": config.text},
        "status": status_html(request, template),
        "dialog": render_to_string("editing/conflict.html", context, request),
    }
    return JsonResponse(reply, status=status)


@require_POST
@team_view()
def presence(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    template = find_template(member, name)
    latest = template.latest
    reply = {
        "others": [str(other) for other in workspace.be_present(member, template)],
        "latest": {"number": latest.number, "author": str(latest.author)} if latest else None,
    }
    return JsonResponse(reply)
