"""The list, page and form that each declared type of record gets."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from django.db.models import Q, QuerySet
from django.forms import modelform_factory
from django.http import Http404

from editor.models import Archivable, Expectation, Member, Record, Team, Template
from editor.models.base import MODELS
from editor.records.forms.agents import AgentForm, DelegationForm
from editor.records.forms.base import RecordForm
from editor.records.forms.declared import DeclaredForm
from editor.records.forms.expectations import ExpectationForm
from editor.records.forms.scenarios import ScenarioForm
from editor.records.forms.secrets import ContextVariableForm, EndpointForm, HandedHeadersForm, HeaderForm
from editor.records.forms.templates import BlockForm, TemplateForm
from editor.records.lists import template_states
from editor.records.lists.columns import Column, field_column, name_column
from editor.records.lists.filters import Filter, field_filter
from galley.records import RECORD_TYPES
from galley.records.fields import Choice
from galley.records.record_type import RecordType
from galley.records.templates import BLOCK_KINDS, PROMPT_KINDS, TEMPLATE

# Any other type's form follows from its declaration alone.
_FORMS: Mapping[str, type[RecordForm]] = {
    "agents": AgentForm,
    "delegations": DelegationForm,
    "scenarios": ScenarioForm,
    "expectations": ExpectationForm,
    "team-variables": DeclaredForm,
    "headers": HeaderForm,
    "context-variables": ContextVariableForm,
    "endpoints": EndpointForm,
    "mcp-servers": HandedHeadersForm,
}


@dataclass(frozen=True)
class _Extras:
    """What a list shows, and is filtered by, besides the type's own fields."""

    columns: Sequence[Column] = ()
    filters: Sequence[Filter] = ()
    # Gives each row of a page the `state` that those columns show.
    states_of: Callable[[Team, Sequence[Any]], Sequence[object]] | None = None


_EXTRAS: Mapping[type[Record], _Extras] = {
    Template: _Extras(template_states.COLUMNS, template_states.FILTERS, template_states.states_of),
    Expectation: _Extras([Column("state", "state", cell="records/table.html#expectation-state")]),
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
        extras = _EXTRAS.get(model, _Extras())
        self._states_of = extras.states_of
        self.name_column = name_column(model, self.noun)
        self.columns = [*(field_column(model, name) for name in declaration.columns), *extras.columns]
        self.sortable = {column.name: column for column in (self.name_column, *self.columns) if column.keys}
        # An address may also filter by a link that has no menu, as "See all" on a record's page does.
        by_field = (field_filter(declaration, model, name) for name in (*declaration.filters, *declaration.links))
        self.filters = {each.name: each for each in (*by_field, *extras.filters)}
        self.shown_filters = {*declaration.filters, *(each.name for each in extras.filters)}

    def rows(self, team: Team, *, archived: bool = False) -> QuerySet[Any]:
        rows = self.model.of(team).exclude(self.model.in_use) if archived else self.model.active(team)
        return self.with_columns(rows.filter(self._only))

    def with_columns(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        related = [name for name in self.declaration.columns if name in self.declaration.links]
        if self.model is Template:
            related.append("latest")
        return rows.select_related(*related) if related else rows

    def in_order(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """Sort as the model does, but where that is by name, without regard to case or the database's locale."""
        by_name = self.model._meta.ordering[0] == self.declaration.searched[0]  # type: ignore[index]
        return self.name_column.sort(rows.order_by("pk")) if by_name else rows

    def for_table(self, team: Team, pks: Sequence[int]) -> list[Any]:
        """Load these records, in this order, with all that their cells show."""
        loaded = self.with_columns(self.model.of(team)).in_bulk(pks)
        rows = [loaded[pk] for pk in pks if pk in loaded]  # One may have been deleted just now.
        if self._states_of:
            for row, state in zip(rows, self._states_of(team, rows), strict=True):
                row.state = state
        return rows

    @property
    def siblings(self) -> list["RecordPages"]:
        return [other for other in TYPES.values() if other.group == self.group]


def _of_kinds(kinds: Container[str], **changes: Any) -> RecordType:
    """Return the declaration of templates for a list that has only these kinds."""
    options = {kind: label for kind, label in PROMPT_KINDS.items() if kind in kinds}
    return replace(TEMPLATE, fields={**TEMPLATE.fields, "kind": Choice(options=options)}, **changes)


_TEMPLATE = _of_kinds(PROMPT_KINDS.keys() - BLOCK_KINDS)
_BLOCK = _of_kinds(
    BLOCK_KINDS,
    noun="block",
    plural="blocks",
    about="A block is a piece that templates share, used as {{ context.name }}.",
    columns=("kind", "description"),
)
TYPES = {
    "templates": RecordPages(_TEMPLATE, Template, TemplateForm, ~Q(kind__in=BLOCK_KINDS)),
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
