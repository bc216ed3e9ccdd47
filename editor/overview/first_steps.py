"""What a new team has yet to do before an agent can get a prompt from it."""

from typing import NamedTuple

from django.urls import reverse

from editor.common.links import record_url
from editor.common.templates import roles_of
from editor.models import Agent, Role, Team, Template, Token
from galley.records.templates import SLOTS
from renderer import RUN_KINDS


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


def step_after(template: Template) -> FirstStep | None:
    """Return the way from a role's template to an agent's full prompt, for a team that has published nothing yet."""
    team = template.team
    if template.kind not in SLOTS or template.archived or team.labels.exists():
        return None
    roles = roles_of(template)
    if agent := Agent.of(team).filter(role__in=roles).first():
        url = record_url(team, agent) + (f"?kind={template.kind}" if template.kind in RUN_KINDS else "")
        return FirstStep(f"See the full prompt of {agent}", "Its other parts are written from there.", url, False)
    if roles:
        url = reverse("new-record", args=[team.slug, "agents"], query={"role": roles[0].slug})
        return FirstStep(f"Give {roles[0]} to an agent", "Its page then shows the full prompt.", url, False)
    url = reverse("new-record", args=[team.slug, "roles"], query={template.kind: template.name})
    if Role.of(team).exists():
        url = reverse("records", args=[team.slug, "roles"])
    return FirstStep("Put it in a role", "An agent gets its templates from its role.", url, False)
