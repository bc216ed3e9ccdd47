from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from editor.common.access import team_view
from editor.common.links import changes_url
from editor.common.replies import page_of
from editor.models import Entry, Member
from editor.overview.forms import ActivityFilter
from editor.overview.queries import activity_for, template_of


@team_view()
def activity(request: HttpRequest, member: Member) -> HttpResponse:
    form = ActivityFilter(request.GET, member)
    context = {"nav": "activity", "form": form, "page": page_of(request, form.entries())}
    return render(request, "overview/activity/list.html", context)


@team_view()
def entry(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return render(
        request,
        "overview/activity/entry.html",
        {"nav": "activity", "entry": get_object_or_404(activity_for(member), pk=pk)},
    )


@team_view()
def entry_changes(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    """Lead from a save to its diff. Any other entry shows its changes on its own page."""
    found = get_object_or_404(activity_for(member), pk=pk)
    if found.verb == Entry.Verb.SAVED and (template := template_of(found)):
        _, _, version = found.changes[0]
        return redirect(changes_url(member.team, template, int(version.removeprefix("v"))))
    return redirect("entry", member.team.slug, pk)
