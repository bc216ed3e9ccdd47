"""What saving, copying or removing a record of each type entails, beyond its declared checks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils.text import capfirst

from editor.common.activity import Verb, log
from editor.common.store import store_of
from editor.common.templates import roles_of
from editor.models import (
    Agent,
    ContextVariable,
    Document,
    Endpoint,
    Member,
    Ordered,
    Project,
    Record,
    Role,
    Routine,
    Step,
    Task,
    Template,
    Variable,
)
from editor.models.agents import Delegation
from editor.models.base import raise_faults
from editor.models.capabilities import McpServer
from editor.models.credentials import Credentialed
from editor.models.declarations import Declared, Header
from editor.models.field_texts import differences, field_texts
from editor.models.fields import as_validation_error
from editor.models.projects import Memory
from editor.models.relations import consequences_of_deleting
from editor.publishing.affected import AffectedTemplates
from editor.publishing.served import Scope
from editor.records import scenarios, secrets
from editor.records.narrowing import check_callers
from galley.records import WITH_FIELD_TEMPLATES
from galley.records.templates import STANDING_KINDS
from galley.serving.context_variables import check_for_cycle
from galley.serving.store import field_template_errors
from renderer import REQUEST_ROOTS

R = TypeVar("R", bound=Record)
_unchecked: ContextVar[set[Template] | None] = ContextVar("unchecked", default=None)


@dataclass(frozen=True)
class Rules(Generic[R]):
    # A save rule gets the member, the stored record (None for a new one) and the record being saved.
    before_save: Sequence[Callable[[Member, R | None, R], None]] = ()
    after_save: Sequence[Callable[[Member, R | None, R], None]] = ()
    before_remove: Sequence[Callable[[Member, R], None]] = ()
    after_remove: Sequence[Callable[[Member, R], None]] = ()
    # Takes the original and its saved copy, and returns the parts to copy with it.
    parts: Callable[[R, R], Iterable[Record]] = lambda original, copy: ()
    scope: Callable[[R], Scope] = lambda record: Scope()


def refuse_archived_project(member: Member, stored: object, part: Document | Memory | Task) -> None:
    if part.project.archived:
        raise ValidationError({"project": f"{part.project} is archived. Restore it first."})


def _place_last(member: Member, stored: Ordered | None, part: Ordered) -> None:
    if not stored or stored.parent != part.parent:
        part.position = part.siblings.aggregate(last=Max("position", default=0))["last"] + 1


def _bind_credential(member: Member, stored: object, record: Credentialed) -> None:
    record.bind_credential()


def _follow_moved_task(member: Member, stored: Task | None, task: Task) -> None:
    if stored and stored.project_id != task.project_id:
        scenarios.follow_moved_tasks(member)


def _follow_new_name(member: Member, stored: Declared | None, declared: Declared) -> None:
    if stored and stored.name != declared.name:
        scenarios.follow_new_name(member, declared, stored.name)


def _forget_values_once_secret(member: Member, stored: Header | None, header: Header) -> None:
    if header.secret and not (stored and stored.secret and stored.name == header.name):
        secrets.forget_values_of(header)


def _check_users_after_save(member: Member, stored: Declared | None, declared: Declared) -> None:
    def outline(record: Declared) -> tuple[object, ...]:
        return record.name, record.json_schema, record.is_secret

    if not stored or outline(stored) != outline(declared):
        _check_users(member, *filter(None, (stored, declared)))


def _check_users(member: Member, *states: Declared) -> None:
    """Refuse a change to a declared name that gives a published template, or any field template, an error."""
    AffectedTemplates(member.team, names=[name for state in states for name in state.used_as]).require_no_errors()
    if any(state.path.partition(".")[0] in REQUEST_ROOTS for state in states):
        store = store_of(member.team)
        broken = [
            f"{capfirst(record_type.noun)} {row[record_type.key]}, {record_type.label_of(field)}: {message}"
            for record_type in WITH_FIELD_TEMPLATES
            for row in store.rows(record_type.section)
            for field, message in field_template_errors(store, record_type, row)
        ]
        if broken:
            raise ValidationError(["This would break a field that uses it.", *broken])


def _refuse_fetcher_cycle(member: Member, stored: object, variable: ContextVariable) -> None:
    with as_validation_error():
        check_for_cycle(store_of(member.team).declarations)


def _keep_name_and_kind(member: Member, stored: Template | None, template: Template) -> None:
    if not stored:
        return
    for field in ("name", "kind"):
        if getattr(stored, field) != getattr(template, field) and stored.is_fixed:
            which = "A built-in block" if stored.is_builtin else "Once published or under review, a template"
            raise ValidationError({field: f"{which} keeps its {field}."})
    if stored.kind != template.kind and (roles := roles_of(stored)):
        raise ValidationError({"kind": f"Take it out of the role {', '.join(map(str, roles))} first."})


def _refuse_published(member: Member, template: Template) -> None:
    if template.is_builtin:
        raise ValidationError("A built-in block cannot be archived. Reset it instead.")
    labels = [label.name for label in template.labels.all()]
    for label in labels:
        AffectedTemplates(member.team, label, {template: None}).require_no_errors()
    if labels:
        raise ValidationError(f"{template} is published as {', '.join(labels)}. Remove that in its history first.")


def _refuse_archived_templates(member: Member, stored: object, role: Role) -> None:
    raise_faults((template.kind, f"{template} is archived.") for template in role.templates if template.archived)


def _check_standing_templates(member: Member, stored: Role | None, role: Role) -> None:
    """Check the system and developer templates again, since a role's kinds of run decide what is in their scope."""
    if not stored or stored.template_ids != role.template_ids:
        templates = [*(stored.templates if stored else ()), *role.templates]
        with checking_roles_together(member) as unchecked:
            unchecked.update(template for template in templates if template.kind in STANDING_KINDS)


