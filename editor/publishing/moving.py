"""The steps of moving a label, which publishing, approving and rolling back share."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.utils import timezone

from editor.common.activity import Change, Verb, log
from editor.models import Label, Member, Release, Template, Version
from editor.models.plain_sql import insert_all
from editor.models.publishing import check_label_name
from editor.publishing.affected import AffectedTemplates, Changes
from editor.publishing.callers import mismatches
from editor.publishing.objections import Objections
from editor.publishing.proposals import fingerprint, not_yet_at, title_of, versions_at
from editor.publishing.reviews import close_overtaken, set_moves


def what_moves(
    member: Member, label: str, versions: Mapping[Template, Version], seen: str | None, create_label: bool
) -> dict[Template, Version]:
    check_label_name(label, () if create_label else member.team.label_names)
    for template, version in versions.items():
        if (template.team_id, version.template_id) != (member.team_id, template.pk):
            raise ValidationError(f"There is no such version in {member.team}.")
    if seen is not None:
        check_seen(seen, fingerprint(member.team, label, versions))
    return not_yet_at(label, versions)


def check_seen(seen: str, now: str) -> None:
    if seen != now:
        raise ValidationError("Something has moved since this was shown to you. Read the changes again.")


def draw_up(member: Member, label: str, changes: Changes, note: str = "") -> Release:
    release = Release(
        team=member.team, label=label, title=title_of(label, changes), note=note, requested_by=member.user
    )
    release.full_clean()
    release.save()
    return release


def apply(member: Member, release: Release, changes: Changes, verb: Verb, reason: str = "") -> Release:
    live = versions_at(release.label, changes)
    set_moves(release, changes, live)
    affected, waived = point(member, release, changes), []
    if verb is not Verb.UNPUBLISHED:
        waived = Objections.to(affected).overrule(reason)
    elif callers := list(mismatches(affected)):
        advice = (
            f"Callers would get production's version, which does not fit them. Publish that to {release.label} first."
        )
        raise ValidationError([advice, *map(str, callers)])
    release.reason = reason if waived else ""
    release.clean_fields()
    release.state, release.published_at = Release.State.PUBLISHED, timezone.now()
    release.save()
    noted = [("note", "", release.note)] if release.note else []
    moved = (logged(template, live.get(template.pk), version) for template, version in changes.items())
    log(member, verb, release, [*waived, *moved, *noted])
    return release


def check(member: Member, label: str, changes: Changes, *, were_live: bool = False) -> AffectedTemplates:
    if archived := Template.objects.filter(pk__in=[each.pk for each in changes], archived=True).first():
        raise ValidationError(f"{archived} is archived.")
    affected = AffectedTemplates(member.team, label, changes, were_live=were_live)
    affected.require_no_errors(f"This would put errors into {label}.")
    return affected


def point(member: Member, release: Release, changes: Changes, *, were_live: bool = False) -> AffectedTemplates:
    """Point the release's label at these versions."""
    label = release.label
    affected = check(member, label, changes, were_live=were_live)
    close_overtaken(member, release, changes)
    Label.objects.filter(name=label, template__in=changes).delete()
    insert_all([Label(team=member.team, template=each, name=label, version=to) for each, to in changes.items() if to])
    return affected


def logged(template: Template, before: Version | None, after: Version | None) -> Change:
    return template.name, str(before or ""), str(after or "")
