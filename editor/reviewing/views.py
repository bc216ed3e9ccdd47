"""The page of a release or a review, and its buttons."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.refusals import described
from editor.common.replies import refusals_as_messages
from editor.models import Comment, Level, Member, Release
from editor.publishing.preview import ReleasePreview, comparisons
from editor.publishing.statuses import listed
from editor.records.proposed import ProposedChange, record_of
from editor.reviewing import actions, subjects
from editor.reviewing.conversation import conversation, last_look
from editor.reviewing.forms import CommentForm

Button = Callable[[HttpRequest, Member, Release, CommentForm], None]


@team_view()
def release(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return _page(request, member, pk)


def _page(request: HttpRequest, member: Member, pk: int, status: int = 200, **context: Any) -> HttpResponse:
    found = get_object_or_404(member.team.releases.for_listing(member), pk=pk)
    moves = list(found.moves.select_related("template__latest", "before", "after"))
    context |= {"nav": "releases", "release": found, "listed": listed([found])[0]}
    if found.is_waiting:
        context |= _open_review(member, found)
    if isinstance(preview := context.get("preview"), ReleasePreview):
        shown = preview.comparisons
        moving = {each.template for each in shown}
        context["outdated"] = [move for move in moves if move.template in moving and move.after != move.template.latest]
        context["left_out"] = [move for move in moves if move.template not in moving]
    else:
        shown = comparisons((move.template, move.before, move.after) for move in moves)
    if found.section:
        context |= {
            "fields": subjects.field_changes(member, found),
            "change": ProposedChange.of(found.revision),
            "record": record_of(found),
        }
    entries = conversation(found, {each.template.pk: (each.before, each.after) for each in shown})
    return render(request, "reviewing/page.html", context | {"comparisons": shown, "entries": entries}, status=status)


def _open_review(member: Member, review: Release) -> dict[str, Any]:
    revision = review.revision
    preview, seen = subjects.preview_of(member, review)
    earlier, has_seen = last_look(member, review)
    context: dict[str, Any] = {
        "preview": preview,
        "seen": seen,
        "revision": revision,
        "has_seen": has_seen,
        "is_own": review.is_by(member.user),
        "has_asked": review.is_asked_by(member.user),
        "whose_turn": list(review.whose_turn),
        "objection": review.comments.filter(kind=Comment.Kind.CHANGES).last() if review.needs_changes else None,
    }
    if earlier and revision.author != member.user:
        context["earlier"] = earlier
        if review.section:
            context["fields_since"] = subjects.field_changes(member, review, earlier)
        else:
            context["versions_since"] = subjects.versions_since(review, earlier)
    return context


def _button(level: Level) -> Callable[[Button], Callable[..., Any]]:
    """Make a view for a button that sends the comment box. If it is refused, the page returns with what was typed."""

    def decorate(press: Button) -> Callable[..., Any]:
        @require_POST
        @team_view(level)
        @wraps(press)
        def view(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
            found = get_object_or_404(member.team.releases, pk=pk)
            try:
                press(request, member, found, CommentForm(request.POST, team=member.team))
            except ValidationError as refusal:
                return _page(request, member, pk, 422, refused=described(refusal), typed=request.POST)
            except PermissionDenied as refusal:
                return _page(request, member, pk, 403, refused=str(refusal), typed=request.POST)
            return redirect("release", member.team.slug, pk)

        return view

    return decorate


def _keep_comment(member: Member, release: Release, form: CommentForm) -> None:
    if form.comment[0].strip():
        actions.comment(member, release, *form.comment)


@_button(Level.EDITOR)
def comment(request: HttpRequest, member: Member, release: Release, form: CommentForm) -> None:
    actions.comment(member, release, *form.comment)


@_button(Level.PUBLISHER)
def ask_for_changes(request: HttpRequest, member: Member, review: Release, form: CommentForm) -> None:
    said = form.comment
    actions.ask_for_changes(member, review, form.cleaned_data["revision"], *said)


@_button(Level.EDITOR)
def ask_again(request: HttpRequest, member: Member, review: Release, form: CommentForm) -> None:
    actions.ask_again(member, review, form.comment[0])


@_button(Level.PUBLISHER)
def approve(request: HttpRequest, member: Member, review: Release, form: CommentForm) -> None:
    _keep_comment(member, review, form)
    with refusals_as_messages(request):
        subjects.approve(member, review, request.POST.get("seen", ""), request.POST.get("reason", ""))
        messages.success(request, f"Approved: {review}." if review.section else f"Approved and published {review}.")


@_button(Level.EDITOR)
def close(request: HttpRequest, member: Member, review: Release, form: CommentForm) -> None:
    _keep_comment(member, review, form)
    with refusals_as_messages(request):
        actions.close_review(member, review)


@require_POST
@team_view()
def note_look(request: HttpRequest, member: Member, pk: int, revision: int) -> HttpResponse:
    review = get_object_or_404(member.team.releases, pk=pk)
    actions.note_look(member, get_object_or_404(review.revisions, pk=revision))
    return HttpResponse(status=204)
