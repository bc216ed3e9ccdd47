"""Captured renders. They hold what users wrote, so only admins see them."""

from django.core.exceptions import BadRequest
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.lookups import find_template
from editor.common.replies import page_of, sent_name
from editor.editing.actions.workspace import remember_choice
from editor.models import Agent, Capture, Level, Member
from editor.models.sealing import unseal
from editor.serving import actions
from editor.serving import telemetry as telemetry
from galley.text import json_text

DURATIONS = {"15": "15 minutes", "60": "an hour", "480": "8 hours", "1440": "a day"}


def _kept(member: Member) -> QuerySet[Capture]:
    return Capture.objects.filter(team=member.team, seen_at__gt=timezone.now() - telemetry.CAPTURES_LAST)


@team_view(Level.ADMIN)
def capture_list(request: HttpRequest, member: Member) -> HttpResponse:
    search = request.GET.get("q", "").strip()
    rows = _kept(member).filter(Q(conversation_id=search) | Q(run_id=search) | Q(task_id=search) if search else Q())
    until = member.team.capture_until
    context = {
        "nav": "activity",
        "page": page_of(request, rows.defer("content")),
        "search": search,
        "durations": DURATIONS,
    }
    return render(
        request, "serving/captures/list.html", context | {"until": until if until and until > timezone.now() else None}
    )


@require_POST
@team_view(Level.ADMIN)
def set_capture(request: HttpRequest, member: Member) -> HttpResponse:
    if (minutes := request.POST.get("minutes", "0")) not in ("0", *DURATIONS):
        raise BadRequest
    actions.set_capture(member, int(minutes))
    return redirect("captures", member.team.slug)


@team_view(Level.ADMIN)
def capture(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """The render; and by POST, one of its templates in the editor, with its values."""
    found = get_object_or_404(_kept(member), pk=pk)
    content = unseal(found.content)
    if request.method != "POST" or not content:
        return render(
            request, "serving/captures/detail.html", {"nav": "activity", "capture": found, "content": content}
        )
    template = find_template(member, sent_name(request.POST, "template"))
    agent = Agent.of(member.team).filter(slug=content["agent"]).first()
    choice = {
        "captured": json_text.dump(content["values"]),
        "run": content["run"] or "",
        "agent": str(agent.pk if agent else ""),
    }
    remember_choice(member, template, choice)
    return redirect("editor", member.team.slug, template.name)
