from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from editor.accounts.actions import tokens
from editor.accounts.forms import TokenForm
from editor.common.access import team_view
from editor.common.replies import form_status, posted
from editor.models import Level, Member, Token


@team_view(Level.ADMIN)
def token_list(request: HttpRequest, member: Member) -> HttpResponse:
    form, secret = TokenForm(posted(request)), ""
    if form.is_valid():
        form, secret = TokenForm(), tokens.create_token(member, **form.cleaned_data)
    rows = Token.objects.filter(member__team=member.team).select_related("member__user")
    context = {"nav": "settings", "form": form, "secret": secret, "tokens": rows}
    return render(request, "accounts/teams/tokens.html", context, status=form_status(form))


@require_POST
@team_view(Level.ADMIN)
def revoke(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, member__team=member.team, pk=pk)
    tokens.revoke_token(member, token)
    messages.success(request, f"Revoked {token}.")
    return redirect("tokens", member.team.slug)
