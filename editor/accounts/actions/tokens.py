"""Making tokens, handing them to the team, and ending them."""

import uuid
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone

from editor.accounts.secrets import digest, new_secret
from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.models import Level, Member, Token, User

# Lets a secret scanner, or a person, tell what a stray token is for.
PREFIX = "galley_"


@action(Level.VIEWER)
def create_token(
    member: Member,
    name: str,
    level: int,
    *,
    days: int | None = None,
    resolves_credentials: bool = False,
    is_service: bool = False,
) -> str:
    """Create a token and return its secret, of which only a digest is stored."""
    member.require(Level.ADMIN if is_service or resolves_credentials else Level(level))
    secret = PREFIX + new_secret()
    token = Token(member=member, name=name, level=level, digest=digest(secret))
    token.resolves_credentials, token.runs_fetchers = resolves_credentials, member.is_admin
    token.expires_at = timezone.now() + timedelta(days=days) if days else None
    token.full_clean()
    if is_service:
        token.member = _new_service(token)
    token.save()
    powers = [("level", "", token.get_level_display())]
    if resolves_credentials:
        powers.append(("may resolve credentials", "", "yes"))
    log(member, Verb.CREATED, token.title if is_service else f"the token {token}", powers, noun="token")
    return secret


@action(Level.ADMIN)
def keep_token(member: Member, token: Token, at_most: Level = Level.ADMIN) -> None:
    """Turn a personal token into a service token with the same secret, and no right that it lacks at this moment."""
    token = _as_stored(token)
    if token.is_service:
        raise ValidationError(f"{token} is a service token already.")
    if token.has_expired:
        raise ValidationError(f"{token} has expired. Make a new one.")
    title, changes = token.title, [("belongs to", str(token.member), "the team")]
    if at_most < token.level_now:
        changes.append(("level", token.level_now.label, at_most.label))
    token.level, token.resolves_credentials = min(token.level_now, at_most), token.may_resolve_credentials
    token.member = _new_service(token)
    token.save(update_fields=["member", "level", "resolves_credentials"])
    log(member, Verb.KEPT, f"{title} as a service token", changes, noun="token")


@action(Level.VIEWER)
def revoke_token(member: Member, token: Token) -> None:
    """End a token. Anyone may end their own, but only an admin another's or the team's."""
    token = _as_stored(token)
    if token.member != member:
        member.require(Level.ADMIN)
    log(member, Verb.REVOKED, token.title, noun="token")
    # A service's membership goes with its token. Its user stays, since versions and the log name it.
    (token.member if token.is_service else token).delete()


def _as_stored(token: Token) -> Token:
    """Read a token again, since it may have changed hands while the action waited for its turn."""
    stored = Token.objects.filter(pk=token.pk).select_related("member__user").first()
    if not stored:
        raise ValidationError(f"{token} has been revoked.")
    return stored


def _new_service(token: Token) -> Member:
    """Create the member that a person's token will act as from now on."""
    # No person's username can hold a colon.
    user = User(username=f"service:{uuid.uuid4().hex}", name=token.name, maker=token.member.user)
    user.set_unusable_password()
    user.save()
    return Member.objects.create(team_id=token.member.team_id, user=user, level=token.level, imports_as=token.member_id)
