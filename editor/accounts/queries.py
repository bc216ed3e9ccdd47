"""Looking up tokens and invitations by their secrets."""

from django.db.models import QuerySet
from django.utils import timezone

from editor.accounts.secrets import digest
from editor.models import Invitation, Member, Token


def find_token(secret: str) -> Token | None:
    tokens = Token.objects.filter(digest=digest(secret)).select_related("member__team").order_by()
    token = next(iter(tokens), None)  # first() would add a sort.
    return token if token and not token.has_expired else None


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now(), used_by=None).select_related("invited_by__team")


def find_invitation(secret: str) -> Invitation | None:
    return open_invitations().filter(digest=digest(secret)).first()


def who_joined_with(secret: str) -> Member | None:
    used = Invitation.objects.filter(digest=digest(secret)).values("used_by")
    return Member.objects.filter(pk__in=used).select_related("user", "team").first()
