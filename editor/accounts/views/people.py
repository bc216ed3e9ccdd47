from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView, PasswordResetConfirmView, redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET

from editor.accounts.actions import people as accounts
from editor.accounts.forms import ForgottenPasswordForm, ProfileForm, SignInForm
from editor.accounts.held_forms import HeldForm
from editor.common.access import signed_in
from editor.common.error_pages import error_page
from editor.common.forms import errors_shown_in
from editor.common.replies import form_status, posted
from editor.models import User

# Someone who came by a link may have forgotten their password, so they are not asked for it.
_CAME_BY_LINK = "came_by_link"


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, "django.contrib.auth.backends.ModelBackend")


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(can_mail=bool(settings.EMAIL_HOST), held=self.held, **context)

    @property
    def held(self) -> HeldForm | None:
        return HeldForm.unpack(self.request.POST.get("held", ""))

    def form_valid(self, form: Any) -> HttpResponse:
        onward = super().form_valid(form)
        return self.held.offer(self.request) if self.held else onward


def sign_in_for_form(request: HttpRequest) -> HttpResponse:
    """Answer a form that came with no sign-in. The usual redirect would lose it, and come back with a GET."""
    if (held := HeldForm.of(request)) and request.path != reverse("sign-out"):
        context = {"form": SignInForm(request), "can_mail": bool(settings.EMAIL_HOST), "held": held}
        return render(request, SignIn.template_name, context, status=401)
    return redirect_to_login(reverse("home"))


@login_not_required
def forgotten_password(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_HOST:
        return error_page(request, 404, "This Galley sends no mail", "Ask whoever runs it for a sign-in link.")
    form = ForgottenPasswordForm(posted(request))
    if form.is_valid():
        # The link is built from GALLEY_URL: a request's Host header is the sender's to choose.
        form.save(
            domain_override=settings.GALLEY_URL,
            subject_template_name="accounts/mail/reset_subject.txt",
            email_template_name="accounts/mail/reset.txt",
        )
        messages.success(request, "If an account has that address, a link is on its way.")
        return redirect("sign-in")
    return render(request, "accounts/forgotten.html", {"form": form}, status=form_status(form))


class ResetPassword(PasswordResetConfirmView):
    template_name = "accounts/reset.html"

    def form_valid(self, form: Any) -> HttpResponse:
        accounts.set_password(form.user, form.cleaned_data["new_password1"])
        sign_in(self.request, form.user)
        return redirect("home")


@login_not_required
@require_GET
def sign_in_by_link(request: HttpRequest, secret: str) -> HttpResponse:
    if user := accounts.use_sign_in_link(secret):
        sign_in(request, user)
        request.session[_CAME_BY_LINK] = True
    elif not request.user.is_authenticated:
        advice = "A link works once, within a day. Run “galley login-link” on the server for another."
        return error_page(request, 410, "This sign-in link has been used, or has expired", advice)
    return redirect("home")


def account(request: HttpRequest) -> HttpResponse:
    form = ProfileForm(posted(request), instance=User.objects.get(pk=signed_in(request).pk))
    if form.is_valid():
        with errors_shown_in(form):
            accounts.update_profile(form.instance)
            messages.success(request, "Your account is saved.")
            return redirect("account")
    return render(request, "accounts/account.html", {"form": form}, status=form_status(form))


def password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    knows_one = user.has_usable_password() and not request.session.get(_CAME_BY_LINK)
    form = (PasswordChangeForm if knows_one else SetPasswordForm)(user, posted(request))
    if form.is_valid():
        accounts.set_password(user, form.cleaned_data["new_password1"])
        update_session_auth_hash(request, user)
        request.session.pop(_CAME_BY_LINK, None)
        messages.success(request, f"Your password is set. Sign in with it as {user.username}.")
        return redirect("home")
    return render(request, "accounts/password.html", {"form": form}, status=form_status(form))
