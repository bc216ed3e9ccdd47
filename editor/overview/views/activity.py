from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from editor.common.access import team_view
from editor.common.replies import page_of
from editor.models import Member
from editor.overview.forms import ActivityFilter
from editor.overview.queries import activity_for
from editor.records.pages import TYPES

NOUNS = sorted(
    {*(each.model.noun() for each in TYPES.values()), "release", "member", "invitation", "team", "token"}, key=str.lower
)


@team_view()
def activity(request: HttpRequest, member: Member) -> HttpResponse:
    form = ActivityFilter(request.GET, member.team, NOUNS)
    return render(
        request,
        "overview/activity/list.html",
        {"nav": "activity", "form": form, "page": page_of(request, form.filtered(activity_for(member)))},
    )


@team_view()
def entry(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return render(
        request,
        "overview/activity/entry.html",
        {"nav": "activity", "entry": get_object_or_404(activity_for(member), pk=pk)},
    )
