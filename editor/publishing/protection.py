"""Keeps a change to a record from slipping past publishing and review.

Each guard notes the facts before the change and compares them after it, so it holds for any kind of change.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q

from editor.common.refusals import LEVEL_TOO_LOW, level_too_low
from editor.common.store import IS_BLOCK, load_label_index
from editor.models import Agent, Member, Team
from editor.models.agents import Delegation
from editor.models.capabilities import McpServer
from editor.publishing.served import Facts, LabelledTeam, Scope, differences
from galley.serving.labels import PRODUCTION


class NotPublished(ValidationError):
    """A change would give a running agent a template that production lacks."""


class NeedsReview(ValidationError):
    """A change is above the member's level, but an approved review could make it."""


@contextmanager
def protecting_reviewed_labels(member: Member, *, offers_review: bool = True) -> Iterator[None]:
    """Refuse, below an admin, any change to what a label that needs approval serves or accepts."""
    team = member.team
    if member.is_admin or member.is_approving or not team.reviewed_labels:
        yield
        return
    index = load_label_index(team, Q(name__in=[PRODUCTION, *team.reviewed_labels]))
    advice = "That label needs approval, so this takes the admin level. Ask an admin to do it."
    advice += " Or ask for a review." if offers_review else ""
    with _unchanged(lambda: LabelledTeam(team, index).facts(team.reviewed_labels), advice):
        yield


@contextmanager
def protecting_choice_of_templates(member: Member, scope: Scope) -> Iterator[None]:
    """Refuse, below a publisher, any change to which templates a request gets, at any label."""
    if member.can_publish or not (scope.agents or scope.templates):
        yield
        return
    index = load_label_index(member.team, IS_BLOCK | Q(template__name__in=scope.templates))

    def facts() -> dict[str, Facts]:
        now = LabelledTeam(member.team, index, is_scoped=True)
        return {label: now.versions_served(label, scope) for label in index.by_label}

    with _unchanged(facts, "That takes the publisher level. Ask a publisher to do it. Or ask for a review."):
        yield


@contextmanager
def protecting_live_agents(team: Team, scope: Scope) -> Iterator[None]:
    """Refuse, at any level, to give a run that works in production a template that is not published there."""
    if not scope.agents:
        yield
        return
    index = load_label_index(team, Q(template__name__in=scope.templates))
    working = {
        run
        for run, missing in LabelledTeam(team, index, is_scoped=True).unpublished_templates(scope).items()
        if not missing
    }
    yield
    for run, missing in LabelledTeam(team, index, is_scoped=True).unpublished_templates(scope).items():
        if missing and run in working:
            raise NotPublished(f"Publish {missing[0]} to production first: until then, {run} would fail.")


@contextmanager
def _unchanged(facts: Callable[[], dict[str, Facts]], advice: str) -> Iterator[None]:
    before = facts()
    yield
    for label, after in facts().items():
        if difference := next(differences(before[label], after), None):
            raise NeedsReview(f"At {label}, this would {difference}. {advice}", LEVEL_TOO_LOW)


@contextmanager
def protecting_credentials(member: Member) -> Iterator[None]:
    """Refuse, below an admin, any change to the headers and credentials that an agent sends, or to who gets them."""
    if member.is_admin:
        yield
        return
    before = _grants(member.team)
    yield
    if changed := before ^ _grants(member.team):
        receiver = min(receiver for receiver, *_ in changed)
        raise level_too_low(
            f"This would change who gets the headers for {receiver}, or what they hold. "
            "That takes the admin level. Ask an admin to do it."
        )


def _grants(team: Team) -> set[tuple[Any, ...]]:
    """Return each receiver with its sender, its headers and its sealed credential, and whether those are sent."""
    handed = ("headers", "credential", "credential_header")
    servers = McpServer.of(team).exclude(headers="", credential="").values_list("slug", "agents__slug", *handed)
    delegations = (
        Delegation.of(team)
        .annotate(is_sent=Exists(Agent.objects.filter(pk=OuterRef("agent"), delegates=OuterRef("delegate"))))
        .values_list("delegate__slug", "agent__slug", "is_sent", *handed)
    )
    return {
        *((f"the MCP server {slug}", *rest) for slug, *rest in servers),
        *((f"the delegate {slug}", *rest) for slug, *rest in delegations),
    }
