"""The list of releases and reviews, what differs between two labels, and rolling back."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from editor.common.access import team_view
from editor.common.lookups import find_template
from editor.common.replies import page_of, refusals_as_messages, sent_name
from editor.models import Level, Member, Release
from editor.publishing import actions as publishing
from editor.publishing.preview import comparisons
from editor.publishing.queries import differences_between
from editor.publishing.statuses import listed, what_returns
from galley.serving.labels import PRODUCTION

DIFFERENCES_A_PAGE = 20


@team_view()
def release_list(request: HttpRequest, member: Member) -> HttpResponse:
    name, label = sent_name(request.GET, "template"), sent_name(request.GET, "label")
    template = find_template(member, name) if name else None
    releases = member.team.releases.for_listing(member, template, label)
    page = page_of(request, releases.exclude(state=Release.State.WAITING))
    waiting = listed(releases.filter(state=Release.State.WAITING))
    context = {
        "nav": "releases",
        "waiting": sorted(waiting, key=lambda each: not each.is_my_turn),
        "page": page,
        "decided": listed(page),
        "template": template,
        "label": label,
    }
    return render(request, "publishing/list.html", context)


@team_view()
def compare_labels(request: HttpRequest, member: Member) -> HttpResponse:
    labels = member.team.label_names
    source, target = (
        sent if (sent := request.GET.get(side)) in labels else usual
        for side, usual in (("from", "staging"), ("to", PRODUCTION))
    )
    differences = differences_between(member.team, source, target)
    page = Paginator(differences, DIFFERENCES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "nav": "releases",
        "labels": labels,
        "source": source,
        "target": target,
        "page": page,
        "can_promote": member.can_edit and any(each.first for each in differences),
        "comparisons": comparisons((template, second, first) for template, first, second in page),
    }
    return render(request, "publishing/labels.html", context)


@require_POST
@team_view(Level.PUBLISHER)
def roll_back(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    release = get_object_or_404(member.team.releases.for_listing(member), pk=pk)
    returns = what_returns(release)
    with refusals_as_messages(request):
        publishing.roll_back(member, release)
        messages.success(request, f"Rolled back {release.label} to {returns}.")
    return redirect("release", member.team.slug, pk)
