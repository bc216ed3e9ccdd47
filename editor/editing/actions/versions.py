"""A template's text and its versions."""

from django.core.exceptions import ValidationError

from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.models import Draft, Level, Member, Template, Version
from editor.records.actions.changes import save_record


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
    config: str | None = None,
    base_version: int | None = None,
    note: str = "",
    draft_key: str = "",
) -> bool:
    """Save a new version, and return whether anything changed. Without a config, keep the last one."""
    if template.is_stale():
        template.refresh_from_db()
    if template.archived:
        raise ValidationError(f"{template} is archived. Restore it to save a version.")
    latest = template.latest
    last = template.latest_snapshot
    version = Version(template=template, author_id=member.user_id, source=source, note=note)
    version.origin = Version.Origin.IMPORTED if member.is_importing else Version.Origin.SAVED
    version.number = latest.number + 1 if latest else 1
    version.config = last.config if config is None else config
    version.clean_fields(exclude=["template", "author"])
    changed = (version.source, version.config) != (last.source, last.config) or not (latest or template.is_builtin)
    if changed:
        if latest and base_version not in (None, latest.number):
            raise StaleBase(latest)
        version.save()
        template.set_latest(version)
        noted = [("note", "", version.note)] if version.note else []
        log(member, Verb.SAVED, template, [("version", str(latest or ""), str(version)), *noted])
    if draft_key:
        Draft.objects.filter(template=template, member=member, key=draft_key).delete()
    return changed


@action(Level.EDITOR)
def create_template(member: Member, template: Template, source: str, *, config: str | None, note: str) -> None:
    """Create a template with its first version."""
    save_version(member, save_record(member, template), source, config=config, note=note)


@action(Level.EDITOR)
def duplicate_template(member: Member, original: Template, copy: Template) -> None:
    latest = original.latest_snapshot
    create_template(member, copy, latest.source, config=latest.config, note=f"Copied from {original}")


@action(Level.EDITOR)
def restore_version(member: Member, template: Template, version: Version) -> bool:
    return save_version(member, template, version.source, config=version.config, note=f"Restored from {version}")
