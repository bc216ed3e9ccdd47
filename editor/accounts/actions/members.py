"""Who is in a team, and at what level."""

from collections.abc import Mapping
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone

from editor.accounts.actions.tokens import keep_token, revoke_token
from editor.accounts.queries import open_invitations
from editor.accounts.secrets import digest, new_secret
from editor.accounts.stepping_down import Fate, StepDown
from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.common.write_lock import queued_transaction
from editor.models import Invitation, Level, Member, User

INVITATION_LIFETIME = timedelta(days=7)


@action(Level.ADMIN)
def invite(member: Member, level: int, email: str = "") -> str:
    """Create an invitation and return its secret."""
    secret = new_secret()
    invitation = Invitation(invited_by=member, level=level, email=email, digest=digest(secret))
    invitation.expires_at = timezone.now() + INVITATION_LIFETIME
    invitation.full_clean()
    invitation.save()
    log(member, Verb.INVITED, invitation, noun="invitation")
    return secret


@action(Level.ADMIN)
def revoke_invitation(member: Member, invitation: Invitation) -> None:
    log(member, Verb.REVOKED, f"the invitation of {invitation}", noun="invitation")
    invitation.delete()


def accept_invitation(invitation: Invitation, user: User) -> Member:
    """Join the team. A user who is not stored yet is created here: this is the only sign-up."""
    team = invitation.invited_by.team
    with queued_transaction(team.pk):
        team.lock()
        if user.pk and (existing := team.people.filter(user=user).first()):
            return existing
        still_open = open_invitations().filter(pk=invitation.pk)
        if not still_open.exists():
            raise ValidationError("This invitation has just been used or revoked.")
        if not user.pk:
            user.claim_username()
            user.save()
        member = Member.objects.create(team=team, user=user, level=invitation.level)
        still_open.update(used_by=member)
        log(member, Verb.JOINED, team, [("level", "", member.get_level_display())], noun="member")
        return member


@action(Level.ADMIN)
def change_level(member: Member, other: Member, level: Level, fates: Mapping[int, Fate] | None = None) -> None:
    """Set a person's level. `fates` has, by id, each token that would lose a right."""
    other = _as_stored(other)
    _prepare(member, StepDown(other, level), fates or {})
    if level < Level.ADMIN:
        other.invitations.filter(used_by=None).delete()
    if level != other.level:
        log(member, Verb.CHANGED, other, [("level", other.get_level_display(), level.label)], noun="member")
        Member.objects.filter(pk=other.pk).update(level=level)


@action(Level.VIEWER)
def remove_member(member: Member, other: Member, fates: Mapping[int, Fate] | None = None) -> None:
    """Remove a person. Anyone may leave, but only an admin may remove someone else. `fates` has their tokens, by id."""
    if other != member:
        member.require(Level.ADMIN)
    other = _as_stored(other)
    _prepare(member, StepDown(other, None), fates or {})
    verb, subject = (Verb.LEFT, member.team) if other == member else (Verb.REMOVED, other)
    log(member, verb, subject, [("level", other.get_level_display(), "")], noun="member")
    other.delete()


def _as_stored(person: Member) -> Member:
    """Read a person again, since they may have been moved while the action waited for its turn."""
    stored = person.team.people.filter(pk=person.pk).first()
    if not stored:
        raise ValidationError(f"{person} is no longer in this team.")
    return stored


def _prepare(member: Member, step: StepDown, fates: Mapping[int, Fate]) -> None:
    """Refuse a step that leaves no admin or touches a token unasked. Otherwise give each token its fate."""
    step.check_an_admin_remains()
    for token in step.tokens:
        if token.pk not in fates:
            raise ValidationError(f"Nothing was changed, since it would affect {token.title}. Try again.")
        if fates[token.pk] is not Fate.FOLLOW:
            keep_token(member, token, Level.VIEWER if fates[token.pk] is Fate.KEEP_AS_VIEWER else Level.ADMIN)
        elif step.level is None:
            revoke_token(member, token)
        else:
            log(member, Verb.CHANGED, token.title, step.losses(token), noun="token")
