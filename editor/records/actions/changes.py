"""Saving, copying and removing, the same for every type of record. What differs is declared, or in `rules`."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy as shallow_copy
from typing import TypeVar

from django.core.exceptions import ValidationError

from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.common.refusals import level_too_low
from editor.common.store import store_of
from editor.models import Archivable, Level, Member, Project, Record, Role, Template
from editor.models.base import MODELS, raise_faults
from editor.models.field_texts import FieldTexts, check_unchanged, differences, field_texts
from editor.models.plain_sql import insert, pks_among
from editor.models.relations import consequences_of_deleting
from editor.models.serialization import Linked, deserialize_into, serialize
from editor.publishing.protection import (
    NotPublished,
    protecting_choice_of_templates,
    protecting_credentials,
    protecting_live_agents,
    protecting_reviewed_labels,
)
from editor.publishing.served import Scope
from editor.records.proposed import close_overtaken_changes
from editor.records.rules import refuse_if_in_use, rules_for
from galley.records import WITH_FIELD_TEMPLATES
from galley.records.fields import Links
from galley.records.record_type import Fields, RecordType
from galley.serving.store import field_template_errors

R = TypeVar("R", bound=Record)


@action(Level.EDITOR)
def save_record(member: Member, record: R, links: Linked | None = None, seen: FieldTexts | None = None) -> R:
    """Create or update a record.

    `links` replaces the many-to-many fields that it names. `seen` is the fingerprints of what the writer started from.
    """
    member.require(record.declaration.changed_by)
    stored, links, rules = _stored(member, record) if record.pk else None, links or {}, rules_for(record)
    record.team = member.team
    record.validate()
    _check_links(member, record, links)
    record.claim_key(stored)
    if stored:
        # A form holds only what can be edited. The rest stays as it is stored now.
        for field in (field for field in record._meta.fields if not field.editable):
            setattr(record, field.attname, getattr(stored, field.attname))
    for rule in rules.before_save:
        rule(member, stored, record)
    before, after = field_texts(stored) if stored else {}, field_texts(record, links)
    check_unchanged(seen if stored else None, before, after)
    _check_field_levels(member, record, before, after)
    with _protected(member, record.declaration, stored, record):
        if not stored:
            insert(record)
        elif _columns(stored) != _columns(record):
            record.save()
        for name, linked in links.items():
            if stored:
                getattr(record, name).set(linked)
            elif linked:
                getattr(record, name).add(*linked)
        _check_among_the_others(member, record, links)
        if changes := differences(type(record), before, after):
            log(member, Verb.CHANGED if stored else Verb.CREATED, record, changes)
        for rule in rules.after_save:
            rule(member, stored, record)
    return record


@action(Level.EDITOR)
def save_fields(member: Member, record: R, fields: Fields) -> R:
    """Change only these fields of a record, which is created if it is new."""
    member.require(record.declaration.changed_by)
    if not record.pk:
        return save_record(member, record, deserialize_into(record, fields))
    # Read again under the lock, so that two callers who change different fields both keep their changes.
    current = _stored(member, record)
    links = deserialize_into(current, fields)
    if fields.get("id") and current.value_of("id") != record.value_of("id"):
        raise ValidationError({"id": f"The id of a {record.noun()} cannot change."})
    return save_record(member, current, links)


@action(Level.EDITOR)
def put_record(member: Member, model: type[R], key: str, fields: Fields) -> tuple[R, bool]:
    """Change these fields of the record with this key, or create it. Also return whether it is new."""
    found = model.find(member.team, key)
    return save_fields(member, found or model(team=member.team), {**fields, model.declaration.key: key}), not found


@action(Level.EDITOR)
def add_template(member: Member, role: Role, template: Template) -> bool:
    """Create a template for a role's empty slot, and tell whether it could go there before it is published."""
    role = _stored(member, role)
    if taken := getattr(role, template.kind):
        raise ValidationError({"role": f"{role} already has a {taken.kind_name.lower()}, {taken}."})
    setattr(role, template.kind, save_record(member, template))
    try:
        save_record(member, role)
    except NotPublished:
        return False
    return True


