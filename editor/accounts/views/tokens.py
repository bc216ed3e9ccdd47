from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from editor.accounts.actions import tokens
from editor.accounts.queries import tokens_of
from editor.accounts.token_forms import TokenForm
from editor.common.access import team_view
from editor.common.replies import form_status, posted, refusals_as_messages
from editor.models import Level, Member, Token


def _seen_by(member: Member) -> QuerySet[Token]:
    return tokens_of(member.team) if member.is_admin else tokens_of(member.team).filter(member=member)


@team_view()
def token_list(request: HttpRequest, member: Member) -> HttpResponse:
    form, secret = TokenForm(posted(request), member), ""
    if form.is_valid():
        form, secret = TokenForm(None, member), tokens.create_token(member, **form.cleaned_data)
    context = {"nav": "settings", "form": form, "secret": secret, "tokens": _seen_by(member)}
    return render(request, "accounts/teams/tokens.html", context, status=form_status(form))


@require_POST
@team_view(Level.ADMIN)
def keep(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    token = get_object_or_404(tokens_of(member.team), pk=pk)
    with refusals_as_messages(request):
        tokens.keep_token(member, token)
        messages.success(request, f"{token} is now a service token, with the same secret.")
    return redirect("tokens", member.team.slug)


@require_POST
@team_view()
def revoke(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    token = get_object_or_404(tokens_of(member.team), pk=pk)
    with refusals_as_messages(request):
        tokens.revoke_token(member, token)
        messages.success(request, f"Revoked {token}.")
    return redirect("tokens", member.team.slug)
