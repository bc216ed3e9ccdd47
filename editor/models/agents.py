from django.core.exceptions import ValidationError
from django.db import models

from editor.models.base import Named, Slugged
from editor.models.capabilities import Ability, Domain, McpServer, Skill
from editor.models.fields import HeaderLines, Line, Text, Words
from editor.models.people import Level
from editor.models.templates import Template
from galley.serving.field_templates import FieldTemplate, header_fields, read_header_lines
from galley.serving.snapshots import SLOTS
from renderer import KINDS, RUN_KINDS


def _slot(kind: str) -> "models.ForeignKey[Template | None, Template | None]":
    return models.ForeignKey(
        Template,
        models.RESTRICT,
        verbose_name=f"{KINDS[kind].label.lower()} template",
        related_name=f"{kind}_roles",
        limit_choices_to={"kind": kind},
        null=True,
        blank=True,
    )


class Role(Named):
    description = Text(blank=True)
    system = _slot("system")
    developer = _slot("developer")
    task_task = _slot("task_task")
    chat_task = _slot("chat_task")
    gate_eval = _slot("gate_eval")
    cron_task = _slot("cron_task")

    feeds = ("role_local",)

    def clean(self) -> None:
        for template in self.templates:
            if template.archived:
                raise ValidationError({template.kind: f"{template} is archived."})

    @property
    def templates(self) -> list[Template]:
        return [getattr(self, kind) for kind in self.template_ids]

    @property
    def template_ids(self) -> dict[str, int]:
        """The filled slots, by kind."""
        return {kind: pk for kind in SLOTS if (pk := getattr(self, f"{kind}_id"))}

    @property
    def runs(self) -> list[str]:
        """The kinds of run that this role has templates for."""
        return [kind for kind in self.template_ids if kind in RUN_KINDS]


class Agent(Named):
    description = Text(blank=True)
    model = Line(blank=True, help_text="The model's name at its provider.")
    role = models.ForeignKey(Role, models.RESTRICT, related_name="agents", null=True, blank=True)
    scopes = Words("platform scopes")
    abilities = models.ManyToManyField(Ability, related_name="agents", blank=True)
    skills = models.ManyToManyField(Skill, related_name="agents", blank=True)
    domains = models.ManyToManyField(Domain, related_name="agents", blank=True)
    mcp_servers = models.ManyToManyField(McpServer, verbose_name="MCP servers", related_name="agents", blank=True)
    delegates = models.ManyToManyField(
        "self", verbose_name="may delegate to", symmetrical=False, related_name="delegators", blank=True
    )

    feeds = ("agent", "available")


class Delegation(Slugged):
    """The headers that an agent hands to one of its delegates."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="delegations")
    delegate = models.ForeignKey(Agent, models.CASCADE, related_name="delegated")
    headers = HeaderLines()

    parent_field = "agent"
    search_fields = ("slug", "headers")
    level_to_edit = Level.ADMIN

    class Meta(Slugged.Meta):
        ordering = ["slug"]

    def __str__(self) -> str:
        return f"{self.agent} to {self.delegate}"

    def clean(self) -> None:
        if not (self.agent_id and self.delegate_id):
            return
        twins = Delegation.objects.filter(agent=self.agent, delegate=self.delegate)
        if twins.exclude(pk=self.pk).exists():
            raise ValidationError({"delegate": f"There are headers for {self} already."})
        if not twins.exists() and not self.agent.delegates.contains(self.delegate):
            raise ValidationError({"delegate": f"First let {self.agent} delegate to {self.delegate}, in its own form."})

    def field_templates(self) -> dict[str, list[FieldTemplate]]:
        named = header_fields(read_header_lines(self.headers), "delegation_header", f"Delegation {self}")
        return {"headers": list(named.values())}
