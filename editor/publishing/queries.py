"""Questions about labels and what they point at."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from editor.models import Label, Member, Release, Team, Template, Version
from galley.records.versions import CONTENT
from galley.serving.labels import PRODUCTION


def unpublished(team: Team) -> QuerySet[Template]:
    """Templates whose latest version is not in production, the newest first."""
    is_live = Exists(Label.objects.filter(version=OuterRef("latest"), name=PRODUCTION))
    return Template.active(team).filter(~is_live, latest__isnull=False).order_by("-latest_id")


def releases_of(member: Member, template: Template, most: int) -> list[Release]:
    """Return a template's open reviews, the release that is live at each label, and the latest others up to `most`."""
    releases = member.team.releases.for_listing(member, template)
    current = [
        *releases.filter(state=Release.State.WAITING),
        *releases.filter(Q(has_live_move=True), state=Release.State.PUBLISHED),
    ]
    return [*current, *releases.exclude(pk__in=[each.pk for each in current])[:most]]


class Difference(NamedTuple):
    template: Template
    first: Version | None
    second: Version | None


def differences_between(team: Team, first: str, second: str) -> list[Difference]:
    """Return the templates and blocks of which two labels serve different versions. Their texts are not loaded."""
    # What has neither label, or only production, is the same under both.
    labelled = team.labels.filter(name__in={first, second} - {PRODUCTION}).values("template")
    rows = team.labels.filter(name__in=[first, second, PRODUCTION], template__in=labelled).order_by("template__name")
    own: dict[Template, dict[str, Version]] = {}
    for row in rows.select_related("template", "version").defer(*(f"version__{name}" for name in CONTENT)):
        own.setdefault(row.template, {})[row.name] = row.version
    served = (
        Difference(template, *(versions.get(label, versions.get(PRODUCTION)) for label in (first, second)))
        for template, versions in own.items()
    )
    return [each for each in served if each.first != each.second]
