"""The base of every record's form."""

from typing import Any

from django import forms
from django.db.models import Q
from django.urls import reverse

from editor.common.forms import SharedForm
from editor.common.pickers import search_if_long
from editor.models import Member, Record, Team
from editor.models.field_texts import FieldTexts
from editor.records.actions.changes import save_record


class RecordForm(SharedForm):
    """A form whose choices are all from one team."""

    def __init__(self, *args: Any, team: Team, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.team = self.instance.team = team
        for name, field in self.fields.items():
            if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
                model: type[Record] = field.queryset.model
                # What the record points at stays a choice, even if it has been archived since.
                kept = getattr(self.instance, f"{name}_id", None)
                field.queryset = field.queryset.filter(
                    model.in_use | Q(pk=kept) if kept and model.in_use else model.in_use, team=team
                )
                field.error_messages["invalid_choice"] = f"That {model.noun()} is not there any more. Pick another."
                if field.empty_label is not None:
                    field.empty_label = "Pick one" if field.required else "None"

    def fit_to(self, member: Member) -> None:
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField):
                search_if_long(field, self.team)
        if not member.is_admin:
            for name in self.instance.admin_fields:
                del self.fields[name]

    def check_as_typed(self, name: str, kind: str) -> None:
        """Highlight and check a field template, as the editor does a prompt."""
        field: Any = self.fields[name]
        field.widget = forms.Textarea(
            {"rows": 1, "spellcheck": "false", "data-check": reverse("check-field", args=[self.team.slug, kind])}
        )
        field.template_name = "records/template_field.html"

    def act(self, member: Member, seen: FieldTexts | None) -> None:
        links = {field.name: self.cleaned_data[field.name] for field in self.instance._meta.many_to_many}
        save_record(member, self.instance, links, seen)
