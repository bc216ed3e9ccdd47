"""An agent's form, in which a delegate and its headers come and go together."""

from typing import Any

from django import forms

from editor.common.write_lock import queued_transaction
from editor.models import Agent, Member, Role
from editor.models.agents import Delegation
from editor.models.field_texts import FieldTexts
from editor.records.actions.changes import remove_record, save_record
from editor.records.forms.base import RecordForm
from editor.records.forms.secrets import HandedHeadersForm


class AgentForm(RecordForm):
    instance: Agent
    new_role = forms.BooleanField(
        label="Give it a new role of the same name", required=False, help_text="A role holds an agent's templates."
    )

    field_order = ["name", "description", "role", "new_role"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        is_copy = self.instance.name and not self.instance.pk
        if self.instance.role or is_copy:
            del self.fields["new_role"]
        else:
            self.initial["new_role"] = not self.instance.pk and not Role.of(self.team).exists()

    def fit_to(self, member: Member) -> None:
        super().fit_to(member)
        if names := ", ".join(str(each.delegate) for each in self._handed()):
            fate = "deletes its headers and credential too" if member.is_admin else "takes an admin"
            self.fields["delegates"].help_text = f"Headers are handed to {names}. To take such a delegate off {fate}."

    def clean(self) -> None:
        if self.cleaned_data.get("new_role") and self.cleaned_data.get("role"):
            self.add_error("role", "Pick a role or ask for a new one, not both.")

    def act(self, member: Member, seen: FieldTexts | None) -> None:
        with queued_transaction(member.team_id):
            handed = self._handed()
            if self.cleaned_data.get("new_role"):
                self.instance.role = save_record(member, Role(name=self.instance.name))
            super().act(member, seen)
            for delegation in set(handed).difference(self._handed()):
                remove_record(member, delegation)

    def _handed(self) -> list[Delegation]:
        """Return the headers of those who are its delegates now."""
        if not self.instance.pk:
            return []
        return list(self.instance.delegations.filter(delegate__delegators=self.instance).select_related("delegate"))


class DelegationForm(HandedHeadersForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["delegate"].help_text = "An agent that you pick here becomes a delegate, if it is none yet."
