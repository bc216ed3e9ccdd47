"""The records and run details of a preview: above the preview itself, and saved under a name."""

from typing import Any

from django import forms

from editor.common.forms import SeenField
from editor.common.pickers import Picker
from editor.common.store import store_of
from editor.models import Declared, Header, Scenario, Team
from editor.models.fields import as_validation_error, json_object
from editor.models.scenarios import DECLARED, in_range, shaped_as_values
from editor.records.forms.base import RecordForm
from galley.records.json_fields import PlainSample
from galley.records.scenarios import SCENARIO
from galley.text import json_text, schemas
from galley.text.tidying import with_lf

PICKED = list(SCENARIO.links)


def _declared(team: Team) -> dict[str, list[Declared]]:
    return {group: list(model.of(team)) for group, model in DECLARED.items()}


class DeclaredField(forms.CharField):
    """A value for one of the team's own names, in place of its sample."""

    def __init__(self, declared: Declared, value: Any) -> None:
        self.sample = declared.declared_field("sample")
        is_text = isinstance(self.sample, PlainSample)
        attributes = {"aria-label": declared.path, "placeholder": declared.sample, "class": "" if is_text else "code"}
        # A header cannot hold a line break.
        widget = (
            forms.TextInput(attributes) if isinstance(declared, Header) else forms.Textarea(attributes | {"rows": 1})
        )
        shown = self.sample.dump(value)
        super().__init__(label=declared.path, initial=shown, required=False, strip=False, widget=widget)
        self.schema = declared.json_schema

    def clean(self, value: Any) -> Any:
        with as_validation_error():
            if (value := self.sample.parse(with_lf(super().clean(value)))) is not None:
                schemas.check_value(value, self.schema)
        return value


class NamesField(forms.CharField):
    """Names, one to a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return with_lf(super().clean(value)).split("\n") if value else []


class RunForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = Scenario
        fields = [name for name in SCENARIO.form_fields if name not in ("name", "slug")]
        widgets = {
            **dict.fromkeys(PICKED, Picker),
            "scheduled_at": forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        }

    def __init__(self, *args: Any, team: Team, **kwargs: Any) -> None:
        super().__init__(*args, team=team, **kwargs)
        for field in self.fields.values():
            if isinstance(field.widget, Picker):
                field.widget.point_at(team, field)
        # Validate these in the form too, since a preview uses the instance even when the model's checks fail.
        self.fields["scheduled_at"].validators = [in_range]
        self.fields["captured"].validators = [shaped_as_values]
        self.fields["inputs"].validators = [json_object]
        self.declared = store_of(team).cached(_declared)
        for group, rows in self.declared.items():
            given = json_text.load(getattr(self.instance, group)) or {}
            for row in rows:
                if not row.is_secret:
                    self.fields[f"{group}.{row.name}"] = DeclaredField(row, given.get(row.name))

    def declared_fields_shown(self) -> list[forms.BoundField]:
        return [self[name] for name, field in self.fields.items() if isinstance(field, DeclaredField)]

    def clean(self) -> None:
        for group, rows in self.declared.items():
            typed = {row.name: self.cleaned_data.get(f"{group}.{row.name}") for row in rows}
            given = {name: value for name, value in typed.items() if value is not None}
            setattr(self.instance, group, json_text.dump(given) if given else "")


class ScenarioForm(RunForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["slug"] = self.fields.pop("slug")


class ChoiceForm(RunForm):
    """The pickers above a preview. Its instance holds whatever was valid, so a half-typed value stops nothing."""

    scenario = forms.ModelChoiceField(Scenario.objects.all(), label="Scenario", required=False, widget=Picker)
    absent = NamesField(label="Left out", required=False, strip=False)
    # The marks of the saved scenario as it was when it was picked.
    scenario_seen = SeenField(required=False, widget=forms.HiddenInput)

    # The scenario's inputs are posted under this name, since the version's own `inputs` are in the same request.
    INPUT_VALUES = "input_values"

    def add_prefix(self, field_name: str) -> str:
        return self.INPUT_VALUES if field_name == "inputs" else field_name

    def clean(self) -> None:
        super().clean()
        if task := self.cleaned_data.get("task"):
            project = self.cleaned_data.get("project")
            self.cleaned_data["project"] = project if project and project.pk == task.project_id else task.project

    def as_posted(self) -> dict[str, str]:
        """Return the text of each input, as the browser would post it."""
        return {field.html_name: "" if field.value() is None else str(field.value()) for field in self}
