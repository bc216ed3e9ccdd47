"""Captured renders. They hold what users wrote, so only admins see them."""

from django.core.exceptions import BadRequest
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.replies import page_of
from editor.models import Level, Member
from editor.models.sealing import unseal
from editor.serving import actions
from editor.serving import telemetry as telemetry
from editor.serving.queries import kept_captures

DURATIONS = {"15": "15 minutes", "60": "an hour", "480": "8 hours", "1440": "a day"}


@team_view(Level.ADMIN)
def capture_list(request: HttpRequest, member: Member) -> HttpResponse:
    search = request.GET.get("q", "").strip()
    rows = kept_captures(member.team).filter(
        Q(conversation_id=search) | Q(run_id=search) | Q(task_id=search) if search else Q()
    )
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
    found = get_object_or_404(kept_captures(member.team), pk=pk)
    context = {"nav": "activity", "capture": found, "content": unseal(found.content)}
    return render(request, "serving/captures/detail.html", context)
