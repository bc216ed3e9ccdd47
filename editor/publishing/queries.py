"""Questions about labels and what they point at."""

from django.db.models import Exists, OuterRef, QuerySet

from editor.models import Label, Role, Team, Template
from galley.serving.labels import PRODUCTION


def unpublished(team: Team) -> QuerySet[Template]:
    """Templates whose latest version is not in production, the newest first."""
    is_live = Exists(Label.objects.filter(version=OuterRef("latest"), name=PRODUCTION))
    return Template.active(team).filter(~is_live, latest__isnull=False).order_by("-latest_id")


def label_names(team: Team) -> list[str]:
    """Production and staging, then the team's own."""
    in_use = team.labels.values_list("name", flat=True).distinct()
    return list(dict.fromkeys([PRODUCTION, "staging", *team.reviewed_labels, *in_use]))


def labels_of_role(role: Role | None) -> set[str]:
    in_slots = role.template_ids.values() if role else ()
    return set(Label.objects.filter(template__in=in_slots).values_list("name", flat=True))
