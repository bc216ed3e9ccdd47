from smtplib import SMTPRecipientsRefused, SMTPResponseException
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import authenticate
from django.contrib.auth.decorators import login_not_required
from django.core.mail import send_mail
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from editor.accounts.actions import members
from editor.accounts.forms import InvitationForm, JoinForm
from editor.accounts.queries import approval_warning, find_invitation, open_invitations, publishers, who_joined_with
from editor.accounts.views.people import sign_in
from editor.common.access import team_view
from editor.common.error_pages import error_page
from editor.common.forms import errors_shown_in
from editor.common.links import public_url
from editor.common.replies import form_status, posted
from editor.models import Level, Member, User
from editor.models.people import LEVEL_CHOICES


@team_view()
def member_list(request: HttpRequest, member: Member) -> HttpResponse:
    return _members_page(request, member, InvitationForm())


def _members_page(request: HttpRequest, member: Member, form: InvitationForm, **context: Any) -> HttpResponse:
    context |= {
        "nav": "members",
        "members": member.team.people.select_related("user").order_by("-level", "user__username"),
        "invitations": open_invitations().filter(invited_by__team=member.team),
        "approval_warning": approval_warning(member.team, publishers(member.team)),
        "levels": LEVEL_CHOICES,
        "form": form,
    }
    return render(request, "accounts/teams/members.html", context, status=form_status(form))


@require_POST
@team_view(Level.ADMIN)
def invite(request: HttpRequest, member: Member) -> HttpResponse:
    form = InvitationForm(request.POST)
    if not form.is_valid():
        return _members_page(request, member, form)
    path = reverse("join", args=[members.invite(member, **form.cleaned_data)])
    if settings.EMAIL_HOST and (email := form.cleaned_data["email"]):
        body = render_to_string("accounts/mail/invitation.txt", {"member": member, "link": settings.GALLEY_URL + path})
        try:
            send_mail(f"Join {member.team} in Galley", body, None, [email])
            messages.success(request, f"Mailed the link to {email}.")
        except OSError as error:
            messages.error(request, f"The mail was not sent: {_why_unsent(error)}. Pass the link on yourself.")
    return _members_page(request, member, InvitationForm(), link=public_url(request, path))


def _why_unsent(error: OSError) -> str:
    if isinstance(error, SMTPRecipientsRefused):
        return "the mail server refused that address"
    return (
        f"the mail server answered {error.smtp_code}"
        if isinstance(error, SMTPResponseException)
        else "the mail server cannot be used"
    )


@require_POST
@team_view(Level.ADMIN)
def revoke_invitation(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    invitation = get_object_or_404(open_invitations(), invited_by__team=member.team, pk=pk)
    members.revoke_invitation(member, invitation)
    return redirect("members", member.team.slug)


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = find_invitation(secret)
    if not invitation:
        return _closed_invitation(request, secret)
    user = request.user if isinstance(request.user, User) else None
    if user and (already := invitation.invited_by.team.people.filter(user=user).first()):
        level = already.get_level_display().lower()
        messages.info(request, f"You are in this team already, at the {level} level. The invitation was not used.")
        return redirect("overview", already.team.slug)
    form = forms.Form(posted(request)) if user else JoinForm(posted(request), initial={"email": invitation.email})
    if form.is_valid():
        with errors_shown_in(form):
            joining = form.save(commit=False) if isinstance(form, JoinForm) else user
            assert joining
            member = members.accept_invitation(invitation, joining)
            if not user:
                sign_in(request, member.user)
            return redirect("overview", member.team.slug)
    # The first of two tries may have got through while this one was checked.
    if form.errors and not find_invitation(secret):
        return _closed_invitation(request, secret)
    return render(
        request, "accounts/teams/join.html", {"invitation": invitation, "form": form}, status=form_status(form)
    )


def _closed_invitation(request: HttpRequest, secret: str) -> HttpResponse:
    """Take whoever joined with this invitation to the team, since their reply may have been lost. Refuse others."""
    member = who_joined_with(secret)
    if not member:
        advice = "An invitation works once, within a week. Ask the team's admin for another."
        return error_page(request, 410, "This invitation has expired", advice)
    if request.user != member.user:
        if not _sent_password_of(request, member.user):
            advice = "If you joined with it, sign in. If not, ask the team's admin for another."
            return error_page(request, 410, "This invitation has been used", advice)
        sign_in(request, member.user)
    return redirect("overview", member.team.slug)


def _sent_password_of(request: HttpRequest, user: User) -> bool:
    """Check a repeated form as the sign-in page would, with the same limit on wrong guesses."""
    is_named = User.named(request.POST.get("username", "").strip()) == user
    return is_named and authenticate(request, username=user.username, password=request.POST.get("password1")) == user
