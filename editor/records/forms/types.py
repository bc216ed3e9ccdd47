"""One form for each type of record."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.urls import reverse

from editor import models
from editor.models.templates import BLOCK_KINDS
from editor.records.actions.changes import add_template
from editor.records.forms.base import RecordForm
from galley.serving.snapshots import SLOTS
from renderer import KINDS


class PlainTextWarning(RecordForm):
    """Warns, while typing, of a tag in a field that people take for a template."""

    plain_field: str

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields[self.plain_field]
        field.template_name = "records/plain_text_field.html"
        field.widget.attrs |= {
            "rows": 8,
            "hx-post": reverse("tag-warning", args=[self.team.slug]),
            "hx-params": self.plain_field,
            "hx-trigger": "input delay:200ms",
            "hx-target": "#tag-warning",
        }


class ProjectForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Project
        fields = ["name", "description", "working_dir", "repo_url", "target_branch", "metadata", "slug"]


class DocumentForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Document
        fields = ["name", "project", "content"]


class MemoryForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Memory
        fields = ["content", "category", "project"]


class TaskForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Task
        fields = [
            *("title", "project", "description", "acceptance_criteria"),
            *("status", "priority", "type", "complexity", "tags", "source", "slug"),
        ]


class RoleForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Role
        fields = ["name", "description", *SLOTS, "slug"]


class AgentForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Agent
        fields = [
            *("name", "description", "role", "model", "scopes"),
            *("abilities", "skills", "domains", "mcp_servers", "delegates", "slug"),
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        delegates: Any = self.fields["delegates"]
        delegates.queryset = delegates.queryset.exclude(pk=self.instance.pk)


class RoutineForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Routine
        fields = ["name", "description", "is_active", "slug"]


class StepForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Step
        fields = ["name", "routine", "criteria", "metadata", "slug"]


class AbilityForm(PlainTextWarning):
    plain_field = "prompt"

    class Meta(RecordForm.Meta):
        model = models.Ability
        fields = ["name", "activation_condition", "prompt", "slug"]


class SkillForm(PlainTextWarning):
    plain_field = "instructions"

    class Meta(RecordForm.Meta):
        model = models.Skill
        fields = ["name", "instructions", "slug"]


class DomainForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Domain
        fields = ["name", "description", "command", "category", "slug"]


class McpServerForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.McpServer
        fields = ["name", "description", "headers", "slug"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.check_as_typed("headers", "mcp_credential")


class DelegationForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Delegation
        fields = ["agent", "delegate", "headers"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.check_as_typed("headers", "delegation_header")


class VariableForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Variable
        fields = ["name", "description", "sample", "default", "schema"]


class TemplateForm(RecordForm):
    role = forms.ModelChoiceField(
        models.Role.objects.all(), label="Role", required=False, help_text="The role that will use it."
    )

    kinds: Sequence[str] = SLOTS

    class Meta(RecordForm.Meta):
        model = models.Template
        fields = ["name", "kind", "description", "tags", "size_budget"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(kind, f"{KINDS[kind].label}: {KINDS[kind].description}") for kind in self.kinds]
        self.fields["kind"] = forms.ChoiceField(choices=choices, widget=forms.RadioSelect)
        self.initial["kind"] = self.initial.get("kind") or self.kinds[0]
        self.fields["name"].disabled = self.fields["kind"].disabled = self.instance.is_fixed
        if self.instance.pk or self.kinds != SLOTS:
            del self.fields["role"]
        if not self.instance.pk:
            del self.fields["size_budget"]

    def store(self, member: models.Member) -> None:
        if role := self.cleaned_data.get("role"):
            add_template(member, role, self.instance)
        else:
            super().store(member)


class BlockForm(TemplateForm):
    kinds = BLOCK_KINDS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].help_text = "A block named tone is used as {{ context.tone }}."


class ExpectationForm(RecordForm):
    class Meta(RecordForm.Meta):
        model = models.Expectation
        fields = ["rule", "text", "size", "scenario", "template"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.pk and self.initial.get("template"):
            self.fields["template"].widget = forms.HiddenInput()
