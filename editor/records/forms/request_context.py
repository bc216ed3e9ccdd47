"""Headers, context variables and their fetchers."""

from typing import Any

from django import forms

from editor import models
from editor.records.forms.base import RecordForm
from galley.serving.declarations import Declarations
from galley.serving.field_templates import CREDENTIAL_NAMES, looks_like_a_credential


class HeaderForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Header
        fields = ["name", "description", "secret", "required", "sample", "schema"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.pk:
            self.initial["secret"] = looks_like_a_credential(self.initial.get("name", ""))
            self.fields["name"].widget.attrs["data-secret-if"] = CREDENTIAL_NAMES


class CredentialForm(RecordForm):
    """A credential can be entered, replaced or removed, but is never shown."""

    credential = forms.CharField(required=False, widget=forms.PasswordInput({"autocomplete": "new-password"}))
    remove_credential = forms.BooleanField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.credential:
            self.fields["credential"].widget.attrs["placeholder"] = "Stored. Leave it blank to keep it."
        else:
            del self.fields["remove_credential"]

    def clean(self) -> None:
        typed = self.cleaned_data.get("credential")
        self.instance.new_credential = typed or ("" if self.cleaned_data.get("remove_credential") else None)

    @property
    def errors(self) -> Any:
        errors = super().errors
        if errors and self.data.get("credential") and "credential" not in errors:
            # The input comes back empty, and saving again would quietly leave it out.
            errors["credential"] = self.error_class(["Enter it again: it is never sent back to the browser."])
        return errors


class ContextVariableForm(CredentialForm):
    class Meta(RecordForm.Meta):
        model = models.ContextVariable
        fields = [
            *("name", "description", "url", "method", "request_headers", "body", "credential_header"),
            *("transform", "schema", "sample", "default", "only_with", "trigger", "timeout"),
        ]

    field_order = ["name", "description", "url", "method", "request_headers", "body", "credential", "remove_credential"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, kind in (("url", "fetcher_url"), ("request_headers", "fetcher_header"), ("body", "fetcher_body")):
            self.check_as_typed(name, kind)
        self.fields["credential"].help_text = "The whole value of the header below, such as Bearer and a key."
        self.fields["only_with"].help_text = "Variables such as headers.x-user-id, with commas between."
        for name in self.instance.value_fields:
            self.fields[name].widget.attrs["class"] = "code"


class EndpointForm(CredentialForm):
    class Meta(RecordForm.Meta):
        model = models.Endpoint
        fields = ["name", "url", "model_names", "has_developer_role"]

    field_order = ["name", "url", "credential", "remove_credential"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["credential"].label = "Key"


class TrialForm(forms.Form):
    """The headers with which to try a fetcher. None is stored."""

    def __init__(self, data: Any, name: str, declarations: Declarations) -> None:
        super().__init__(data)
        fetcher = declarations.context_variables[name].fetcher
        for header in sorted(declarations.headers_in(fetcher.uses if fetcher else ())):
            declared = declarations.headers[header]
            widget = forms.PasswordInput({"autocomplete": "new-password"}) if declared.secret else forms.TextInput()
            self.fields[header] = forms.CharField(label=header, required=False, initial=declared.sample, widget=widget)
