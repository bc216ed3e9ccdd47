"""The base of the forms for a team's variables and headers."""

from typing import Any

from django import forms

from editor.models import Member
from editor.models.field_texts import FieldTexts
from editor.publishing.objections import Unmet
from editor.records.forms.base import RecordForm


class DeclaredForm(RecordForm):
    """It asks for a reason once a change has turned out to break real callers."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "reason" in self.data:
            self._ask_why()

    def _ask_why(self) -> None:
        self.fields["reason"] = forms.CharField(label="Why save anyway?", help_text="This is logged.", required=False)
        self.order_fields(["reason"])

    def act(self, member: Member, seen: FieldTexts | None) -> None:
        self.instance.reason = self.cleaned_data.get("reason", "")
        try:
            super().act(member, seen)
        except Unmet:
            self._ask_why()
            raise
