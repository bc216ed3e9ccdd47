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
from editor.common.replies import refusal, sent_name
from editor.editing.actions import workspace
from editor.editing.actions.versions import StaleBase, save_version
from editor.editing.example import starting_point
from editor.editing.forms import DiscardForm, DraftForm, MergeForm, SaveForm
from editor.editing.markup.changes import settings_diffs
from editor.editing.merging import ContentMerge
from editor.editing.views.common import Sent, posted_by_editor
from editor.models import Draft, Level, Member, Template


def saved_state(template: Template) -> dict[str, Any]:
    snapshot = starting_point(template, template.latest)
    is_example = template.is_prompt and not template.latest
    return {**snapshot.content, "base_version": snapshot.version, "is_example": is_example}


def status_html(request: HttpRequest, template: Template) -> str:
    return render_to_string("editing/page.html#status", {"template": template}, request)


@posted_by_editor(DraftForm, Level.EDITOR)
def keep_draft(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    settings = sent.pop("settings")
    workspace.keep_draft(member, template, Draft(**sent, **settings))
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
            base_version=sent["base_version"],
            note=sent["note"],
            draft_key=sent["key"],
            **sent["settings"],
        )
    except StaleBase:
        return _merged(request, template, sent, status=409)
    except ValidationError as error:
        return refusal(described(error))
    return JsonResponse({"created": created, "saved": saved_state(template), "status": status_html(request, template)})


@posted_by_editor(MergeForm, Level.EDITOR)
def catch_up(request: HttpRequest, member: Member, template: Template, sent: Sent) -> HttpResponse:
    """Return the typed text with the newer versions merged in. Nothing is saved."""
    return _merged(request, template, sent)


def _merged(request: HttpRequest, template: Template, sent: Sent, status: int = 200) -> HttpResponse:
    base = starting_point(template, template.versions.filter(number=sent["base_version"]).first()).content
    latest = starting_point(template, template.latest)
    answers = sent["answers"].split() if sent.get("their_version") == latest.version else []
    theirs = latest.content
    merge = ContentMerge(base, base | {"source": sent["source"], **sent["settings"]}, theirs, answers)
    merged = merge.content
    context = {
        "latest": template.latest,
        "was_saving": status == 409,
        "merge": merge,
        "their_change": [("", diff_html(base["source"], theirs["source"])), *settings_diffs(base, theirs)],
        "my_change": [("", diff_html(theirs["source"], merged["source"])), *settings_diffs(theirs, merged)],
    }
    reply = {
        "saved": saved_state(template),
        "merged": merged if merge.is_settled else None,
        "status": status_html(request, template),
        "outcome": render_to_string("editing/conflict.html#outcome", context, request),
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
        "has_draft": template.drafts.filter(member=member, key=sent_name(request.POST, "key")).exists(),
        "latest": {"number": latest.number, "author": str(latest.author)} if latest else None,
        "revision": member.team.revision,
        "labels": render_to_string("editing/page.html#labels", {"template": template}),
    }
    return JsonResponse(reply)
