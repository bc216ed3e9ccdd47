from typing import Any

from django import forms

from editor.models import Project, Team
from editor.transfer.importing.plan import Options
from galley.folders.files import Files, read_file
from galley.records.templates import PROMPT_KINDS


class ImportForm(forms.Form):
    file = forms.FileField(help_text="A zip of a folder, or one CSV, XLSX, JSON, YAML, Markdown or text file.")
    project = forms.ChoiceField(required=False, help_text="For tasks whose file names none of your projects.")
    kind = forms.ChoiceField(required=False, choices={"": "None", **PROMPT_KINDS}, help_text="For plain prompts.")
    publish = forms.ChoiceField(label="Publish the templates", required=False)
    reason = forms.CharField(required=False, max_length=500, help_text="Why to publish although expectations fail.")
    declare = forms.BooleanField(label="Declare the unknown variables", required=False)
    overwrite = forms.BooleanField(label="Overwrite what has changed here since the export", required=False)

    def __init__(self, *args: Any, team: Team) -> None:
        super().__init__(*args)
        fields: Any = self.fields
        fields["project"].choices = [("", "None"), *Project.active(team).values_list("slug", "name")]
        fields["publish"].choices = [("", "No"), *((label, f"To {label}") for label in team.label_names)]

    def read_files(self) -> Files:
        upload = self.cleaned_data["file"]
        return read_file(upload.name, upload)

    def options(self, *, dry_run: bool) -> Options:
        chosen = {name: value for name, value in self.cleaned_data.items() if name not in ("file", "kind")}
        return Options(dry_run, **chosen)
