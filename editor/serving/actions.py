"""Turning the capture of real renders on and off, and deleting one."""

from datetime import timedelta

from django.utils import timezone

from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.models import Capture, Level, Member, Team


@action(Level.ADMIN)
def set_capture(member: Member, minutes: int) -> None:
    """Capture renders for this long from now; 0 stops it."""
    until = timezone.now() + timedelta(minutes=minutes) if minutes else None
    Team.objects.filter(pk=member.team_id).update(capture_until=until)
    log(
        member,
        Verb.CHANGED,
        member.team,
        [("capture", "", f"on for {minutes} minutes" if minutes else "off")],
        noun="team",
    )


@action(Level.ADMIN, changes_team=False)
def delete_capture(member: Member, capture: Capture) -> None:
    if Capture.objects.filter(team=member.team, pk=capture.pk).delete()[0]:
        log(member, Verb.CHANGED, member.team, [("captured render", capture.title, "")], noun="team")
