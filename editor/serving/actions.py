"""What an admin does about real renders."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from editor.common.activity import Verb, log
from editor.common.store import store_of
from editor.models import Level, Member, Team
from editor.outbound.fetchers import Attempt, run_fetchers
from editor.serving.rendering import secret_values
from galley.serving.request_values import accepted_headers
from galley.serving.scenarios import sample_values
from renderer import RenderContext


@transaction.atomic
def set_capture(member: Member, minutes: int) -> None:
    """Capture renders for this long from now; 0 stops it."""
    member.require(Level.ADMIN)
    member.team.lock()
    until = timezone.now() + timedelta(minutes=minutes) if minutes else None
    Team.objects.filter(pk=member.team_id).update(capture_until=until)
    log(
        member,
        Verb.CHANGED,
        member.team,
        [("capture", "", f"on for {minutes} minutes" if minutes else "off")],
        noun="team",
    )


def try_fetcher(member: Member, name: str, sent: Mapping[str, Any]) -> Attempt:
    """Run one fetcher now, with these headers and the samples of the context variables that it uses."""
    member.require(Level.ADMIN)
    declarations = store_of(member.team).declarations
    fetcher = declarations.context_variables[name].fetcher
    assert fetcher
    headers = accepted_headers(sent, declarations.headers)
    request = fetcher.request(RenderContext(sample_values({}, {}, declarations) | {"headers": headers}))
    return run_fetchers(member.team, [(fetcher, request)], secret_values(headers, declarations.headers))[0]
