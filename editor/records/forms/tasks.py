"""The form that changes several tasks at once."""

from typing import Any

from django import forms
from django.utils.text import capfirst

from editor.common.forms import WordsField
from editor.common.pickers import search_if_long
from editor.models import Project, Team
from galley.records.fields import Choice
from galley.records.projects import TASK
from galley.records.record_type import Fields
from galley.text.tidying import tidy_name

_AS_IT_IS = "Leave as it is"
_CHOICES = {name: field for name, field in TASK.fields.items() if isinstance(field, Choice)}


class ChangeTasksForm(forms.Form):
    def __init__(self, data: Any, team: Team) -> None:
        super().__init__(data)
        self.fields["project"] = forms.ModelChoiceField(
            Project.active(team),
            label="Move to",
            required=False,
            empty_label=_AS_IT_IS,
            error_messages={"invalid_choice": "That project is not there any more. Pick another."},
        )
        search_if_long(self.fields["project"], team)
        for name, field in _CHOICES.items():
            choices = [("", _AS_IT_IS), *field.options.items()]
            self.fields[name] = forms.ChoiceField(label=capfirst(TASK.label_of(name)), choices=choices, required=False)
        self.fields["add_tags"] = WordsField(max_length=2000)
        self.fields["remove_tags"] = WordsField(max_length=2000)

    def clean(self) -> None:
        if not (self.errors or self.values or self.tags("add_tags") or self.tags("remove_tags")):
            raise forms.ValidationError("Choose what to change.")

    @property
    def values(self) -> Fields:
        """The fields that every task is to get."""
        chosen = {name: self.cleaned_data[name] for name in _CHOICES if self.cleaned_data[name]}
        return chosen | {"project": project.key} if (project := self.cleaned_data["project"]) else chosen

    def tags(self, field: str) -> list[str]:
        return list(filter(None, map(tidy_name, self.cleaned_data[field])))
