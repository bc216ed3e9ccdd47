"""Releases, and the reviews of those that wait for approval."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.replies import page_of, refusals_as_messages
from editor.models import Level, Member, Release
from editor.publishing import actions as publishing
from editor.publishing.proposals import still_to_move
from editor.publishing.views.dialog import proposal_context


def _find(member: Member, pk: int) -> Release:
    return get_object_or_404(member.team.releases.for_listing(), pk=pk)


def _back_to(release: Release) -> HttpResponse:
    return redirect("release", release.team.slug, release.pk)


def _keep_comment(request: HttpRequest, member: Member, release: Release) -> None:
    """Save what was typed in the comment box when another button was clicked."""
    if (text := request.POST.get("text", "")).strip():
        publishing.comment(member, release, text)


@team_view()
def release_list(request: HttpRequest, member: Member) -> HttpResponse:
    decided = member.team.releases.for_listing().exclude(state=Release.State.WAITING)
    waiting = member.team.waiting_reviews.select_related("requested_by")
    return render(
        request, "publishing/list.html", {"nav": "releases", "waiting": waiting, "page": page_of(request, decided)}
    )


@team_view()
def release(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    found = _find(member, pk)
    moves = list(found.moves.select_related("template", "before", "after"))
    context = {"nav": "releases", "release": found, "comments": found.comments.select_related("author")}
    if found.is_waiting:
        changes = still_to_move(found)
        context |= proposal_context(member.team, found.label, changes) | {
            "is_own": found.is_by(member.user),
            "outdated": [move for move in moves if move.template in changes and move.after != move.template.latest],
            "left_out": [move for move in moves if move.template not in changes],
        }
    else:
        context["comparisons"] = [
            (move.template.snapshot(move.before), move.template.snapshot(move.after)) for move in moves
        ]
    return render(request, "publishing/release.html", context)


@require_POST
@team_view(Level.PUBLISHER)
def approve(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    found = _find(member, pk)
    with refusals_as_messages(request):
        _keep_comment(request, member, found)
        publishing.approve(member, found, request.POST.get("seen", ""), request.POST.get("reason", ""))
        messages.success(request, f"Approved and published {found}.")
    return _back_to(found)


@require_POST
@team_view(Level.EDITOR)
def close(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    found = _find(member, pk)
    with refusals_as_messages(request):
        _keep_comment(request, member, found)
        publishing.close_review(member, found)
    return _back_to(found)


@require_POST
@team_view(Level.EDITOR)
def comment(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    found = _find(member, pk)
    with refusals_as_messages(request):
        publishing.comment(member, found, request.POST.get("text", ""))
    return _back_to(found)


@require_POST
@team_view(Level.PUBLISHER)
def roll_back(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    found = _find(member, pk)
    with refusals_as_messages(request):
        publishing.roll_back(member, found)
        messages.success(request, f"Rolled back {found}.")
    return _back_to(found)
