"""Looking up tokens, invitations, and who can approve."""

from functools import cache

from django.db.models import QuerySet
from django.utils import timezone

from editor.accounts.secrets import digest
from editor.accounts.token_uses import token_uses
from editor.common.prepared import PreparedQuery, blank
from editor.models import Invitation, Level, Member, Team, Token


@cache
def _token_query() -> PreparedQuery[Token]:
    return PreparedQuery(Token.objects.filter(digest=blank("digest")).select_related("member__team").order_by())


def find_token(secret: str) -> Token | None:
    """Return the working token that a caller brought, and note its use."""
    token = next(iter(_token_query().instances(digest=digest(secret))), None)
    if not token or token.has_expired:
        return None
    token_uses.note(token)
    return token


def tokens_of(team: Team) -> QuerySet[Token]:
    return Token.objects.filter(member__team=team).select_related("member__user__maker")


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now(), used_by=None).select_related("invited_by__team")


def find_invitation(secret: str) -> Invitation | None:
    return open_invitations().filter(digest=digest(secret)).first()


def who_joined_with(secret: str) -> Member | None:
    used = Invitation.objects.filter(digest=digest(secret)).values("used_by")
    return Member.objects.filter(pk__in=used).select_related("user", "team").first()


def publishers(team: Team) -> list[Member]:
    """Return the people who can approve a review."""
    return list(team.people.filter(level__gte=Level.PUBLISHER).select_related("user"))


def approval_warning(team: Team, approvers: list[Member], verb: str = "is") -> str:
    """Return a warning if the team requires approval and only one person can give it."""
    if not team.reviewed_labels or len(approvers) != 1:
        return ""
    return (
        f"Releases to {' and '.join(team.reviewed_labels)} need approval, and {approvers[0]} {verb} the only person "
        f"who can give it. No one could approve what {approvers[0]} writes or asks for. Make someone else a publisher."
    )
