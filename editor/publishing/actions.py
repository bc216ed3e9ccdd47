"""Moving labels: at once, after a review, or back again."""

from collections.abc import Collection, Container, Mapping

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q
from django.utils import timezone

from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.models import Level, Member, Release, Revision, Template, Version
from editor.publishing import moving, reviews
from editor.publishing.approval import needing_approval, rollback_skips_review
from editor.publishing.proposals import review_fingerprint, still_to_move, title_of, wanted_themselves, with_held
from editor.publishing.writers import writers_of


@action(Level.PUBLISHER)
def publish(
    member: Member,
    label: str,
    versions: Mapping[Template, Version],
    note: str = "",
    seen: str | None = None,
    reason: str = "",
    create_label: bool = False,
) -> Release | None:
    """Point a label at a set of versions; None if it points at them already. `seen` is the `fingerprint` shown."""
    changes = moving.what_moves(member, label, versions, seen, create_label)
    if not changes:
        return None
    if reviewed := needing_approval(member.team, label, changes):
        raise PermissionDenied(f"This changes {reviewed[0]}, which needs approval. Ask for a review.")
    return moving.apply(member, moving.draw_up(member, label, changes, note), changes, Verb.PUBLISHED, reason)


@action(Level.EDITOR)
def request_review(
    member: Member,
    label: str,
    versions: Mapping[Template, Version],
    note: str = "",
    seen: str | None = None,
    create_label: bool = False,
    left_out: Collection[Template] = (),
    revisions_seen: Container[int] | None = None,
) -> Release:
    """Open a review, or update the open one of any of these templates. It keeps what else it holds, but `left_out`.

    `revisions_seen` has the primary key of each open review's revision that the member was shown.
    """
    asked = moving.what_moves(member, label, versions, seen, create_label)
    if not asked:
        raise ValidationError(f"This is at {label} already.")
    reviewed = wanted_themselves(member.team, label, asked)
    earlier = list(reviews.open_reviews_of(member.team, label, reviewed).select_for_update())
    # A template that is asked for at its live version leaves the review.
    leaving = {*left_out, *versions.keys() - asked.keys()}
    changes, only_needed = with_held(member.team, label, asked, reviewed, earlier, leaving)
    review, *merged = earlier or [Release(label=label)]
    if reviews.repeats(review, note, is_the_same=len(earlier) == 1 and review.changes == changes):
        return review
    if revisions_seen is not None and any(each.revision.pk not in revisions_seen for each in earlier):
        raise ValidationError("A review of this was opened or updated since this was shown to you. Read it again.")
    moving.check(member, label, changes)
    for other in merged:
        other.comments.update(release=review)
        reviews.overtake(member, other, "It was merged into another review, with its comments.", review)
    reviews.add_revision(member, review, revision := Revision(title=title_of(label, changes), note=note))
    revision.versions.add(*changes.values())
    review.writers.set(writers_of(member.team, label, changes))
    reviews.set_moves(review, changes, {}, only_needed)
    return review


@action(Level.PUBLISHER)
def approve(member: Member, review: Release, seen: str, reason: str = "") -> None:
    """Approve and publish. `seen` is the `review_fingerprint` of what the reviewer was shown."""
    reviews.require_reviewer(member, review)
    moving.check_seen(seen, review_fingerprint(review))
    if not (changes := still_to_move(review)):
        raise ValidationError(f"This is at {review.label} already.")
    review.title, review.decided_by = title_of(review.label, changes), member.user
    moving.apply(member, review, changes, Verb.APPROVED, reason)


@action(Level.PUBLISHER)
def remove_label(member: Member, template: Template, label: str) -> None:
    if needing_approval(member.team, label, {template: None}):
        member.require(Level.ADMIN)
    if not template.labels.filter(name=label).exists():
        raise ValidationError(f"{template} has no label {label}.")
    changes = {template: None}
    moving.apply(member, moving.draw_up(member, label, changes), changes, Verb.UNPUBLISHED)


@action(Level.PUBLISHER)
def roll_back(member: Member, release: Release) -> None:
    """Put every label of a release back where it was. A state that was live before needs no approval."""
    release.refresh_from_db()
    if release.state != Release.State.PUBLISHED:
        raise ValidationError(f"This release is not live: it is {release.get_state_display().lower()}.")
    if release.section:
        raise ValidationError("A change to a record is not rolled back. Edit the record again.")
    if member.team.releases.for_listing(member).filter(Q(is_overtaken=True), pk=release.pk).exists():
        raise ValidationError("A later release has moved its labels. Roll that one back first.")
    if not member.is_admin and rollback_skips_review(release):
        raise ValidationError(
            "Only an admin can roll this back: a label that needs approval would get something new, or nothing."
        )
    moves = list(release.moves.select_related("template", "before", "after"))
    moving.point(member, release, {move.template: move.before for move in moves}, were_live=True)
    release.state, release.rolled_back_by, release.ended_at = Release.State.ROLLED_BACK, member.user, timezone.now()
    release.save()
    log(member, Verb.ROLLED_BACK, release, [moving.logged(move.template, move.after, move.before) for move in moves])


@action(Level.EDITOR, changes_team=False)
def note_version(member: Member, version: Version, note: str) -> None:
    """Give a version the note that it was saved without, if this member saved it."""
    version.note = note
    version.clean_fields(exclude=[field.name for field in version._meta.fields if field.name != "note"])
    Version.objects.filter(pk=version.pk, author=member.user, note="").update(note=version.note)
