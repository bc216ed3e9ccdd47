"""What the editor page posts."""

from typing import Any

from django import forms

from editor.common.forms import form_field
from editor.models import Draft, Endpoint, Team
from editor.models.fields import json_object
from galley.text.tidying import with_lf
from renderer import MAX_SOURCE_LENGTH


class SourceField(forms.CharField):
    def __init__(self) -> None:
        too_long = f"A template holds at most {MAX_SOURCE_LENGTH:,} characters, and this text has %(show_value)d."
        nul = "A template cannot hold a NUL character (U+0000)."
        messages = {"max_length": too_long, "null_characters_not_allowed": nul}
        super().__init__(required=False, strip=False, max_length=MAX_SOURCE_LENGTH, error_messages=messages)

    def to_python(self, value: Any) -> str:
        return with_lf(super().to_python(value) or "")


class SourceForm(forms.Form):
    source = SourceField()


class CompletionForm(SourceForm):
    caret = forms.IntegerField(min_value=0)


class SaveForm(SourceForm):
    config = SourceField()
    base_version = forms.IntegerField(min_value=0)
    note = forms.CharField(required=False)
    key = forms.SlugField(required=False)


class DraftForm(forms.ModelForm[Draft]):
    source = SourceField()

    class Meta:
        model = Draft
        fields = ["key", "source", "config", "base_version", "typed_at"]
        formfield_callback = form_field


class DiscardForm(forms.Form):
    key = forms.SlugField()
    typed_at = forms.IntegerField(min_value=0)


class ModelRunForm(SourceForm):
    config = SourceField()
    model = forms.CharField()
    production = forms.BooleanField(required=False)

    def __init__(self, data: Any, team: Team) -> None:
        super().__init__(data)
        self.team = team
        self.fields["config"].validators.append(json_object)

    def clean_model(self) -> tuple[Endpoint, str]:
        slug, _, model = self.cleaned_data["model"].partition("/")
        endpoint = Endpoint.of(self.team).filter(slug=slug).first()
        if not endpoint or model not in endpoint.model_names:
            raise forms.ValidationError("That model is not set up any more. Reload the page.")
        return endpoint, model
