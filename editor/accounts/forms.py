from collections.abc import Iterable
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm, PasswordResetForm

from editor.accounts.actions.teams import update_team
from editor.common.forms import SharedForm
from editor.models import Invitation, Member, Team, User
from editor.models.field_texts import FieldTexts
from editor.models.people import without_case


class ProfileForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["name", "username", "email", "wants_review_mail"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.EMAIL_HOST:
            del self.fields["wants_review_mail"]


class JoinForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["name", "username", "email"]


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        """Return one spelling for all the ways of typing a name, since failed tries are counted by it."""
        typed = self.cleaned_data["username"]
        return person.username if (person := User.named(typed)) else without_case(typed)


class ForgottenPasswordForm(PasswordResetForm):
    def get_users(self, email: str) -> Iterable[Any]:
        return [user for user in User.objects.filter(email__iexact=email) if user.has_usable_password()]


class InvitationForm(forms.ModelForm[Invitation]):
    class Meta:
        model = Invitation
        fields = ["email", "level"]
        labels = {"email": "Email (optional)"}


class NewTeamForm(forms.Form):
    name = forms.CharField(max_length=200)
    slug = forms.SlugField(
        max_length=50,
        allow_unicode=True,
        required=False,
        help_text="Its address in links and commands. Left blank, it is made from the name.",
    )


class TeamForm(SharedForm):
    class Meta(SharedForm.Meta):
        model = Team
        fields = ["name", "slug", "reviewed_labels"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields[
            "reviewed_labels"
        ].help_text = (
            "Such as production, with commas between. A publisher other than the author must approve each release."
        )
        self.fields["slug"].help_text += " Changing it breaks those that exist."
        self.fields["warned_slug"] = forms.CharField(required=False, widget=forms.HiddenInput)
        self.notice_changes()

    def clean_slug(self) -> str:
        """Refuse a new slug the first time that it is sent."""
        old, new = self.instance.slug, str(self.cleaned_data["slug"])
        if new not in (old, self.data.get("warned_slug")):
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["warned_slug"] = new
            raise forms.ValidationError(
                f"Links to /t/{old}/, pages that are open, and commands with --team {old} will stop working. "
                "Tokens and agents go on. Save again to change it."
            )
        return new

    def act(self, member: Member, seen: FieldTexts | None) -> None:
        update_team(member, self.instance, seen)
