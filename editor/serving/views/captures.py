"""Captured renders. They hold what users wrote, so only admins see them."""

from django.contrib import messages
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
from editor.serving.queries import kept_captures

DURATIONS = {"15": "15 minutes", "60": "an hour", "480": "8 hours", "1440": "a day"}


@team_view(Level.ADMIN)
def capture_list(request: HttpRequest, member: Member) -> HttpResponse:
    search, hole = request.GET.get("q", "").strip(), request.GET.get("hole", "")
    rows = kept_captures(member.team).filter(
        Q(conversation_id=search) | Q(run_id=search) | Q(task_id=search) | Q(task_slug=search) if search else Q(),
        Q(holes__contains=f"\n{hole}\n") if hole else Q(),
    )
    until = member.team.capture_until
    context = {
        "nav": "activity",
        "page": page_of(request, rows.defer("content")),
        "search": search,
        "hole": hole,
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


@require_POST
@team_view(Level.ADMIN)
def delete_capture(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    actions.delete_capture(member, get_object_or_404(kept_captures(member.team), pk=pk))
    messages.success(request, "Deleted the captured render.")
    return redirect("captures", member.team.slug)


@team_view(Level.ADMIN)
def capture(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    found = get_object_or_404(kept_captures(member.team), pk=pk)
    context = {"nav": "activity", "capture": found, "content": unseal(found.content)}
    return render(request, "serving/captures/detail.html", context)