@contextmanager
def checking_roles_together(member: Member) -> Iterator[set[Template]]:
    """Yield the templates to check as the outermost such block ends, which must be inside the transaction."""
    if (unchecked := _unchecked.get()) is not None:
        yield unchecked
        return
    token = _unchecked.set(unchecked := set())
    try:
        yield unchecked
    finally:
        _unchecked.reset(token)
    if unchecked:
        AffectedTemplates(member.team, templates=unchecked).require_no_errors()


def _check_templates_left(member: Member, role: Role) -> None:
    _check_standing_templates(member, None, role)


def _scope_of_role(role: Role) -> Scope:
    agents = role.agents.values_list("slug", flat=True) if role.pk else ()
    return Scope(frozenset(agents), frozenset(template.name for template in role.templates))


def _scope_of_agent(agent: Agent) -> Scope:
    templates = agent.role.templates if agent.role else ()
    return Scope(frozenset([agent.slug] if agent.pk else ()), frozenset(map(str, templates)), agent.role_id)


def _refuse_own_delegate(member: Member, stored: object, delegation: Delegation) -> None:
    if delegation.agent == delegation.delegate:
        raise ValidationError({"delegate": f"{delegation.agent} cannot be linked to itself."})


def _link_delegate(member: Member, stored: Delegation | None, delegation: Delegation) -> None:
    """Make an agent a delegate when it is given headers, except in an import: exports hold former delegates too."""
    agent, delegate = delegation.agent, delegation.delegate
    is_new = not stored or (stored.agent, stored.delegate) != (agent, delegate)
    if is_new and not member.is_importing and not agent.delegates.contains(delegate):
        before = field_texts(agent)
        agent.delegates.add(delegate)
        log(member, Verb.CHANGED, agent, differences(Agent, before, field_texts(agent)))


def refuse_if_in_use(record: Record) -> None:
    if in_the_way := consequences_of_deleting(record).in_the_way:
        raise ValidationError(f"{record} is in use by the {' and the '.join(map(str, in_the_way))}.")


_RULES: dict[type[Record], Rules[Any]] = {
    # A copy of a project gets its documents and memories, but not its tasks.
    Project: Rules[Project](parts=lambda project, copy: [*project.documents.all(), *project.memories.all()]),
    Document: Rules[Document](before_save=[refuse_archived_project]),
    Memory: Rules[Memory](before_save=[refuse_archived_project, _place_last]),
    Task: Rules[Task](before_save=[refuse_archived_project], after_save=[_follow_moved_task]),
    Routine: Rules[Routine](parts=lambda routine, copy: routine.steps.all()),
    Step: Rules[Step](before_save=[_place_last]),
    Template: Rules[Template](before_save=[_keep_name_and_kind], before_remove=[_refuse_published]),
    Role: Rules[Role](
        before_save=[_refuse_archived_templates],
        after_save=[_check_standing_templates],
        after_remove=[_check_templates_left],
        scope=_scope_of_role,
    ),
    Agent: Rules[Agent](
        parts=lambda agent, copy: agent.delegations.filter(delegate__in=copy.delegates.all()), scope=_scope_of_agent
    ),
    Delegation: Rules[Delegation](before_save=[_refuse_own_delegate, _bind_credential], after_save=[_link_delegate]),
    McpServer: Rules[McpServer](before_save=[_bind_credential]),
    Variable: Rules[Variable](
        after_save=[_check_users_after_save, check_callers, _follow_new_name], after_remove=[_check_users]
    ),
    Header: Rules[Header](
        after_save=[_check_users_after_save, check_callers, _follow_new_name, _forget_values_once_secret],
        after_remove=[_check_users],
    ),
    ContextVariable: Rules[ContextVariable](
        before_save=[_bind_credential],
        after_save=[_check_users_after_save, _refuse_fetcher_cycle, check_callers, _follow_new_name],
        after_remove=[_check_users],
    ),
    Endpoint: Rules[Endpoint](before_save=[_bind_credential]),
}


def rules_for(record: R) -> Rules[R]:
    return _RULES.get(type(record)) or Rules()
