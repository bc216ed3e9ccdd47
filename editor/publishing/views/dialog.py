"""The publish dialog, and taking a label away."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from editor.common.access import team_view
from editor.common.lookups import find_template, find_version
from editor.common.replies import refusal, refusals_as_messages, sent_name
from editor.models import Level, Member, Team, Template, Version
from editor.models.publishing import NearLabel, check_label_name
from editor.publishing import actions as publishing
from editor.publishing.affected import AffectedTemplates, Changes
from editor.publishing.approval import needing_approval
from editor.publishing.callers import mismatches
from editor.publishing.impact import effects
from editor.publishing.overruns import overruns
from editor.publishing.proposals import (
    fingerprint,
    live_versions,
    needed_blocks,
    unpublished_siblings,
    versions_to_publish,
)
from galley.serving.labels import PRODUCTION


def proposal_context(team: Team, label: str, changes: Changes) -> dict[str, Any]:
    """Return what someone must see before they let a set of versions go live."""
    live = live_versions(team, label, changes)
    affected = AffectedTemplates(team, label, changes)
    expectations = affected.expectations()
    return {
        "seen": fingerprint(team, label, changes),
        "faults": affected.faults(),
        "expectations": expectations,
        "failing": [each for each in expectations if each.failure],
        "callers": list(mismatches(affected)),
        "overruns": overruns(affected),
        "comparisons": [
            (template.snapshot(live.get(template.pk)), template.snapshot(version))
            for template, version in changes.items()
        ],
        "effects": list(effects(affected)),
    }


@team_view(Level.EDITOR)
def publish(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    template = find_template(member, name)
    sent = request.POST if request.method == "POST" else request.GET
    if sent.get("version") == "0":
        return refusal("There is nothing to publish until a version is saved.")
    version = find_version(template, sent.get("version", template.latest_snapshot.version))
    label = sent_name(sent, "new_label").strip().lower() or sent_name(sent, "label") or PRODUCTION
    # The checkbox holds the label that it was ticked for, so that it does not also allow a later typo.
    creates_label = sent.get("create_label") == label
    chosen, siblings = sent.getlist("move"), unpublished_siblings(template, label)
    versions = {template: version} | {each: each.latest for each in siblings if each.latest and each.name in chosen}
    blocks = needed_blocks(member.team, versions, label, chosen)
    changes = versions_to_publish(versions, blocks)
    context: dict[str, Any] = {"template": template, "version": version, "label": label, "blocks": blocks}
    try:
        check_label_name(label, () if creates_label else member.team.label_names)
        # If a new label was just typed, show the dialog again: the changes on screen were for another label.
        if request.method == "POST" and not sent.get("new_label", "").strip():
            return _send(request, member, label, changes)
    except ValidationError as refused:
        context |= {"refused": refused.messages, "is_near_another": isinstance(refused, NearLabel)}
    context |= proposal_context(member.team, label, changes) | {
        "labels": dict.fromkeys([*member.team.label_names, label]),
        "may_publish": member.can_publish and not needing_approval(member.team, label, changes),
        "siblings": [(each, each in versions) for each in siblings],
        "creates_label": creates_label,
        "note": sent.get("note", ""),
    }
    return render(request, "publishing/dialog.html", context, status=422 if "refused" in context else 200)


def _send(request: HttpRequest, member: Member, label: str, versions: Mapping[Template, Version]) -> HttpResponse:
    note, seen = request.POST.get("note", ""), request.POST.get("seen", "")
    create_label = request.POST.get("create_label") == label
    if "review" in request.POST:
        review = publishing.request_review(member, label, versions, note, seen, create_label)
        return HttpResponseClientRedirect(reverse("release", args=[member.team.slug, review.pk]))
    release = publishing.publish(member, label, versions, note, seen, request.POST.get("reason", ""), create_label)
    messages.success(request, f"Published {release}." if release else f"That is at {label} already.")
    return HttpResponseClientRefresh()


@require_POST
@team_view(Level.PUBLISHER)
def remove_label(request: HttpRequest, member: Member, name: str, label: str) -> HttpResponse:
    template = find_template(member, name)
    with refusals_as_messages(request):
        publishing.remove_label(member, template, label)
        messages.success(request, f"{template} is out of {label}.")
    return redirect("history", member.team.slug, name)
