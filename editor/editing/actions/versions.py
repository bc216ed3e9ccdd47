"""A template's text and its versions."""

from typing import Unpack

from django.core.exceptions import ValidationError

from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.models import Draft, Level, Member, Template, Version
from editor.models.plain_sql import insert
from editor.records.actions.changes import save_record
from galley.records.versions import Settings


class StaleBase(Exception):
    """Someone else saved a version after the one that this text started from."""

    def __init__(self, latest: Version) -> None:
        super().__init__(f"{latest.author} saved version {latest.number} while you were editing.")
        self.latest = latest


@action(Level.EDITOR)
def save_version(
    member: Member,
    template: Template,
    source: str,
    *,
    base_version: int | None = None,
    note: str = "",
    draft_key: str = "",
    **settings: Unpack[Settings],
) -> bool:
    """Save a new version, and return whether anything changed."""
    if template.is_stale():
        template.refresh_from_db()
    if template.archived:
        raise ValidationError(f"{template} is archived. Restore it to save a version.")
    latest = template.latest
    version = template.next_version(source, settings, note)
    version.author_id = member.user_id
    version.origin = Version.Origin.IMPORTED if member.is_importing else Version.Origin.SAVED
    changed = template.snapshot(version).content != template.latest_snapshot.content
    changed |= not (latest or template.is_builtin)
    if changed:
        if latest and base_version not in (None, latest.number):
            raise StaleBase(latest)
        insert(version)
        template.set_latest(version)
        noted = [("note", "", version.note)] if version.note else []
        log(member, Verb.SAVED, template, [("version", str(latest or ""), str(version)), *noted])
    if draft_key:
        Draft.objects.filter(template=template, member=member, key=draft_key).delete()
    return changed


@action(Level.EDITOR)
def create_template(
    member: Member, template: Template, source: str, *, note: str, **settings: Unpack[Settings]
) -> None:
    """Create a template with its first version."""
    save_version(member, save_record(member, template), source, note=note, **settings)


@action(Level.EDITOR)
def duplicate_template(member: Member, original: Template, copy: Template) -> None:
    latest = original.latest_snapshot
    create_template(member, copy, latest.source, note=f"Copied from {original}", **latest.settings)


@action(Level.EDITOR)
def restore_version(member: Member, template: Template, version: Version) -> bool:
    settings = template.snapshot(version).settings
    return save_version(member, template, version.source, note=f"Restored from {version}", **settings)
