import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import models
from django.db.models import Q
from django.forms.renderers import TemplatesSetting
from django.urls import reverse

from editor.common.pickers import search_if_long
from editor.models import Member, Record, Team, fields
from editor.models.snapshots import ChangedMeanwhile, Snapshot, fingerprints, snapshot
from editor.records.actions.changes import save_record


class Renderer(TemplatesSetting):
    form_template_name = "common/forms/form.html"
    field_template_name = "common/forms/field.html"


class WordsField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(
            **{"required": False, **options, "help_text": options.get("help_text") or "With commas between."}
        )

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return str(super().clean(value)).split(",")


class SeenField(forms.JSONField):
    def clean(self, value: Any) -> Any:
        seen = super().clean(value)
        return seen if isinstance(seen, dict) else None


def form_field(column: "models.Field[Any, Any]", **options: Any) -> forms.Field | None:
    """The input for each of Galley's column types."""
    if isinstance(column, fields.Words):
        return WordsField(label=str(column.verbose_name).capitalize())
    if isinstance(column, fields.Text):
        code = {"class": "code", "spellcheck": "false"} if isinstance(column, fields.JsonText) else {}
        options = {"strip": False, "widget": forms.Textarea({"rows": 3, **code}), **options}
    if isinstance(column, models.ManyToManyField):
        options = {"widget": forms.CheckboxSelectMultiple, **options}
    if column.choices and column.blank:
        options = {"choices": [("", "None"), *column.flatchoices], **options}
    return column.formfield(**options)


class SharedForm(forms.ModelForm[Any]):
    """A form for something that several people may edit at once."""

    class Meta:
        formfield_callback = form_field

    def notice_changes(self) -> None:
        """Carry what the record is now, so that a save can tell whether someone else has changed it."""
        seen = fingerprints(snapshot(self.instance))
        self.fields["seen"] = SeenField(initial=seen, required=False, widget=forms.HiddenInput)
        self.fields["pk"] = forms.IntegerField(initial=self.instance.pk, required=False, widget=forms.HiddenInput)

    def store(self, member: Member) -> None:
        try:
            self.act(member, self.cleaned_data.get("seen"))
        except ChangedMeanwhile as other:
            self._take_in(other)

    def act(self, member: Member, seen: Snapshot | None) -> None:
        raise NotImplementedError

    def _take_in(self, other: ChangedMeanwhile) -> None:
        """Show their change in the fields that this writer left alone, and beside those that both changed."""
        data: Any = self.data.copy()  # type: ignore[attr-defined]
        self.data = data
        data["seen"] = json.dumps(fingerprints(other.stored))
        errors: dict[str, str] = {
            NON_FIELD_ERRORS: "Someone changed this while you were editing. Check it, and save again."
        }
        for name in other.theirs & self.fields.keys():
            if name in other.mine:
                errors[name] = f"You both changed this. Theirs is: {other.stored[name] or '(blank)'}"
            else:
                value = self.fields[name].prepare_value(self.initial[name])
                data.setlist(name, value if isinstance(value, list) else ["" if value is None else value])
                self[name].help_text = "This now holds their change."
        raise ValidationError(errors)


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

    def act(self, member: Member, seen: Snapshot | None) -> None:
        links = {field.name: self.cleaned_data[field.name] for field in self.instance._meta.many_to_many}
        save_record(member, self.instance, links, seen)

    @property
    def names_a_missing_record(self) -> bool:
        choices = (name for name, field in self.fields.items() if isinstance(field, forms.ModelChoiceField))
        return any(self.has_error(name, "invalid_choice") for name in choices)


@contextmanager
def errors_shown_in(form: forms.BaseForm) -> Iterator[None]:
    """Put an action's refusal beside the field that it names."""
    try:
        yield
    except ValidationError as refusal:
        for name, errors in refusal.update_error_dict({}).items():
            form.add_error(name if name in form.fields else None, ValidationError(errors))
