"""The types of record that share one set of pages. A new type needs a model, a form and a row here."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404

from editor.models import Archivable, Record, Team, Template
from editor.models.templates import BLOCK_KINDS
from editor.records.forms import types as forms
from editor.records.forms.base import RecordForm
from editor.records.forms.request_context import ContextVariableForm, EndpointForm, HeaderForm
from editor.records.forms.scenarios import ScenarioForm


@dataclass
class RecordType:
    form: type[RecordForm]
    about: str
    columns: tuple[str, ...] = ("description",)
    # Relations that are listed on a record's page.
    lists: tuple[str, ...] = ()
    # Types in one group share an entry in the sidebar.
    group: str = ""
    only: Q = field(default_factory=Q)
    noun: str = ""

    def __post_init__(self) -> None:
        self.model: type[Record] = self.form._meta.model
        self.plural = f"{self.noun}s" if self.noun else self.model.plural()
        self.section = self.plural if self.noun else self.model.section()
        self.noun = self.noun or self.model.noun()
        self.group = self.group or self.section
        self.archivable = issubclass(self.model, Archivable)

    def rows(self, team: Team, *, archived: bool = False) -> QuerySet[Any]:
        rows = self.model.of(team).exclude(self.model.in_use) if archived else self.model.active(team)
        return self.with_columns(rows.filter(self.only))

    def with_columns(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        related = [column.name for column in self.column_fields if column.is_relation]
        return rows.select_related(*related) if related else rows

    @property
    def column_fields(self) -> list[Any]:
        return [self.model._meta.get_field(name) for name in self.columns]

    @property
    def siblings(self) -> list["RecordType"]:
        return [other for other in TYPES.values() if other.group == self.group]


_TYPES = [
    RecordType(
        forms.TemplateForm,
        "A template is one message to the model, with variables that each run fills in. Shared pieces are blocks.",
        ("kind", "description", "tags", "latest"),
        only=~Q(kind__in=BLOCK_KINDS),
    ),
    RecordType(
        forms.BlockForm,
        "A block is a piece that templates share, used as {{ context.name }}.",
        ("kind", "description", "latest"),
        only=Q(kind__in=BLOCK_KINDS),
        noun="block",
    ),
    RecordType(
        ScenarioForm,
        "A scenario is a saved choice of records and run details. Save one from any template's preview.",
        ("run", "project", "task", "agent"),
        ("expectations",),
    ),
    RecordType(
        forms.ExpectationForm,
        "An expectation says what a template's rendered text must do in a scenario. A failing one stops publishing.",
        ("scenario", "template"),
        group="scenarios",
    ),
    RecordType(
        forms.ProjectForm,
        "A project gives prompts its name, repository, documents and memories.",
        ("description", "repo_url"),
        ("tasks", "scenarios", "documents", "memories"),
        group="projects",
    ),
    RecordType(
        forms.DocumentForm, "A document goes into its project's block.", ("project", "content"), group="projects"
    ),
    RecordType(
        forms.MemoryForm,
        "A memory is something that agents have learnt about a project.",
        ("category", "project"),
        group="projects",
    ),
    RecordType(
        forms.TaskForm,
        "A task fills the task variables of task, gate and cron templates.",
        ("project", "status", "priority", "type"),
        ("scenarios",),
    ),
    RecordType(
        forms.RoleForm,
        "A role holds the templates for each kind of run. Agents take a role, and work on any project.",
        lists=("agents",),
    ),
    RecordType(
        forms.AgentForm,
        "An agent is a role with a model and capabilities.",
        ("role", "model", "description"),
        ("scenarios", "delegations"),
    ),
    RecordType(
        forms.DelegationForm,
        "A delegation holds the headers that an agent hands to one of its delegates.",
        ("headers",),
        group="agents",
    ),
    RecordType(
        forms.RoutineForm,
        "A routine is a series of steps, some of which may be gates.",
        ("description", "is_active"),
        ("steps",),
    ),
    RecordType(forms.StepForm, "A step is one stage of a routine.", ("routine", "criteria"), group="routines"),
    RecordType(
        forms.AbilityForm,
        "An ability is a sub-loop with a prompt of its own, which an agent enters when its condition is met.",
        ("activation_condition",),
        ("agents",),
        "capabilities",
    ),
    RecordType(
        forms.SkillForm,
        "A skill is instructions that an agent carries.",
        ("instructions",),
        ("agents",),
        "capabilities",
    ),
    RecordType(
        forms.DomainForm,
        "A domain is a mode that a user switches an agent into with a command.",
        ("command", "category", "description"),
        ("agents",),
        "capabilities",
    ),
    RecordType(forms.McpServerForm, "An MCP server gives an agent tools.", lists=("agents",), group="capabilities"),
    RecordType(
        forms.VariableForm,
        "A team variable is a name of your own, such as customer_name, whose value each run brings.",
        ("description", "sample"),
        group="context",
    ),
    RecordType(
        HeaderForm,
        "A declared request header can be used as {{ headers.name }}.",
        ("description", "required", "secret", "sample"),
        group="context",
    ),
    RecordType(
        ContextVariableForm,
        "A context variable is JSON that Galley fetches for a request, used as {{ contextVariable.name }}.",
        ("description", "url"),
        group="context",
    ),
    RecordType(
        EndpointForm,
        "An endpoint is an OpenAI-compatible server, for the editor's Run tab.",
        ("url", "model_names"),
        group="settings",
    ),
]
TYPES = {record_type.section: record_type for record_type in _TYPES}


def type_at(section: str) -> RecordType:
    if section not in TYPES:
        raise Http404
    return TYPES[section]


def type_of(record: Record) -> RecordType:
    return TYPES["blocks" if isinstance(record, Template) and record.is_block else record.section()]
