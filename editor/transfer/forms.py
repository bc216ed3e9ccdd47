from typing import Any

from django import forms

from editor.models import Project, Team
from editor.transfer.syntaxes import TEXT_SYNTAXES
from editor.transfer.task_mapping import read_answers
from galley.folders.files import Files, read_file
from galley.records.templates import PROMPT_KINDS
from renderer import JINJA_OPTIONS

_NOT_CHOSEN = ("", "Not chosen")


class ImportForm(forms.Form):
    file = forms.FileField(help_text="A zip of a folder, or one file: a prompt, a spreadsheet, JSON or YAML.")
    project = forms.ChoiceField(required=False, help_text="For tasks whose file names none of your projects.")
    overwrite = forms.BooleanField(label="Overwrite newer work in Galley", required=False)
    kind = forms.ChoiceField(
        required=False,
        choices=[_NOT_CHOSEN, *PROMPT_KINDS.items()],
        help_text="For files of plain text. Without it, a .j2 file, or any with a syntax, becomes a prompt.",
    )
    syntax = forms.ChoiceField(
        required=False,
        choices=[_NOT_CHOSEN, *TEXT_SYNTAXES.items()],
        help_text="For .md and .txt files, which need this or a kind.",
    )
    jinja_options = forms.MultipleChoiceField(
        label="What your Jinja Environment turns on",
        required=False,
        choices={name: name for name in JINJA_OPTIONS},
        widget=forms.CheckboxSelectMultiple,
    )
    publish = forms.ChoiceField(label="Publish the templates", required=False)
    reason = forms.CharField(required=False, max_length=500, help_text="Why to publish although expectations fail.")
    declare = forms.BooleanField(label="Declare the unknown variables", required=False)
    map = forms.JSONField(required=False, widget=forms.HiddenInput, initial=dict)

    def __init__(self, *args: Any, team: Team) -> None:
        super().__init__(*args)
        fields: Any = self.fields
        fields["project"].choices = [_NOT_CHOSEN, *Project.active(team).values_list("slug", "name")]
        fields["publish"].choices = [("", "No"), *((label, f"To {label}") for label in team.label_names)]

    def read_files(self) -> Files:
        upload = self.cleaned_data["file"]
        return read_file(upload.name, upload)

    @property
    def choices(self) -> dict[str, Any]:
        plain = {name: value for name, value in self.cleaned_data.items() if name not in ("file", "map")}
        return plain | {"answers": read_answers(self.cleaned_data["map"] or {})}
