"""Changes that work the same for every type of record."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction

from editor.common.activity import Verb, log
from editor.common.write_lock import queued_transaction
from editor.editing.actions.versions import copy_text
from editor.models import (
    Agent,
    Archivable,
    Declared,
    Header,
    Level,
    Member,
    Ordered,
    Project,
    Record,
    Role,
    Routine,
    Slugged,
    Task,
    Template,
)
from editor.models.field_texts import FieldTexts, check_unchanged, differences, field_texts
from editor.models.relations import consequences_of_deleting
from editor.records.actions.ordering import place
from editor.records.guards import (
    check_admin_fields,
    check_change,
    check_field_templates,
    check_may_edit,
    check_published,
    keeping_roles_known,
)
from editor.records.scenarios import follow_moved_tasks, follow_new_name
from editor.records.secrets import forget_values_of

R = TypeVar("R", bound=Record)
# No template can get an error from a change to one of these.
_NEVER_CHECKED = ("description", "sample", "default")
Links = Mapping[str, Iterable[Record]]


@queued_transaction()
def save_record(member: Member, record: R, links: Links | None = None, seen: FieldTexts | None = None) -> R:
    """Create or update a record.

    `links` replaces the many-to-many fields that it names. `seen` is the fingerprints of what the writer started from.
    """
    member.require(record.level_to_edit)
    member.team.lock()
    stored = _stored(member, record) if record.pk else None
    record.team = member.team
    _check_team(member, record, links or {})
    record.full_clean(validate_unique=False, validate_constraints=False)
    if isinstance(record, Slugged):
        record.slug = record.slug or (stored.key if stored else record.free_key(record.natural_slug))
    record.check_key_is_free()
    before, after = field_texts(stored) if stored else {}, field_texts(record, links)
    if stored:
        check_unchanged(seen, before, after)
        check_change(member, stored, record)
        # A form holds only what can be edited. The rest is as it is stored now.
        for field in record._meta.fields:
            if not field.editable:
                setattr(record, field.attname, getattr(stored, field.attname))
    check_admin_fields(member, record, before, after)
    if isinstance(record, Ordered):
        place(record)
    with keeping_roles_known(member, record):
        record.save()
    for name, linked in (links or {}).items():
        getattr(record, name).set(linked)
    if changes := differences(type(record), before, after):
        if any(before.get(name) != text for name, text in after.items() if name not in _NEVER_CHECKED):
            check_published(member, stored, record)
            check_field_templates(member, record)
        log(member, Verb.CHANGED if stored else Verb.CREATED, record, changes)
    _follow_up(member, stored, record)
    return record


def _follow_up(member: Member, stored: Record | None, record: Record) -> None:
    """What a change means for other records."""
    if isinstance(stored, Task) and stored.parent != record.parent:
        follow_moved_tasks(member)
    if isinstance(record, Declared) and stored and stored.key != record.key:
        follow_new_name(member, record, stored.key)
    if isinstance(record, Header) and record.secret and not getattr(stored, "secret", False):
        forget_values_of(record)


def _stored(member: Member, record: R) -> R:
    stored = record.of(member.team).filter(pk=record.pk).first()
    if not stored:
        raise ValidationError(f"This {record.noun()} has just been deleted.")
    return stored


def _check_team(member: Member, record: Record, links: Links) -> None:
    pointed_at = [getattr(record, field.name, None) for field in record._meta.fields if field.is_relation]
    for other in (*pointed_at, *(other for linked in links.values() for other in linked)):
        if isinstance(other, Record) and other.team_id != member.team_id:
            raise ValidationError(f"There is no such {other.noun()} in {member.team}.")
    for name, linked in links.items():
        if record in linked:
            raise ValidationError({name: f"{record} cannot be linked to itself."})


@transaction.atomic
def add_template(member: Member, role: Role, template: Template) -> None:
    """Create a template in one of a role's empty slots."""
    member.team.lock()
    role.refresh_from_db()
    if taken := getattr(role, template.kind):
        raise ValidationError({"role": f"{role} already has a {taken.kind_name.lower()}, {taken}."})
    setattr(role, template.kind, save_record(member, template))
    save_record(member, role)


@transaction.atomic
def duplicate_record(member: Member, record: R) -> R:
    """Copy a record with its parts. A project's tasks are work to do, not parts, and stay with it."""
    member.require(record.level_to_edit)
    copy = _unsaved_copy(record)
    if record.key_field == "name":
        setattr(copy, record.key_field, record.free_key(f"{record.key[:90]}_copy", "_"))
    for title in {"name", "title"} - {record.key_field}:
        if hasattr(record, title):
            setattr(copy, title, f"{getattr(record, title)[:190]} (copy)")
    parts = _parts(record)
    check_may_edit(member, [record, *parts], f"copy {record}")
    save_record(member, copy, {field.name: getattr(record, field.name).all() for field in record._meta.many_to_many})
    for part in parts:
        part_copy = _unsaved_copy(part)
        setattr(part_copy, part.parent_field, copy)
        save_record(member, part_copy)
    if isinstance(record, Template) and isinstance(copy, Template):
        copy_text(member, record, copy)
    return copy


def _unsaved_copy(record: R) -> R:
    kept = (field.attname for field in record._meta.fields if field.editable and field.name not in ("id", "slug"))
    return type(record)(**{name: getattr(record, name) for name in kept})


def _parts(record: Record) -> list[Record]:
    if isinstance(record, Project):
        return [*record.documents.all(), *record.memories.all()]
    if isinstance(record, Agent):
        return list(record.delegations.filter(delegate__in=record.delegates.all()))
    return list(record.steps.all()) if isinstance(record, Routine) else []


@transaction.atomic
def remove_record(member: Member, record: Record) -> None:
    """Archive a project or a template; delete anything else."""
    member.require(record.level_to_edit)
    member.team.lock()
    record = _stored(member, record)
    if in_the_way := consequences_of_deleting(record).in_the_way:
        raise ValidationError(f"{record} is in use by the {' and the '.join(map(str, in_the_way))}.")
    check_may_edit(member, [record, *_parts(record)], f"delete {record}")
    check_change(member, record, None)
    if isinstance(record, Archivable):
        _set_archived(member, record, archived=True)
    else:
        _delete(member, record)


@transaction.atomic
def restore_record(member: Member, record: Archivable) -> None:
    member.require(record.level_to_edit)
    member.team.lock()
    _set_archived(member, _stored(member, record), archived=False)


@transaction.atomic
def destroy_project(member: Member, project: Project) -> None:
    """Delete an archived project for good."""
    member.require(Level.ADMIN)
    member.team.lock()
    if not _stored(member, project).archived:
        raise ValidationError("Archive the project first.")
    _delete(member, project)


def _set_archived(member: Member, record: Archivable, *, archived: bool) -> None:
    if record.archived != archived:
        record.archived = archived
        record.save(update_fields=["archived", "updated_at"])
        log(member, Verb.ARCHIVED if archived else Verb.RESTORED, record)


def _delete(member: Member, record: Record) -> None:
    parts = [(group.noun, f"{group.count:,}", "") for group in consequences_of_deleting(record).deleted]
    log(member, Verb.DELETED, record, [*differences(type(record), field_texts(record), {}), *parts])
    record.delete()
    check_published(member, record)
    check_field_templates(member, record)
