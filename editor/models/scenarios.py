from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from editor.models.agents import Agent
from editor.models.base import Named, Record
from editor.models.capabilities import Ability
from editor.models.context_variables import ContextVariable
from editor.models.declarations import Declared, Header, Variable
from editor.models.fields import JsonObjectText, Line, Text, json_object
from editor.models.people import Member
from editor.models.projects import Project, Task
from editor.models.routines import Step
from editor.models.templates import Template
from galley.text import json_text
from renderer import FAMILIES, KINDS, RUN_KINDS

# The fields in which a scenario has values of its own for what a team declares.
DECLARED: dict[str, type[Declared]] = {"variables": Variable, "headers": Header, "context_variables": ContextVariable}


def _picked(model: type[Record], **options: Any) -> "models.ForeignKey[Any, Any]":
    return models.ForeignKey(model, models.SET_NULL, related_name="scenarios", null=True, blank=True, **options)


def in_range(time: datetime) -> None:
    if not 1970 <= time.year < 9999:
        raise ValidationError("Give a year from 1970 to 9998.")


def shaped_as_values(text: str) -> None:
    json_object(text)
    for name, value in (json_text.load(text) or {}).items():
        if ((name,) in FAMILIES or name == "$conversation") and not isinstance(value, dict):
            raise ValidationError(f"{name} must be an object.")


class Scenario(Named):
    """A choice of records and run details for the preview. The editor's current choice is an unsaved one."""

    run = models.CharField(
        max_length=20,
        choices={kind: KINDS[kind].label for kind in RUN_KINDS},
        blank=True,
        help_text="The kind of run in which system and developer templates and blocks are shown.",
    )
    project = _picked(Project)
    task = _picked(Task)
    agent = _picked(Agent)
    step = _picked(Step, verbose_name="routine step")
    ability = _picked(Ability, help_text="Plays that ability's sub-loop.")
    message = Text(blank=True)
    previous_output = Text(blank=True, help_text="The work that the gate judges.")
    criteria = Text(blank=True, help_text="Left blank, they are the routine step's.")
    scheduled_at = models.DateTimeField(
        "cron time", null=True, blank=True, validators=[in_range], help_text="In UTC. Left blank, this hour."
    )
    branch = Line(blank=True, help_text="Left blank, one is made up for a project with a repository.")
    work_dir = Line("worktree", max_length=500, blank=True)
    parent_task = Text("council's task", blank=True)
    subtask_description = Text("council subtask", blank=True)
    conversation_id = Line("conversation id", blank=True)
    parent_conversation_id = Line(
        "parent conversation id", blank=True, help_text="Plays a sub-agent that this conversation delegated to."
    )
    variables = JsonObjectText(blank=True)
    headers = JsonObjectText(blank=True)
    context_variables = JsonObjectText(blank=True)
    captured = JsonObjectText(
        "captured values",
        blank=True,
        validators=[shaped_as_values],
        help_text="A real render's values, in place of the samples.",
    )

    search_fields = ("name", "slug", "message")

    def clean(self) -> None:
        for header in self.team.header_set.filter(secret=True) if self.headers or self.captured else ():
            if f'"{header.name}"' in f"{self.headers}{self.captured}".lower():
                raise ValidationError({"headers": f"{header} is secret, so no value of it is stored."})
        if self.task and self.project and self.task.project_id != self.project.pk:
            raise ValidationError({"task": f"This task is in {self.task.project}, not in {self.project}."})


class RememberedChoice(models.Model):
    """What one person last picked above a template's preview."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    template = models.ForeignKey(Template, models.CASCADE, related_name="+")
    fields = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "template"], name="one_choice")]

    def __str__(self) -> str:
        return f"choice for {self.template}"
