"""What keeps a change to a record from breaking, or slipping past the review of, what is published."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter

from django.core.exceptions import ValidationError

from editor.common.refusals import LEVEL_TOO_LOW
from editor.common.store import store_of
from editor.common.templates import roles_of
from editor.models import (
    Agent,
    ContextVariable,
    Declared,
    Delegation,
    Header,
    McpServer,
    Member,
    Record,
    Role,
    Template,
)
from editor.models.field_texts import FieldTexts
from editor.publishing.affected import AffectedTemplates, WouldBreak
from editor.publishing.queries import labels_of_role
from galley.serving.context_variables import dependencies
from galley.serving.labels import PRODUCTION
from galley.serving.selection import playing_role
from galley.serving.snapshots import SLOTS, STANDING_KINDS


def check_change(member: Member, stored: Record, changed: Record | None) -> None:
    """Before a stored record is changed, or removed (None)."""
    if isinstance(stored, Template):
        _check_template(stored, changed if isinstance(changed, Template) else None)
    elif isinstance(stored, Role) and isinstance(changed, Role):
        _check_slots(member, stored, changed)
    elif isinstance(stored, Agent):
        new = changed if isinstance(changed, Agent) else Agent()
        # Callers ask for an agent by its slug, so freeing that is another way to give them a different role.
        if (stored.role, stored.slug) != (new.role, new.slug):
            labels = labels_of_role(stored.role) | labels_of_role(new.role)
            _require_bypass(member, labels, "role", "The role and slug of an agent with published prompts")
        if new.role and stored.role != new.role and PRODUCTION in labels_of_role(stored.role):
            for template in (each for each in new.role.templates if not _is_live(each)):
                raise ValidationError({"role": f"Publish {template} to production first: {stored} would get it."})


def check_published(member: Member, *states: Record | None) -> None:
    """After a change, with the record as it was and as it is: what is published must still have no errors."""
    names = [name for state in states if isinstance(state, Declared) for name in state.used_as]
    roles = [state for state in states if isinstance(state, Role)]
    standing = [template for role in roles for template in role.templates if template.kind in STANDING_KINDS]
    if (names or standing) and (faults := AffectedTemplates(member.team, names=names, templates=standing).faults()):
        raise WouldBreak(faults)


def _require_bypass(member: Member, labels: set[str], field: str, what: str) -> None:
    level = member.team.level_to_bypass(labels)
    if member.level < level:
        message = f"{what} can be changed only at the {level.label.lower()} level or above."
        raise ValidationError({field: ValidationError(message, code=LEVEL_TOO_LOW)})


def _check_slots(member: Member, stored: Role, changed: Role) -> None:
    labels = labels_of_role(stored)
    for kind in SLOTS:
        old, new = getattr(stored, kind), getattr(changed, kind)
        if old == new:
            continue
        _require_bypass(member, labels, kind, "The templates of a published role")
        is_sent = _is_live(old) or (kind in STANDING_KINDS and PRODUCTION in labels)
        if new and is_sent and not _is_live(new) and stored.agents.exists():
            raise ValidationError(
                {kind: f"Publish {new} to production first: {stored} has agents, which would get it."}
            )


def _is_live(template: Template | None) -> bool:
    return template is not None and template.labels.filter(name=PRODUCTION).exists()


def _check_template(stored: Template, changed: Template | None) -> None:
    if changed is None:
        return _check_archiving(stored)
    for field in ("name", "kind"):
        if getattr(stored, field) != getattr(changed, field) and stored.is_fixed:
            which = "A built-in block" if stored.is_builtin else "Once published or under review, a template"
            raise ValidationError({field: f"{which} keeps its {field}."})
    if stored.kind != changed.kind and (roles := roles_of(stored)):
        raise ValidationError({"kind": f"Take it out of the role {', '.join(map(str, roles))} first."})
    return None


def _check_archiving(template: Template) -> None:
    if template.is_builtin:
        raise ValidationError("A built-in block cannot be archived. Reset it instead.")
    labels = [label.name for label in template.labels.all()]
    if faults := [
        fault for label in labels for fault in AffectedTemplates(template.team, label, {template: None}).faults()
    ]:
        raise WouldBreak(faults)
    if labels:
        raise ValidationError(f"{template} is published as {', '.join(labels)}. Remove that in its history first.")


def check_admin_fields(member: Member, record: Record, before: FieldTexts, after: FieldTexts) -> None:
    for name in record.admin_fields:
        if before.get(name, "") != after[name] and not member.is_admin:
            raise ValidationError({name: ValidationError("Only an admin can change this.", code=LEVEL_TOO_LOW)})


def check_may_edit(member: Member, records: Iterable[Record], doing: str) -> None:
    """Copying or deleting a record copies or deletes all that it holds."""
    for record in records:
        if not member.is_admin and (
            record.level_to_edit > member.level or any(getattr(record, name) for name in record.admin_fields)
        ):
            raise ValidationError(f"Only an admin can {doing}, since it has header templates.", code=LEVEL_TOO_LOW)


@contextmanager
def keeping_roles_known(member: Member, record: Record) -> Iterator[None]:
    """Around a save. Rendered with no agent, a template is given its role only while that is beyond doubt."""
    role = record.role if isinstance(record, Agent) else record
    templates = role.templates if isinstance(role, Role) and not member.is_admin else []

    def with_a_role() -> set[Template]:
        store = store_of(member.team)
        return {each for each in templates if playing_role(store, None, each.name, each.kind)}

    before = with_a_role()
    yield
    for template in before - with_a_role():
        users = AffectedTemplates(member.team, names=["role_local"])
        served = {label.name: users.touched(label.name) for label in template.labels.all()}
        labels = {label for label, snapshots in served.items() if any(each.name == template.name for each in snapshots)}
        what = f"{template} is published, and uses role_local. Which roles and agents have it"
        _require_bypass(member, labels, "role" if isinstance(record, Agent) else template.kind, what)


def check_field_templates(member: Member, record: Record) -> None:
    """After a change: no field template has an error, and no fetcher waits for itself."""
    own = record.field_templates() if record.pk else {}
    if not own and not isinstance(record, Header | ContextVariable):
        return
    declarations = store_of(member.team).declarations
    catalog = declarations.catalog()
    errors = {column: [error for field in fields for error in field.errors(catalog)] for column, fields in own.items()}
    if errors := {column: found for column, found in errors.items() if found}:
        raise ValidationError(errors)
    if isinstance(record, Header | ContextVariable):
        others = (row for model in (ContextVariable, McpServer, Delegation) for row in model.of(member.team))
        fields = (field for row in others for held in row.field_templates().values() for field in held)
        if broken := [error for field in fields for error in field.errors(catalog)]:
            raise ValidationError(["This would break a field that uses it.", *broken])
    try:
        TopologicalSorter(dependencies(declarations, declarations.context_variables, {})).prepare()
    except CycleError as cycle:
        raise ValidationError(f"Fetchers cannot wait for each other: {' → '.join(reversed(cycle.args[1]))}.") from None
