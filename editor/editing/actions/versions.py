"""A template's text and its versions."""

from typing import Unpack

from django.core.exceptions import ValidationError

from editor.common.actions import action
from editor.editing.new_versions import store_versions, version_if_changed
from editor.models import Draft, Level, Member, Template, Version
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
    if version := version_if_changed(template, source, settings, note):
        if (latest := template.latest) and base_version not in (None, latest.number):
            raise StaleBase(latest)
        store_versions(member, [version])
    if draft_key:
        Draft.objects.filter(template=template, member=member, key=draft_key).delete()
    return bool(version)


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
    return save_version(member, template, version.source, note=f"{Version.RESTORED_FROM}{version.number}", **settings)
