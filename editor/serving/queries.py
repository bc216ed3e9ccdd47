"""Reading what real renders have recorded: empty variables, failed fetches and captures."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from editor.models import Capture, Hole, Team, Template
from editor.serving.telemetry import CAPTURES_LAST


@dataclass
class Seen:
    last: Hole
    count: int = 0


def recent_holes(team: Team, template: Template | None = None) -> list[Seen]:
    """Return the empty variables and failed fetches since the start of yesterday (UTC), the most frequent first."""
    holes = Hole.objects.filter(team=team, day__gte=timezone.now().date() - timedelta(days=1))
    found: dict[object, Seen] = {}
    for hole in (holes.filter(template=template) if template else holes).select_related("template").order_by("-day"):
        found.setdefault(
            (hole.template_id, hole.version, hole.variable, hole.is_failed_fetch), Seen(hole)
        ).count += hole.count
    return sorted(found.values(), key=lambda seen: -seen.count)


def kept_captures(team: Team) -> QuerySet[Capture]:
    return Capture.objects.filter(team=team, seen_at__gt=timezone.now() - CAPTURES_LAST)
