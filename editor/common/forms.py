import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import models
from django.forms.renderers import TemplatesSetting

from editor.common.lookups import is_number
from editor.models import Member, fields
from editor.models.field_texts import ChangedMeanwhile, FieldTexts, field_texts, fingerprints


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


class RecordsField(forms.ModelMultipleChoiceField[Any]):
    def clean(self, value: Any) -> Any:
        if not all(is_number(pk) for pk in self.prepare_value(value) or ()):
            raise ValidationError("Choose from the records that are listed.", code="invalid_choice")
        return super().clean(value)


def form_field(column: "models.Field[Any, Any]", **options: Any) -> forms.Field | None:
    """Return the form field for a model's column."""
    if isinstance(column, fields.Words):
        return WordsField(label=str(column.verbose_name).capitalize(), help_text=column.help_text)
    if isinstance(column, fields.Text):
        code = {"class": "code", "spellcheck": "false"} if isinstance(column, fields.JsonText) else {}
        options = {"strip": False, "widget": forms.Textarea({"rows": 3, **code}), **options}
    if isinstance(column, models.ManyToManyField):
        options = {"widget": forms.CheckboxSelectMultiple, "form_class": RecordsField, **options}
    if column.choices and column.blank:
        options = {"choices": [("", "None"), *column.flatchoices], **options}
    return column.formfield(**options)


class SharedForm(forms.ModelForm[Any]):
    """A form for something that several people may edit at once."""

    class Meta:
        formfield_callback = form_field

    def notice_changes(self) -> None:
        """Add the record's fingerprints as a hidden field, so that a save can tell whether someone else changed it."""
        seen = fingerprints(field_texts(self.instance))
        self.fields["seen"] = SeenField(initial=seen, required=False, widget=forms.HiddenInput)
        self.fields["pk"] = forms.IntegerField(initial=self.instance.pk, required=False, widget=forms.HiddenInput)

    def store(self, member: Member) -> None:
        try:
            self.act(member, self.cleaned_data.get("seen"))
        except ChangedMeanwhile as other:
            self._take_in(other)

    def act(self, member: Member, seen: FieldTexts | None) -> None:
        raise NotImplementedError

    @property
    def names_a_missing_record(self) -> bool:
        choices = (name for name, field in self.fields.items() if isinstance(field, forms.ModelChoiceField))
        return any(self.has_error(name, "invalid_choice") for name in choices)

    def _take_in(self, other: ChangedMeanwhile) -> None:
        """Copy someone else's change into the fields that this writer left alone, and flag those that both changed."""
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


@contextmanager
def errors_shown_in(form: forms.BaseForm) -> Iterator[None]:
    """Put an action's refusal beside the field that it names."""
    try:
        yield
    except ValidationError as refusal:
        for name, errors in refusal.update_error_dict({}).items():
            form.add_error(name if name in form.fields else None, ValidationError(errors))
