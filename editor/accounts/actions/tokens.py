from datetime import timedelta

from django.utils import timezone

from editor.accounts.secrets import digest, new_secret
from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.models import Level, Member, Token

# Lets a secret scanner, or a person, tell what a stray token is for.
PREFIX = "galley_"


@action(Level.ADMIN)
def create_token(
    member: Member, name: str, level: int, *, days: int | None = None, resolves_credentials: bool = False
) -> str:
    """Create a token and return its secret, of which only a digest is stored."""
    secret = PREFIX + new_secret()
    token = Token(
        member=member, name=name, level=level, digest=digest(secret), resolves_credentials=resolves_credentials
    )
    token.expires_at = timezone.now() + timedelta(days=days) if days else None
    token.full_clean()
    token.save()
    powers = [("level", "", token.get_level_display())]
    if resolves_credentials:
        powers.append(("may resolve credentials", "", "yes"))
    log(member, Verb.CREATED, f"the token {token}", powers, noun="token")
    return secret


@action(Level.ADMIN)
def revoke_token(member: Member, token: Token) -> None:
    log(member, Verb.REVOKED, f"the token {token}", noun="token")
    token.delete()
