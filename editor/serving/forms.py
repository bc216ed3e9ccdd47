from typing import Any

from django import forms

from galley.serving.declarations import Declarations


class TrialForm(forms.Form):
    """The headers with which to try a fetcher. None is stored."""

    def __init__(self, data: Any, name: str, declarations: Declarations) -> None:
        super().__init__(data)
        fetcher = declarations.context_variables[name].fetcher
        for header in sorted(declarations.headers_in(fetcher.uses if fetcher else ())):
            declared = declarations.headers[header]
            widget = forms.PasswordInput({"autocomplete": "new-password"}) if declared.secret else forms.TextInput()
            self.fields[header] = forms.CharField(label=header, required=False, initial=declared.sample, widget=widget)
