from typing import Any

from django import forms

from editor.models import Team, Version


class CommentForm(forms.Form):
    text = forms.CharField(required=False, strip=False)
    version = forms.ModelChoiceField(Version.objects.none(), required=False)
    line = forms.IntegerField(required=False, min_value=1, max_value=10_000_000)
    revision = forms.IntegerField(required=False)

    def __init__(self, *args: Any, team: Team) -> None:
        super().__init__(*args)
        self.fields["version"].queryset = Version.objects.filter(template__team=team)  # type: ignore[attr-defined]

    @property
    def comment(self) -> tuple[str, Version | None, int | None]:
        """The text, and where it belongs. The page always sends a version, which means nothing without a line."""
        if not self.is_valid():
            raise forms.ValidationError(self.errors.as_data())
        text, version, line = (self.cleaned_data[name] for name in ("text", "version", "line"))
        return text, version if line else None, line
