"""What the editor page posts."""

from typing import Any

from django import forms

from editor.editing.typed_settings import fault_of
from editor.models import Endpoint, Team
from editor.models.fields import as_validation_error, cleaned
from galley.records.versions import SETTINGS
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


_SETTING = SourceField()


class WorkForm(forms.Form):
    """The text and its settings. The inputs and the config may be half typed, so only saving checks them."""

    source = SourceField()

    def clean(self) -> None:
        """Gather the settings under `settings`. One that was not sent is left out, and so stays as it is."""
        # They are not fields of the form, since it would copy each field on every keystroke.
        sent = {name: _SETTING.clean(self.data[name]) for name in SETTINGS if name in self.data}
        for name in sent.keys() & {"syntax", "options"}:
            with as_validation_error():
                sent[name] = cleaned(SETTINGS[name], sent[name] or SETTINGS[name].default or "")
        self.cleaned_data["settings"] = sent


class CompletionForm(WorkForm):
    caret = forms.IntegerField(min_value=0)


class SaveForm(WorkForm):
    base_version = forms.IntegerField(min_value=0)
    note = forms.CharField(required=False)
    key = forms.SlugField(required=False)


class MergeForm(SaveForm):
    # The version that the writer was asked about, and an answer for each clash with it, with spaces between.
    their_version = forms.IntegerField(required=False)
    answers = forms.RegexField(r"\A(?:(?:mine|theirs|both)(?: |\Z))*\Z", required=False)


class DraftForm(WorkForm):
    key = forms.SlugField(max_length=50)
    base_version = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    typed_at = forms.IntegerField(min_value=0, max_value=2**63 - 1)


class DiscardForm(forms.Form):
    key = forms.SlugField()
    typed_at = forms.IntegerField(min_value=0)
    is_own = forms.BooleanField(required=False)


class ModelRunForm(WorkForm):
    model = forms.CharField()
    production = forms.BooleanField(required=False)

    def __init__(self, data: Any, team: Team) -> None:
        super().__init__(data)
        self.team = team

    def clean(self) -> None:
        super().clean()
        for name, text in self.cleaned_data["settings"].items():
            if fault := fault_of(name, text):
                raise forms.ValidationError(f"{name.capitalize()}: {fault}")

    def clean_model(self) -> tuple[Endpoint, str]:
        slug, _, model = self.cleaned_data["model"].partition("/")
        endpoint = Endpoint.of(self.team).filter(slug=slug).first()
        if not endpoint or model not in endpoint.model_names:
            raise forms.ValidationError("That model is not set up any more. Reload the page.")
        return endpoint, model
