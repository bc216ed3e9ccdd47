from typing import Any

from django.db import models

from editor.models.agents import Agent
from editor.models.base import Named, Record, stores
from editor.models.capabilities import Ability
from editor.models.context_variables import ContextVariable
from editor.models.declarations import Declared, Header, Variable
from editor.models.fields import validator_for
from editor.models.people import Member
from editor.models.projects import Project, Task
from editor.models.routines import Step
from editor.models.templates import Template
from galley.records.scenarios import SCENARIO

# The fields in which a scenario has values of its own for what a team declares.
DECLARED: dict[str, type[Declared]] = {"variables": Variable, "headers": Header, "context_variables": ContextVariable}


def _picked(model: type[Record], **options: Any) -> "models.ForeignKey[Any, Any]":
    return models.ForeignKey(model, models.SET_NULL, related_name="scenarios", null=True, blank=True, **options)


in_range = validator_for(SCENARIO.fields["scheduled_at"])
shaped_as_values = validator_for(SCENARIO.fields["captured"])


@stores(SCENARIO)
class Scenario(Named):
    """A choice of records and run details. The editor's pickers make an unsaved one."""

    project = _picked(Project)
    task = _picked(Task)
    agent = _picked(Agent)
    step = _picked(Step, verbose_name="routine step")
    ability = _picked(Ability, help_text="Plays that ability's sub-loop.")
    run: str
    absent: list[str]
    headers: str
    captured: str


class RememberedChoice(models.Model):
    """What one person last picked above a template's preview."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    template = models.ForeignKey(Template, models.CASCADE, related_name="+")
    fields = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "template"], name="one_choice")]

    def __str__(self) -> str:
        return f"choice for {self.template}"