@action(Level.EDITOR)
def duplicate_record(member: Member, original: R, copy: R, links: Linked) -> R:
    """Save a copy that someone has looked over, with copies of the original's parts."""
    save_record(member, copy, links)
    # No caller can have named the copy yet, so to fill it changes nothing that a reviewed label serves.
    filling = shallow_copy(member)
    filling.is_approving = True
    for part in rules_for(original).parts(original, copy):
        if member.level < part.declaration.changed_by:
            raise level_too_low(f"Only an admin can copy {original} with its {part.plural()}.")
        part_copy = part.unsaved_copy()
        setattr(part_copy, part.declaration.parent, copy)
        save_record(filling, part_copy)
    return copy


@action(Level.EDITOR)
def remove_record(member: Member, record: Record) -> None:
    """Archive a project or a template; delete anything else."""
    member.require(record.declaration.changed_by)
    record = _stored(member, record)
    refuse_if_in_use(record)
    for rule in rules_for(record).before_remove:
        rule(member, record)
    if isinstance(record, Archivable):
        _set_archived(member, record, archived=True)
    else:
        _delete(member, record)


@action(Level.EDITOR)
def restore_record(member: Member, record: Archivable) -> None:
    member.require(record.declaration.changed_by)
    _set_archived(member, _stored(member, record), archived=False)


@action(Level.ADMIN)
def destroy_project(member: Member, project: Project) -> None:
    """Delete an archived project for good."""
    if not _stored(member, project).archived:
        raise ValidationError("Archive the project first.")
    _delete(member, project)


def _stored(member: Member, record: R) -> R:
    stored = record.of(member.team).filter(pk=record.pk).first()
    if not stored:
        raise ValidationError(f"This {record.noun()} has just been deleted.")
    stored.team = member.team
    return stored


def _columns(record: Record) -> list[object]:
    return [getattr(record, field.attname) for field in record._meta.fields]


def _check_links(member: Member, record: Record, links: Linked) -> None:
    """Refuse a link to another team's record, or to one that has just been deleted."""
    for name, link in record.declaration.links.items():
        linked = links.get(name, ()) if isinstance(link, Links) else filter(None, [getattr(record, name)])
        pks, model = {other.pk for other in linked}, MODELS[link.section]
        if pks and pks_among(model, member.team_id, "id", pks) != pks:
            raise ValidationError({name: f"There is no such {model.noun()} in {member.team}."})


def _check_field_levels(member: Member, record: Record, before: FieldTexts, after: FieldTexts) -> None:
    for name, field in record.declaration.fields.items():
        if member.level < field.changed_by and before.get(name, "") != after[name]:
            raise ValidationError({name: level_too_low(f"This takes the {field.changed_by.label.lower()} level.")})


def _check_among_the_others(member: Member, record: Record, links: Linked) -> None:
    declaration, store = record.declaration, store_of(member.team)
    if declaration.check_among:
        raise_faults(declaration.check_among(serialize(record, links), store))
    if declaration in WITH_FIELD_TEMPLATES:
        raise_faults(field_template_errors(store, declaration, serialize(record, links)))


@contextmanager
def _protected(member: Member, declaration: RecordType, before: Record | None, after: Record | None) -> Iterator[None]:
    """Guard what is published while a record changes. None stands for a record that is new, or gone."""
    if not declaration.is_instruction:
        yield
        return
    old, new = (rules_for(record).scope(record) if record else Scope() for record in (before, after))
    # Only the agents that exist already can have callers.
    scope = Scope() if old == new else Scope(old.agents, old.templates | new.templates)
    # The innermost speaks first, so the highest level that the change needs is the one that is named.
    with (
        protecting_live_agents(member.team, scope),
        protecting_choice_of_templates(member, scope),
        protecting_reviewed_labels(member),
        protecting_credentials(member),
    ):
        yield
    if not member.is_importing:  # An import does this once, after its last record.
        close_overtaken_changes(member)


def _set_archived(member: Member, record: Archivable, *, archived: bool) -> None:
    if record.archived != archived:
        record.archived = archived
        record.save(update_fields=["archived", "updated_at"])
        log(member, Verb.ARCHIVED if archived else Verb.RESTORED, record)


def _delete(member: Member, record: Record) -> None:
    parts = [(group.noun, f"{group.count:,}", "") for group in consequences_of_deleting(record).deleted]
    log(member, Verb.DELETED, record, [*differences(type(record), field_texts(record), {}), *parts])
    with _protected(member, record.declaration, record, None):
        record.delete()
        for rule in rules_for(record).after_remove:
            rule(member, record)
