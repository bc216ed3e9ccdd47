"""The forms of records that have to do with secrets."""

from typing import Any

from django import forms

from editor.models import Member
from editor.records.forms.base import RecordForm
from editor.records.forms.declared import DeclaredForm
from galley.text.headers import CREDENTIAL_NAMES, looks_like_a_credential


class HeaderForm(DeclaredForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.name:
            self.initial["secret"] = looks_like_a_credential(self.initial.get("name", ""))
            self.fields["name"].widget.attrs["data-secret-if"] = CREDENTIAL_NAMES


class CredentialForm(RecordForm):
    """A credential can be entered, replaced or removed, but is never shown."""

    credential = forms.CharField(
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="The whole value of the header below, such as Bearer and a key.",
    )
    remove_credential = forms.BooleanField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.credential:
            self.fields["credential"].widget.attrs["placeholder"] = "Stored. Leave it blank to keep it."
        else:
            del self.fields["remove_credential"]

    def fit_to(self, member: Member) -> None:
        super().fit_to(member)
        if not member.is_admin:
            del self.fields["credential"]
            self.fields.pop("remove_credential", None)

    def clean(self) -> None:
        typed = self.cleaned_data.get("credential")
        self.instance.new_credential = typed or ("" if self.cleaned_data.get("remove_credential") else None)

    @property
    def errors(self) -> Any:
        errors = super().errors
        if errors and "credential" in self.fields and self.data.get("credential") and "credential" not in errors:
            # The input comes back empty, and saving again would quietly leave it out.
            errors["credential"] = self.error_class(["Enter it again: it is never sent back to the browser."])
        return errors


class ContextVariableForm(CredentialForm, DeclaredForm):
    field_order = ["name", "description", "url", "method", "request_headers", "body", "credential", "remove_credential"]


class HandedHeadersForm(CredentialForm):
    """For an MCP server or a delegation."""

    field_order = ["name", "description", "agent", "delegate", "headers", "credential", "remove_credential"]


class EndpointForm(CredentialForm):
    field_order = ["name", "url", "credential", "remove_credential"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["credential"].label, self.fields["credential"].help_text = "Key", ""
