from collections import Counter

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from editor.common.access import signed_in, team_view
from editor.models import Member, Role, Template
from editor.overview.first_steps import first_steps
from editor.overview.queries import activity_for
from editor.publishing.queries import unpublished
from editor.publishing.statuses import listed
from editor.records.problems import with_problems
from editor.serving.queries import recent_holes
from galley.records.templates import SLOTS

SHOWN = 8


def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if member := user.memberships.order_by("pk").first():
        return redirect("overview", member.team.slug)
    return redirect("new-team" if user.is_owner else "teams")


@team_view()
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    team = member.team
    context = {
        "nav": "overview",
        "prompts": Template.active(team).filter(kind="prompt").select_related("latest").order_by("-latest_id")[:6],
        "roles": Role.of(team).select_related(*SLOTS)[:6],
        "reviews": listed(team.releases.for_listing(member).waiting_for(member)[:SHOWN]),
        "open_reviews": team.waiting_reviews.count(),
        "unpublished": Paginator(unpublished(team).select_related("latest__author"), SHOWN).page(1),
        "first_steps": first_steps(team) if member.is_admin else [],
        "holes": recent_holes(team),
        "entries": activity_for(member).select_related("user")[:SHOWN],
    }
    return render(request, "overview/overview.html", context)


@team_view()
def problem_templates(request: HttpRequest, member: Member) -> HttpResponse:
    """List the templates with problems. The overview loads this separately, since it reads every template."""
    counted = [
        (template, Counter(problem.severity for problem in problems).items())
        for template, problems in with_problems(member.team).items()
    ]
    return render(request, "overview/overview.html#problems", {"counted": counted})
