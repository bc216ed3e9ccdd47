from django.db import models

from editor.models.base import Named, Slugged, stores
from editor.models.capabilities import Ability, Domain, McpServer, Skill
from editor.models.credentials import HandsOutCredential
from editor.models.templates import Template
from galley.records.agents import AGENT, DELEGATION, ROLE
from galley.records.templates import SLOTS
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


@stores(ROLE)
class Role(Named):
    system = _slot("system")
    developer = _slot("developer")
    task_task = _slot("task_task")
    chat_task = _slot("chat_task")
    gate_eval = _slot("gate_eval")
    cron_task = _slot("cron_task")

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


@stores(AGENT)
class Agent(Named):
    model: str
    role = models.ForeignKey(Role, models.RESTRICT, related_name="agents", null=True, blank=True)
    abilities = models.ManyToManyField(Ability, related_name="agents", blank=True)
    skills = models.ManyToManyField(Skill, related_name="agents", blank=True)
    domains = models.ManyToManyField(Domain, related_name="agents", blank=True)
    mcp_servers = models.ManyToManyField(McpServer, verbose_name="MCP servers", related_name="agents", blank=True)
    delegates = models.ManyToManyField(
        "self", verbose_name="may delegate to", symmetrical=False, related_name="delegators", blank=True
    )


@stores(DELEGATION)
class Delegation(Slugged, HandsOutCredential):
    """The headers that an agent hands to one of its delegates."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="delegations")
    delegate = models.ForeignKey(Agent, models.CASCADE, related_name="delegated")

    class Meta(Slugged.Meta):
        ordering = ["slug"]

    def __str__(self) -> str:
        return f"{self.agent} to {self.delegate}"

    @property
    def origin(self) -> str:
        return f"agent {self.agent_id} to agent {self.delegate_id}"

    @property
    def receiver(self) -> str:
        return f"the delegation from {self}"
