"""What the editor page posts."""

from typing import Any

from django import forms

from editor.models import Endpoint, Team
from editor.models.fields import validator_for
from galley.records.versions import SETTINGS
from galley.text.tidying import with_lf
from renderer import MAX_SOURCE_LENGTH, SYNTAXES


class SourceField(forms.CharField):
    def __init__(self) -> None:
        too_long = f"A template holds at most {MAX_SOURCE_LENGTH:,} characters, and this text has %(show_value)d."
        nul = "A template cannot hold a NUL character (U+0000)."
        messages = {"max_length": too_long, "null_characters_not_allowed": nul}
        super().__init__(required=False, strip=False, max_length=MAX_SOURCE_LENGTH, error_messages=messages)

    def to_python(self, value: Any) -> str:
        return with_lf(super().to_python(value) or "")


class WorkForm(forms.Form):
    """The text and its settings. The inputs and the config may be half typed, so only saving checks them."""

    source = SourceField()
    syntax = forms.ChoiceField(choices=SYNTAXES, required=False)
    options = forms.CharField(required=False, max_length=200, validators=[validator_for(SETTINGS["options"])])
    inputs = SourceField()
    config = SourceField()

    def clean(self) -> None:
        """Gather the settings under `settings`. One that was not sent is left out, and so stays as it is."""
        typed = {name: self.cleaned_data.pop(name, "") for name in SETTINGS}
        sent = {name: text or SETTINGS[name].default or "" for name, text in typed.items() if name in self.data}
        self.cleaned_data["settings"] = sent


class CompletionForm(WorkForm):
    caret = forms.IntegerField(min_value=0)


class SaveForm(WorkForm):
    base_version = forms.IntegerField(min_value=0)
    note = forms.CharField(required=False)
    key = forms.SlugField(required=False)


class DraftForm(WorkForm):
    key = forms.SlugField(max_length=50)
    base_version = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    typed_at = forms.IntegerField(min_value=0, max_value=2**63 - 1)


class DiscardForm(forms.Form):
    key = forms.SlugField()
    typed_at = forms.IntegerField(min_value=0)


class ModelRunForm(WorkForm):
    model = forms.CharField()
    production = forms.BooleanField(required=False)

    def __init__(self, data: Any, team: Team) -> None:
        super().__init__(data)
        self.team = team
        for name in ("inputs", "config"):
            self.fields[name].validators.append(validator_for(SETTINGS[name]))

    def clean_model(self) -> tuple[Endpoint, str]:
        slug, _, model = self.cleaned_data["model"].partition("/")
        endpoint = Endpoint.of(self.team).filter(slug=slug).first()
        if not endpoint or model not in endpoint.model_names:
            raise forms.ValidationError("That model is not set up any more. Reload the page.")
        return endpoint, model
