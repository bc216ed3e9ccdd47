"""The settings of a template or a block. Its text is typed in the editor."""

from collections.abc import Sequence
from typing import Any

from django import forms

from editor import models
from editor.records.actions.changes import add_template
from editor.records.forms.base import RecordForm
from galley.records.templates import BLOCK_KINDS, SLOTS
from renderer import KINDS


class TemplateForm(RecordForm):
    role = forms.ModelChoiceField(
        models.Role.objects.all(), label="Role", required=False, help_text="The role that will use it."
    )

    kinds: Sequence[str] = ("prompt", *SLOTS)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(kind, f"{KINDS[kind].label}: {KINDS[kind].description}") for kind in self.kinds]
        self.fields["kind"] = forms.ChoiceField(choices=choices, widget=forms.RadioSelect)
        self.initial["kind"] = self.initial.get("kind") or (SLOTS if self.initial.get("role") else self.kinds)[0]
        self.fields["name"].disabled = self.fields["kind"].disabled = self.instance.is_fixed
        if self.instance.name or self.kinds == BLOCK_KINDS or not models.Role.of(self.team).exists():
            del self.fields["role"]
        if not self.instance.pk:
            del self.fields["size_budget"]

    def store(self, member: models.Member) -> None:
        # A prompt has no role, and its form hides that field.
        if self.instance.is_prompt or not (role := self.cleaned_data.get("role")):
            super().store(member)
        elif not add_template(member, role, self.instance):
            self.caveat = f"It is not in {role} yet, since that role has live agents. Publish it, then add it there."


class BlockForm(TemplateForm):
    kinds = BLOCK_KINDS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].help_text = "A block named tone is used as {{ context.tone }}."
