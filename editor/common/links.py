from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from editor.models import Record, Team, Template


def record_url(team: Team, record: Record, view: str = "record") -> str:
    return reverse(view, args=[team.slug, record.section(), record.key])


def changes_url(team: Team, template: Template, number: int) -> str:
    """Return the address that shows what one version changed. For the first, that is all of it."""
    if number == 1:
        return reverse("version", args=[team.slug, template.name, number])
    return reverse("compare", args=[team.slug, template.name], query={"from": number - 1, "to": number})


def public_url(request: HttpRequest, path: str) -> str:
    """Return an address to pass on. Behind a proxy, the request's own host may be one that only the proxy can reach."""
    return settings.GALLEY_URL + path if settings.GALLEY_URL_IS_GIVEN else request.build_absolute_uri(path)
