from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from editor.models import Record, Team


def record_url(team: Team, record: Record, view: str = "record") -> str:
    return reverse(view, args=[team.slug, record.section(), record.key])


def public_url(request: HttpRequest, path: str) -> str:
    """Return an address to pass on. Behind a proxy, the request's own host may be one that only the proxy can reach."""
    return settings.GALLEY_URL + path if settings.GALLEY_URL_IS_GIVEN else request.build_absolute_uri(path)
