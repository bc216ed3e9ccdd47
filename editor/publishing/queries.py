"""Questions about labels and what they point at."""

from django.db.models import Exists, OuterRef, QuerySet

from editor.models import Label, Team, Template
from galley.serving.labels import PRODUCTION


def unpublished(team: Team) -> QuerySet[Template]:
    """Templates whose latest version is not in production, the newest first."""
    is_live = Exists(Label.objects.filter(version=OuterRef("latest"), name=PRODUCTION))
    return Template.active(team).filter(~is_live, latest__isnull=False).order_by("-latest_id")
