"""What follows when a person is demoted, is removed or leaves."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from django.core.exceptions import ValidationError

from editor.accounts.queries import approval_warning, publishers, tokens_of
from editor.models import Level, Member, Token


class Fate(StrEnum):
    """What becomes of a personal token."""

    # It stops or loses rights, as its person does.
    FOLLOW = "follow"
    KEEP_AS_VIEWER = "viewer"
    KEEP = "keep"


@dataclass
class StepDown:
    person: Member
    # Their new level, or None if they go.
    level: Level | None

    def check_an_admin_remains(self) -> None:
        others = self.person.team.people.filter(level=Level.ADMIN).exclude(pk=self.person.pk)
        if self.level != Level.ADMIN and not others.exists():
            raise ValidationError(f"{self.person} is the last admin. Make someone else an admin first.")

    @cached_property
    def tokens(self) -> list[Token]:
        """The working tokens that would stop, or lose a right."""
        own = tokens_of(self.person.team).filter(member=self.person)
        return [token for token in own if not token.has_expired and (self.level is None or self.losses(token))]

    def losses(self, token: Token) -> list[tuple[str, str, str]]:
        """Return each right that a demotion takes from a token, with what it was and what it becomes."""
        assert self.level is not None
        lost = []
        if self.level < token.level_now:
            lost.append(("level", token.level_now.label, self.level.label))
        if self.level < Level.ADMIN and token.may_resolve_credentials:
            lost.append(("may resolve credentials", "yes", "no"))
        return lost

    @cached_property
    def service_tokens(self) -> list[Token]:
        """The team's tokens whose secret the person has seen, and which will give more than the person then has."""
        made = tokens_of(self.person.team).filter(member__user__maker=self.person.user_id)
        return [token for token in made if not token.has_expired and (self.level is None or self.losses(token))]

    @cached_property
    def approval_warning(self) -> str:
        """The warning that this would bring about, if any."""
        before = publishers(self.person.team)
        if self.person not in before or (self.level is not None and self.level >= Level.PUBLISHER):
            return ""
        return approval_warning(self.person.team, [each for each in before if each != self.person], "would be")
