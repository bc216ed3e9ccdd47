"""Making and storing versions: one for a save, or thousands for an import."""

from collections.abc import Collection

from django.db.models import OuterRef, Subquery

from editor.common.activity import Verb, log, logging_together
from editor.models import Member, Template, Version
from editor.models.plain_sql import insert_all
from editor.models.templates import LatestText
from galley.records.versions import Settings
from galley.text.tidying import fold


def version_if_changed(template: Template, source: str, settings: Settings, note: str) -> Version | None:
    """Return a checked version that is not stored yet, or None if the template has this text and these settings."""
    version = template.next_version(source, settings, note)
    is_same = template.snapshot(version).content == template.latest_snapshot.content
    return None if is_same and (template.latest or template.is_builtin) else version


def store_versions(member: Member, versions: Collection[Version]) -> None:
    """Make each version its template's latest. Call it in an action, with templates that are up to date."""
    for version in versions:
        version.author_id = member.user_id
        version.origin = Version.Origin.IMPORTED if member.is_importing else Version.Origin.SAVED
    insert_all(list(versions))
    templates = Template.objects.filter(pk__in=[version.template_id for version in versions]).order_by()
    templates.update(latest=Subquery(Version.objects.filter(template=OuterRef("pk")).values("pk")[:1]))
    LatestText.objects.bulk_create(
        (LatestText(template_id=version.template_id, folded_source=fold(version.source)) for version in versions),
        update_conflicts=True,
        unique_fields=["template"],
        update_fields=["folded_source"],
    )
    pks = dict(templates.values_list("pk", "latest"))
    with logging_together():
        for version in versions:
            template = version.template
            version.pk, version._state.adding = pks[template.pk], False
            noted = [("note", "", version.note)] if version.note else []
            log(member, Verb.SAVED, template, [("version", str(template.latest or ""), str(version)), *noted])
            template.latest = version
