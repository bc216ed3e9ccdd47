"""The publish dialog, and taking a label away."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from editor.common.access import team_view
from editor.common.lookups import find_template, find_version, is_number
from editor.common.replies import refusal, refusals_as_messages, sent_name
from editor.models import Level, Member
from editor.models.publishing import NearLabel, check_label_name
from editor.publishing import actions as publishing
from editor.publishing.approval import needing_approval
from editor.publishing.offers import Offer, label_promoted_from
from editor.publishing.preview import ReleasePreview, comparisons
from editor.publishing.proposals import Versions, fingerprint
from galley.serving.labels import PRODUCTION


def _sent(request: HttpRequest) -> QueryDict:
    return request.POST if request.method == "POST" else request.GET


def _label(sent: QueryDict) -> str:
    return sent_name(sent, "new_label").lower() or sent_name(sent, "label") or PRODUCTION


@team_view(Level.EDITOR)
def publish(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    template, sent = find_template(member, name), _sent(request)
    if sent.get("version") == "0":
        return refusal("There is nothing to publish until a version is saved.")
    version = find_version(template, sent.get("version", template.latest_snapshot.version))
    source = label_promoted_from(member.team, template, version, _label(sent), sent.get("from", ""))
    here = reverse("publish", args=[member.team.slug, template.name])
    return _dialog(request, member, {template: version}, source, template=template, version=version, here=here)


@team_view(Level.EDITOR)
def promote_all(request: HttpRequest, member: Member) -> HttpResponse:
    if (source := _sent(request).get("from", "")) not in member.team.label_names:
        return refusal("There is no such label to promote from.")
    return _dialog(request, member, {}, source, here=request.path)


def _dialog(request: HttpRequest, member: Member, lead: Versions, source: str, **context: Any) -> HttpResponse:
    team, sent = member.team, _sent(request)
    label = _label(sent)
    # The boxes belong to the label that they were shown for.
    is_same_label = sent.get("shown_for", label) == label
    ticked = sent.getlist("move") if is_same_label or not sent.get("promoted") else []
    offer = Offer(team, label, lead, source, set(ticked), set(sent.get("shown", "").split()) if is_same_label else ())
    # The checkbox holds the label that it was ticked for, so that it does not also allow a later typo.
    creates_label = sent.get("create_label") == label
    try:
        check_label_name(label, () if creates_label else team.label_names)
        # If a new label was just typed, show the dialog again: the changes on screen were for another label.
        if request.method == "POST" and not sent.get("new_label", "").strip():
            return _send(request, member, offer)
    except ValidationError as refused:
        context |= {"refused": refused.messages, "is_near_another": isinstance(refused, NearLabel)}
    preview = ReleasePreview(team, label, offer.versions) if offer.moves_anything else None
    context |= {
        "offer": offer,
        "label": label,
        "labels": dict.fromkeys([*team.label_names, label]),
        "seen": fingerprint(team, label, offer.versions),
        "preview": preview,
        "untried": offer.untried([each.template for each in preview.effects if not each.label]) if preview else [],
        "replaced": comparisons(offer.replaced_in_reviews()),
        "may_publish": member.can_publish and not needing_approval(team, label, offer.versions),
        "has_approver": team.people.filter(level__gte=Level.PUBLISHER).exclude(pk=member.pk).exists(),
        "creates_label": creates_label,
        "sent": sent,
    }
    return render(request, "publishing/dialog.html", context, status=422 if "refused" in context else 200)


def _send(request: HttpRequest, member: Member, offer: Offer) -> HttpResponse:
    note, seen, reason = (request.POST.get(name, "") for name in ("note", "seen", "reason"))
    label, create_label = offer.label, request.POST.get("create_label") == offer.label
    response: HttpResponse
    if "review" in request.POST:
        revisions = {int(pk) for pk in request.POST.getlist("revision") if is_number(pk)}
        review = publishing.request_review(
            member, label, offer.versions, note, seen, create_label, offer.left_out, revisions
        )
        response = HttpResponseClientRedirect(reverse("release", args=[member.team.slug, review.pk]))
    else:
        release = publishing.publish(member, label, offer.versions, note, seen, reason, create_label)
        messages.success(request, f"Published {release}." if release else f"That is at {label} already.")
        response = HttpResponseClientRefresh()
    # The editor's Publish button saves the text before this dialog can ask why.
    for template, version in offer.lead.items():
        if (why := note.strip() or reason.strip()) and version == template.latest and not offer.promoted_from:
            publishing.note_version(member, version, why)
    return response


@require_POST
@team_view(Level.PUBLISHER)
def remove_label(request: HttpRequest, member: Member, name: str, label: str) -> HttpResponse:
    template = find_template(member, name)
    with refusals_as_messages(request):
        publishing.remove_label(member, template, label)
        messages.success(request, f"{template} is out of {label}.")
    return redirect("history", member.team.slug, name)
