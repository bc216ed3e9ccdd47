"""Talking about a review, and closing it. None of this changes what is served."""

from django.core.exceptions import ValidationError

from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.models import Comment, Level, Look, Member, Release, Revision, Version
from editor.publishing import reviews
from editor.publishing.mail import mail_whose_turn_it_is

Kind = Comment.Kind


@action(Level.EDITOR, changes_team=False)
def comment(
    member: Member, release: Release, text: str, version: Version | None = None, line: int | None = None
) -> Comment:
    return _say(member, Comment(release=release, text=text, version=version, line=line), Verb.COMMENTED)


@action(Level.PUBLISHER, changes_team=False)
def ask_for_changes(
    member: Member, review: Release, seen: int, text: str, version: Version | None = None, line: int | None = None
) -> Comment:
    """Pass the turn to the review's author. `seen` is the primary key of the revision that the reviewer was shown."""
    reviews.require_reviewer(member, review)
    if seen != review.revision.pk:
        raise ValidationError("The review has been updated since this was shown to you. Read the changes again.")
    has_commented = review.comments.filter(author=member.user, created_at__gt=review.revision.created_at).exists()
    if not (text.strip() or has_commented):
        raise ValidationError("Say what should change.")
    said = _say(
        member, Comment(release=review, kind=Kind.CHANGES, text=text, version=version, line=line), Verb.OBJECTED
    )
    _pass_turn(member, review, text, needs_changes=True)
    return said


@action(Level.EDITOR, changes_team=False)
def ask_again(member: Member, review: Release, text: str = "") -> None:
    """Pass the turn back to the reviewers, with nothing changed."""
    reviews.require_waiting(review)
    if not review.needs_changes:
        raise ValidationError("It is the reviewers' turn already.")
    _say(member, Comment(release=review, kind=Kind.AGAIN, text=text), Verb.SUBMITTED)
    _pass_turn(member, review, text, needs_changes=False)


def _say(member: Member, said: Comment, verb: Verb) -> Comment:
    said.author = member.user
    said.full_clean()
    if said.kind == Kind.COMMENT and not said.text.strip():
        raise ValidationError("Type a comment first.")
    if (said.version is None) != (said.line is None):
        raise ValidationError("A comment on a line needs both the version and the line.")
    if said.version and said.line is not None:
        name = f"{said.version.template} {said.version}"
        if not said.release.moves.filter(template=said.version.template).exists():
            raise ValidationError(f"{name} is no part of this.")
        if not 0 < said.line <= (lines := said.version.source.count("\n") + 1):
            raise ValidationError(f"{name} has no line {said.line}: it has {lines}.")
    said.save()
    log(member, verb, said.release, [("comment", "", said.text)] if said.text else [])
    return said


def _pass_turn(member: Member, review: Release, words: str, *, needs_changes: bool) -> None:
    if review.needs_changes != needs_changes:
        review.needs_changes = needs_changes
        review.save(update_fields=["needs_changes"])
        mail_whose_turn_it_is(member, review, words)


@action(Level.EDITOR)
def close_review(member: Member, review: Release) -> None:
    """Withdraw one's own review, or decline someone else's."""
    is_own = review.is_asked_by(member.user)
    if not is_own:
        member.require(Level.PUBLISHER)
    reviews.require_waiting(review)
    review.decided_by = member.user
    reviews.end(review, Release.State.WITHDRAWN if is_own else Release.State.DECLINED)
    log(member, Verb.WITHDREW if is_own else Verb.DECLINED, review)


@action(Level.VIEWER, changes_team=False)
def note_look(member: Member, revision: Revision) -> None:
    look, _ = Look.objects.get_or_create(release=revision.release, user=member.user, defaults={"seen": revision})
    if look.seen_id < revision.pk:
        look.earlier, look.seen = look.seen, revision
        look.save()
