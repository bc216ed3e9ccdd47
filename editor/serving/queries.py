"""Reading what real renders have recorded: empty variables, failed fetches and captures."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from editor.models import Capture, Hole, Label, Team, Template
from editor.models.production import CAPTURES_LAST
from galley.serving.labels import PRODUCTION


@dataclass
class Seen:
    last: Hole
    count: int = 0


def recent_holes(team: Team, template: Template | None = None) -> list[Seen]:
    """Return the holes since the start of yesterday (UTC) in versions that are still live, the most frequent first."""
    holes = Hole.objects.filter(team=team, day__gte=timezone.now().date() - timedelta(days=1))
    found: dict[object, Seen] = {}
    holes = holes.filter(template=template) if template else holes
    for hole in _still_live(holes).select_related("template").order_by("-day"):
        key = (hole.template_id, hole.label, hole.variable, hole.is_failed_fetch)
        found.setdefault(key, Seen(hole)).count += hole.count
    return sorted(found.values(), key=lambda seen: -seen.count)


def _still_live(holes: QuerySet[Hole]) -> QuerySet[Hole]:
    numbers = Label.objects.filter(template=OuterRef("template")).values("version__number")
    own, borrowed = (Subquery(numbers.filter(name=label)) for label in (OuterRef("label"), PRODUCTION))
    # With neither, a built-in block is at its default, which is version 0.
    return holes.filter(version=Coalesce(own, borrowed, 0))


def kept_captures(team: Team) -> QuerySet[Capture]:
    return Capture.objects.filter(team=team, seen_at__gt=timezone.now() - CAPTURES_LAST)
