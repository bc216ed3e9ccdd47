"""An expectation's form. It tries the expectation first, since one that fails stops publishing."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from editor.common.store import store_of
from editor.common.templates import latest_blocks
from editor.models import Member
from editor.models.field_texts import FieldTexts
from editor.models.serialization import serialize
from editor.records.forms.base import RecordForm
from galley.proving.expectations import outcomes_of
from galley.serving.snapshots import TemplateSnapshot


class ExpectationForm(RecordForm):
    # It shows only once the form has said why the expectation fails.
    though_failing = forms.BooleanField(label="Save it although it fails", required=False, widget=forms.HiddenInput)
    # The unsaved text in the editor, where the form was opened from there.
    typed: TemplateSnapshot | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.pk and self.initial.get("template"):
            self.fields["template"].widget = forms.HiddenInput()
        if self.data.get("though_failing"):
            self._offer_to_save_anyway()

    def _offer_to_save_anyway(self) -> None:
        self.fields["though_failing"].widget = forms.CheckboxInput()

    def act(self, member: Member, seen: FieldTexts | None) -> None:
        self.instance.validate()
        store, template = store_of(self.team), self.instance.template
        snapshots = {**store.cached(latest_blocks), template.name: template.latest_snapshot}
        if self.typed:
            snapshots[self.typed.name] = self.typed
        (outcome,) = outcomes_of([serialize(self.instance)], store, snapshots[template.name], snapshots)
        if outcome.failure and not self.cleaned_data["though_failing"]:
            self._offer_to_save_anyway()
            raise ValidationError(f"This fails already, and would stop publishing. {outcome}")
        super().act(member, seen)
