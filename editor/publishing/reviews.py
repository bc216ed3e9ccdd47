"""The steps in the life of a review, whether of versions or of a record."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.utils import timezone

from editor.common.activity import Verb, log
from editor.models import Comment, Member, Move, Release, Revision, Team, Template, Version
from editor.models.plain_sql import insert_all
from editor.publishing.affected import Changes
from editor.publishing.mail import mail_whose_turn_it_is
from editor.publishing.proposals import live_versions, title_of

State = Release.State


def open_reviews_of(team: Team, label: str, templates: Collection[Template]) -> QuerySet[Release]:
    """Return the open reviews of any of these templates, the oldest first. A block that only goes along has none."""
    held = Move.objects.filter(template__in=templates, is_only_needed=False)
    return team.waiting_reviews.filter(label=label, pk__in=held.values("release")).order_by("pk")


def require_waiting(review: Release) -> None:
    """Read the review again, and hold it until the transaction ends: a comment does not lock the team."""
    review.refresh_from_db(from_queryset=Release.objects.select_for_update())
    if not review.is_waiting:
        why = review.why_overtaken or f"It is {review.get_state_display().lower()}."
        raise ValidationError(f"This review is closed. {why}")


def require_reviewer(member: Member, review: Release) -> None:
    require_waiting(review)
    if member.user.is_service:
        raise PermissionDenied("A service token cannot approve, or ask for changes. That takes a person.")
    if review.is_by(member.user):
        raise PermissionDenied("You asked for this review, or wrote a part of it. Another publisher must decide on it.")


def repeats(review: Release, note: str, *, is_the_same: bool) -> bool:
    """Tell whether a request adds nothing to the open review, as when a job runs twice. It answers no objection."""
    return is_the_same and note in ("", review.revision.note)


def add_revision(member: Member, review: Release, revision: Revision) -> None:
    """Open or update a review with this revision, which makes it the reviewers' turn."""
    review.is_new = not review.pk
    turn_passes = review.is_new or review.needs_changes
    # It goes out under the name of whoever last chose what it holds, and with no one else's note.
    own_note = review.note if not review.is_new and review.requested_by == member.user else ""
    review.team, review.requested_by, review.is_review = member.team, member.user, True
    review.title, review.note, review.needs_changes = revision.title, own_note or revision.note, False
    review.full_clean()
    review.save()
    revision.release, revision.author = review, member.user
    revision.full_clean()
    revision.save()
    noted = [("note", "", revision.note)] if revision.note else []
    log(member, Verb.SUBMITTED if review.is_new else Verb.REVISED, review, noted)
    if turn_passes:
        mail_whose_turn_it_is(member, review, revision.note)


def end(review: Release, state: State) -> None:
    """Close a review that was not approved."""
    changes = review.changes
    set_moves(review, changes, live_versions(review.team, review.label, changes))
    review.state, review.ended_at = state, timezone.now()
    review.save()


def overtake(member: Member, review: Release, why: str, by: Release | None = None) -> None:
    review.why_overtaken, review.overtaken_by = why, by
    end(review, State.OVERTAKEN)
    log(member, Verb.OVERTOOK, review, [("why", "", why)])


def close_overtaken(member: Member, release: Release, changes: Changes) -> None:
    """Take out of the open reviews what these changes overtake, and close those that have nothing else."""
    others = member.team.waiting_reviews.filter(label=release.label).exclude(pk=release.pk)
    held = Move.objects.filter(release__in=others, is_only_needed=False)
    overtaken: dict[Release, dict[Template, Version]] = defaultdict(dict)
    for move in held.select_related("release", "template", "after"):
        if (new := changes.get(move.template)) and move.after and new.number >= move.after.number:
            overtaken[move.release][move.template] = new
    for review, published in overtaken.items():
        why = f"{member.user} put {title_of(release.label, published, 'at')}."
        if not review.moves.filter(is_only_needed=False).exclude(template__in=published).exists():
            overtake(member, review, why, release)
            continue
        review.moves.filter(template__in=published).delete()
        review.title = title_of(review.label, review.changes)
        review.save(update_fields=["title"])
        text = f"{why} The review no longer holds {'that' if len(published) == 1 else 'those'}."
        review.comments.create(author=member.user, kind=Comment.Kind.NOTICE, text=text)


def set_moves(
    release: Release, changes: Changes, live: Mapping[int, Version], only_needed: Container[Template] = ()
) -> None:
    """Make these the moves of a release. `live` has what each would replace, by template id."""
    release.moves.all().delete()
    insert_all(
        [
            Move(release=release, template=each, before=live.get(each.pk), after=to, is_only_needed=each in only_needed)
            for each, to in changes.items()
        ]
    )
