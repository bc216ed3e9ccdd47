"""The forms that make a token, and that decide what becomes of a person's tokens."""

from typing import Any

from django import forms

from editor.accounts.stepping_down import Fate, StepDown
from editor.models import Level, Member, Token
from editor.models.people import LEVEL_CHOICES


class TokenForm(forms.ModelForm[Token]):
    days = forms.IntegerField(
        min_value=1, max_value=3650, required=False, help_text="Left blank, it lasts until revoked."
    )
    is_service = forms.BooleanField(
        label="Service token",
        initial=True,
        required=False,
        help_text="It belongs to the team, and goes on whoever leaves. Unticked, it acts as you, and stops if you go.",
    )

    class Meta:
        model = Token
        fields = ["name", "level", "days", "is_service", "resolves_credentials"]

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        level: Any = self.fields["level"]
        level.choices = [(value, label) for value, label in LEVEL_CHOICES if value <= member.level]
        if not member.is_admin:
            del self.fields["is_service"], self.fields["resolves_credentials"]


class StepDownForm(forms.Form):
    """Asks for the fate of each token. It is not valid if a token or a warning has come since it was shown."""

    def __init__(self, data: Any, step: StepDown, *, can_keep: bool) -> None:
        super().__init__(data)
        self.step = step
        for token in step.tokens:
            self.fields[f"token-{token.pk}"] = forms.ChoiceField(
                choices=self._choices(token) if can_keep else self._choices(token)[:1],
                # No default is right: one may stop production, and the other leaves someone their access.
                initial=None if can_keep else Fate.FOLLOW,
                widget=forms.RadioSelect if can_keep else forms.HiddenInput,
                error_messages={"required": f"The token {token} is affected too. Check it, and confirm again."},
            )

    def _choices(self, token: Token) -> list[tuple[str, str]]:
        choices = {Fate.FOLLOW: "Stop it" if self.step.level is None else "Let it lose that"}
        credentials = ", with credentials" if token.may_resolve_credentials else ""
        # After a demotion it would still read and render anyway, but without credentials.
        if token.level_now > Level.VIEWER and (self.step.level is None or credentials):
            choices[Fate.KEEP_AS_VIEWER] = f"Keep it only to read and render{credentials}"
        choices[Fate.KEEP] = f"Keep it at the {token.level_now.label.lower()} level{credentials}"
        return [(fate.value, label) for fate, label in choices.items()]

    def clean(self) -> None:
        if self.step.approval_warning and "knows_of_approval" not in self.data:
            self.add_error(None, "The team has changed meanwhile. Read the warning, and confirm again.")

    @property
    def rows(self) -> list[tuple[Token, str, forms.BoundField]]:
        """Each token, with what it would lose and its field."""
        return [(token, self._loss(token), self[f"token-{token.pk}"]) for token in self.step.tokens]

    def _loss(self, token: Token) -> str:
        if self.step.level is None:
            return ""
        losses = self.step.losses(token)
        return " and ".join(f"the {old.lower()} level" if name == "level" else "credentials" for name, old, _ in losses)

    @property
    def fates(self) -> dict[int, Fate]:
        return {token.pk: Fate(self.cleaned_data[f"token-{token.pk}"]) for token in self.step.tokens}
