"""What a new team has yet to do before an agent can get a prompt from it."""

from typing import NamedTuple

from django.urls import reverse

from editor.models import Agent, Project, Role, Task, Team, Template, Token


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

    def new(section: str) -> str:
        return reverse("new-record", args=[team.slug, section])

    def has(model: type[Project | Task | Role | Agent]) -> bool:
        return model.of(team).exists()

    to_publish = reverse("editor", args=[team.slug, written.name]) if written else new("templates")
    return [
        FirstStep("Write a template", "It can be previewed before any record exists.", new("templates"), bool(written)),
        FirstStep(
            "Add a project", "Its name, documents and repository fill the preview.", new("projects"), has(Project)
        ),
        FirstStep(
            "Bring in tasks",
            "From a spreadsheet or a tracker's export.",
            reverse("transfer", args=[team.slug]),
            has(Task),
        ),
        FirstStep("Make a role", "It holds a template for each kind of run.", new("roles"), has(Role)),
        FirstStep("Give the role to an agent", "Your code asks for an agent's full prompt.", new("agents"), has(Agent)),
        FirstStep("Publish", "Agents get only what is published.", to_publish, has_published),
        FirstStep(
            "Make an API token",
            "Then copy a call from any template's Use tab.",
            reverse("tokens", args=[team.slug]),
            has_token,
        ),
    ]
