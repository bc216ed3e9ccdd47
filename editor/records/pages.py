"""The list, page and form that each declared type of record gets."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from django.db.models import Q, QuerySet
from django.forms import modelform_factory
from django.http import Http404

from editor.models import Archivable, Member, Record, Team, Template
from editor.models.base import MODELS
from editor.records.forms.base import RecordForm
from editor.records.forms.declared import DeclaredForm
from editor.records.forms.expectations import ExpectationForm
from editor.records.forms.scenarios import ScenarioForm
from editor.records.forms.secrets import ContextVariableForm, EndpointForm, HandedHeadersForm, HeaderForm
from editor.records.forms.templates import BlockForm, TemplateForm
from galley.records import RECORD_TYPES
from galley.records.record_type import RecordType
from galley.records.templates import BLOCK_KINDS, TEMPLATE

# Any other type's form follows from its declaration alone.
_FORMS: Mapping[str, type[RecordForm]] = {
    "scenarios": ScenarioForm,
    "expectations": ExpectationForm,
    "team-variables": DeclaredForm,
    "headers": HeaderForm,
    "context-variables": ContextVariableForm,
    "endpoints": EndpointForm,
    "mcp-servers": HandedHeadersForm,
    "delegations": HandedHeadersForm,
}


class RecordPages:
    def __init__(
        self, declaration: RecordType, model: type[Record], form: type[RecordForm], only: Q | None = None
    ) -> None:
        """Set up the pages of one type. `only` picks its rows, where two types share a model."""
        self.declaration, self.model, self._only = declaration, model, only or Q()
        self.noun, self.plural, self.section = declaration.noun, declaration.plural, declaration.section
        self.group = declaration.group or self.section
        self.archivable = issubclass(model, Archivable)
        self.form = cast("type[RecordForm]", modelform_factory(model, form, declaration.form_fields))

    def rows(self, team: Team, *, archived: bool = False) -> QuerySet[Any]:
        rows = self.model.of(team).exclude(self.model.in_use) if archived else self.model.active(team)
        return self.with_columns(rows.filter(self._only))

    def with_columns(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        related = [column.name for column in self.column_fields if column.is_relation]
        return rows.select_related(*related) if related else rows

    @property
    def column_fields(self) -> list[Any]:
        return [self.model._meta.get_field(name) for name in self.declaration.columns]

    @property
    def siblings(self) -> list["RecordPages"]:
        return [other for other in TYPES.values() if other.group == self.group]


_BLOCK = replace(
    TEMPLATE,
    noun="block",
    plural="blocks",
    about="A block is a piece that templates share, used as {{ context.name }}.",
    columns=("kind", "description", "latest"),
)
TYPES = {
    "templates": RecordPages(TEMPLATE, Template, TemplateForm, ~Q(kind__in=BLOCK_KINDS)),
    "blocks": RecordPages(_BLOCK, Template, BlockForm, Q(kind__in=BLOCK_KINDS)),
} | {
    section: RecordPages(declaration, MODELS[section], _FORMS.get(section, RecordForm))
    for section, declaration in RECORD_TYPES.items()
    if declaration is not TEMPLATE
}


def readable_by(member: Member) -> dict[str, RecordPages]:
    return {section: each for section, each in TYPES.items() if member.level >= each.declaration.read_by}


def type_at(member: Member, section: str) -> RecordPages:
    if section not in TYPES:
        raise Http404
    member.require(TYPES[section].declaration.read_by)
    return TYPES[section]


def type_of(record: Record) -> RecordPages:
    return TYPES["blocks" if isinstance(record, Template) and record.is_block else record.section()]
