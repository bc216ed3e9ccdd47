"""What a new team has yet to do before an agent can get a prompt from it."""

from typing import NamedTuple

from django.urls import reverse

from editor.models import Team, Template, Token


class FirstStep(NamedTuple):
    title: str
    why: str
    url: str
    is_done: bool


def first_steps(team: Team) -> list[FirstStep]:
    """Return the checklist for a new team, or [] once it has published and has a token."""
    has_token, has_published = Token.objects.filter(member__team=team).exists(), team.labels.exists()
    if has_token and has_published:
        return []
    written = Template.active(team).filter(latest__isnull=False).order_by("-latest_id").first()

    new = reverse("new-record", args=[team.slug, "templates"])
    to_publish = reverse("editor", args=[team.slug, written.name]) if written else new
    return [
        FirstStep("Write a prompt", "The editor opens on an example that works.", new, bool(written)),
        FirstStep("Publish", "Your code gets only what is published.", to_publish, has_published),
        FirstStep(
            "Make an API token",
            "Then copy a call from any template's Use tab.",
            reverse("tokens", args=[team.slug]),
            has_token,
        ),
    ]
