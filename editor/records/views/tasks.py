"""The dialogs that change or delete the tasks that are ticked in a list."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from editor.common.access import team_view
from editor.common.forms import errors_shown_in
from editor.common.lookups import is_number
from editor.common.replies import form_status, refusal
from editor.models import Level, Member
from editor.models.relations import Group, consequences_of_deleting_all
from editor.records.actions import tasks as actions
from editor.records.forms.tasks import ChangeTasksForm
from editor.records.lists.listing import Listing
from editor.records.pages import TYPES
from editor.records.queries import MOST_TASKS, tasks_among

NAMED = 5


@require_POST
@team_view(Level.EDITOR)
def change_tasks(request: HttpRequest, member: Member) -> HttpResponse:
    pks, ticked = _ticked(request, member)
    form = ChangeTasksForm(request.POST if "shown" in request.POST else None, member.team)
    if form.is_valid():
        with errors_shown_in(form):
            tags = form.tags("add_tags"), form.tags("remove_tags")
            found, changed = actions.change_tasks(member, pks, form.values, *tags)
            same = f" {_tasks(found - changed)} needed no change." if changed < found else ""
            return _done(request, f"Changed {_tasks(changed)}.{same}", missing=ticked - found)
    return _dialog(request, member, pks, ticked, form)


@require_POST
@team_view(Level.EDITOR)
def delete_tasks(request: HttpRequest, member: Member) -> HttpResponse:
    pks, ticked = _ticked(request, member)
    if "shown" not in request.POST:
        return _dialog(request, member, pks, ticked)
    deleted = actions.delete_tasks(member, pks)
    return _done(request, f"Deleted {_tasks(deleted)}.", missing=ticked - deleted)


def _ticked(request: HttpRequest, member: Member) -> tuple[set[int], int]:
    """Return the ticked tasks that still match the list, and how many were ticked.

    A dialog names those that it was shown for, so later matches are left alone.
    """
    matching = set(Listing(member.team, TYPES["tasks"], request.GET).matches().values_list("pk", flat=True))
    if "shown" in request.POST:
        sent = request.POST["shown"].split()
    elif "all" in request.POST:
        return matching, len(matching)
    else:
        sent = request.POST.getlist("ticked")
    if not all(map(is_number, sent)) or len(sent) > MOST_TASKS:
        raise BadRequest("These are not the tasks of a list. Load it again.")
    ticked = set(map(int, sent))
    return ticked & matching, len(ticked)


def _dialog(
    request: HttpRequest, member: Member, pks: set[int], ticked: int, form: ChangeTasksForm | None = None
) -> HttpResponse:
    try:
        rows = tasks_among(member.team, pks)
    except ValidationError as too_many:
        return refusal(too_many.messages[0])
    if not (shown := list(rows.values_list("pk", flat=True))):
        return refusal("None of these tasks is in the list any more. Load it again.")
    context: dict[str, Any] = {"shown": " ".join(map(str, shown)), "tasks": Group(len(shown), list(rows[:NAMED]))}
    context["left_alone"] = ticked - len(shown)
    context |= {"form": form} if form else {"detached": consequences_of_deleting_all(rows).detached}
    return render(request, "records/ticked.html#dialog", context, status=form_status(form) if form else 200)


def _done(request: HttpRequest, message: str, *, missing: int) -> HttpResponse:
    gone = f" {_tasks(missing)} had left this list meanwhile." if missing else ""
    messages.success(request, message + gone)
    return HttpResponseClientRefresh()


def _tasks(count: int) -> str:
    return f"{count:,} task{pluralize(count)}"
