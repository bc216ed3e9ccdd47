"""Publishing what an import brought, as one release."""

from collections.abc import Collection, Container
from itertools import groupby
from operator import attrgetter

from django.core.exceptions import ValidationError

from editor.common.activity import Verb, log
from editor.models import Release, Template, Version
from editor.models.publishing import NearLabel, check_label_name
from editor.publishing import actions as publishing
from editor.publishing.approval import needing_approval
from editor.publishing.objections import Objections, postponing_overruns
from editor.transfer.importing.plan import Plan, blamed_on
from galley.records.versions import CONTENT
from galley.text.tidying import shorten
from renderer import GALLEY

# The note of each version and release that an import makes.
NOTE = "Imported"


def publish(plan: Plan, templates: Collection[Template]) -> Container[Template]:
    """Publish what can be, or ask for its review, and return the templates that the release holds."""
    member, label = plan.member, plan.options.publish
    live = set(member.team.labels.values_list("version", flat=True))
    there = set(member.team.labels.filter(name=label).values_list("version", flat=True))
    taken_back = member.team.releases.filter(label=label, state=Release.State.ROLLED_BACK)
    rolled_back = () if plan.options.overwrite else set(taken_back.values_list("moves__after", flat=True))
    versions: dict[Template, Version] = {}
    for template, version in ((each, each.latest) for each in templates if each.latest):
        if draft := _unpublished_work(version, live):
            # It is in the folder only because an export takes everything, finished or not.
            plan.notes.append(f"Not published: {template}, which holds what {draft.author} saved here as {draft}.")
        elif version.pk in rolled_back and version.pk not in there:
            plan.notes.append(f"Not published: {template} {version}, which was rolled back from {label}.")
        elif version.pk not in there:
            versions[template] = version
    with blamed_on(f"Publishing to {label}"):
        try:
            check_label_name(label, member.team.label_names)
        except NearLabel as near:
            raise ValidationError(f"{near.message} To create it, publish one template under it first.") from None
        if not versions:
            plan.notes.append(f"Nothing moves to {label}.")
            return ()
        if member.can_publish and not needing_approval(member.team, label, versions):
            with postponing_overruns() as postponed:
                release = publishing.publish(member, label, versions, NOTE, reason=plan.options.reason)
            plan.affected = postponed[-1]
            plan.notes.append(f"{'Would publish' if plan.options.dry_run else 'Published'}: {release}.")
        else:
            release = publishing.request_review(member, label, versions, NOTE)
            plan.notes.append(f"{'Would send' if plan.options.dry_run else 'Sent'} for review: {release}.")
    plan.release = release
    if len(versions) > 2:
        listed = ", ".join(f"{template} {version}" for template, version in versions.items())
        plan.notes.append(f"The release holds {shorten(listed, 2000)}.")
    return versions


def _unpublished_work(latest: Version, live: Container[int]) -> Version | None:
    """Return the version in which a person wrote this text or a setting, unless it has been published since."""
    if latest.pk in live:
        return None
    history = list(latest.template.versions.all()) if latest.number > 1 else [latest]
    for part in map(attrgetter, CONTENT):
        _, alike = next(groupby(history, part))
        *_, first = since = list(alike)
        if (
            part(first) not in ("", GALLEY)
            and first.origin != Version.Origin.IMPORTED
            and not any(each.pk in live for each in since)
        ):
            return first
    return None


def check_release(plan: Plan) -> None:
    """Check the import's release against the expectations and a render's limits, with all that it has imported."""
    if not (plan.release and plan.affected):
        return
    release = plan.release
    with blamed_on(f"Publishing to {release.label}"):
        # Publishing has checked the callers, and has logged the failing expectations if it needed the reason.
        found = Objections.to(plan.affected)._replace(callers=[])
        if waived := (found._replace(failing=[]) if release.reason else found).overrule(plan.options.reason):
            release.reason = plan.options.reason
            release.clean_fields()
            release.save()
            log(plan.member, Verb.CHANGED, release, waived)
