from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from editor.accounts.actions import teams
from editor.accounts.forms import NewTeamForm, TeamForm
from editor.accounts.queries import approval_warning, publishers
from editor.common.access import signed_in, team_view
from editor.common.forms import errors_shown_in
from editor.common.replies import form_status, posted
from editor.models import Level, Member, Team


def team_list(request: HttpRequest) -> HttpResponse:
    memberships = signed_in(request).memberships.select_related("team").order_by("team__name")
    return render(request, "accounts/teams/list.html", {"memberships": memberships})


def new_team(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not user.is_owner:
        raise PermissionDenied("Only the owner of this installation creates teams.")
    form = NewTeamForm(posted(request))
    if form.is_valid():
        with errors_shown_in(form):
            return redirect("overview", teams.create_team(user, **form.cleaned_data).team.slug)
    return render(request, "accounts/teams/new.html", {"form": form}, status=form_status(form))


@team_view(Level.ADMIN)
def team_settings(request: HttpRequest, member: Member) -> HttpResponse:
    form = TeamForm(posted(request), instance=Team.objects.get(pk=member.team_id))
    if form.is_valid():
        with errors_shown_in(form):
            form.store(member)
            messages.success(request, "The settings are saved.")
            return redirect("settings", form.instance.slug)
    warning = approval_warning(member.team, publishers(member.team))
    context = {"nav": "settings", "form": form, "approval_warning": warning}
    return render(request, "accounts/teams/settings.html", context, status=form_status(form))


@require_POST
@team_view(Level.ADMIN)
def delete_team(request: HttpRequest, member: Member) -> HttpResponse:
    if request.POST.get("slug", "").strip() != member.team.slug:
        messages.error(request, f"Nothing was deleted. To delete this team, type {member.team.slug}.")
        return redirect("settings", member.team.slug)
    teams.delete_team(member)
    messages.success(request, f"Deleted {member.team}.")
    return redirect("teams")
