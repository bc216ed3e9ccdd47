"""Demoting, removing and leaving, each behind a page that says what would follow."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from editor.accounts.actions import members
from editor.accounts.stepping_down import StepDown
from editor.accounts.token_forms import StepDownForm
from editor.common.access import team_view
from editor.common.replies import form_status, refusals_as_messages
from editor.models import Level, Member


@require_POST
@team_view(Level.ADMIN)
def change_level(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    other = get_object_or_404(member.team.people, pk=pk)
    if request.POST.get("level") not in {str(level.value) for level in Level}:
        raise BadRequest
    return _step_down(request, member, StepDown(other, Level(int(request.POST["level"]))))


@team_view(Level.ADMIN)
def remove(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    return _step_down(request, member, StepDown(get_object_or_404(member.team.people, pk=pk), None))


@team_view()
def leave(request: HttpRequest, member: Member) -> HttpResponse:
    return _step_down(request, member, StepDown(member, None))


def _step_down(request: HttpRequest, member: Member, step: StepDown) -> HttpResponse:
    with refusals_as_messages(request):
        step.check_an_admin_remains()
        has_consequences = step.tokens or step.service_tokens or step.approval_warning
        is_answer = request.method == "POST" and ("confirmed" in request.POST or not has_consequences)
        form = StepDownForm(request.POST if is_answer else None, step, can_keep=member.is_admin)
        if form.is_valid():
            return _carry_out(request, member, step, form)
        context = {"nav": "members", "step": step, "is_own": step.person == member, "form": form}
        return render(request, "accounts/teams/step_down.html", context, status=form_status(form))
    return redirect("members", member.team.slug)


def _carry_out(request: HttpRequest, member: Member, step: StepDown, form: StepDownForm) -> HttpResponse:
    is_leaving = step.person == member and step.level is None
    if step.level is None:
        members.remove_member(member, step.person, form.fates)
        messages.success(request, f"{step.person} is no longer in {member.team}.")
    else:
        members.change_level(member, step.person, step.level, form.fates)
        messages.success(request, f"{step.person} is now at the {step.level.label.lower()} level.")
    return redirect("teams") if is_leaving else redirect("members", member.team.slug)
