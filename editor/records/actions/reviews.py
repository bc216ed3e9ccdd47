"""Asking for a change to a record that one may not make alone, and approving it."""

from django.core.exceptions import ValidationError
from django.utils import timezone

from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.common.rehearsal import undone
from editor.models import Declared, Level, Member, Record, Release, Revision
from editor.models.field_texts import FieldTexts
from editor.models.serialization import Linked, serialize
from editor.publishing import reviews
from editor.publishing.moving import check_seen
from editor.records.actions.changes import remove_record, save_record
from editor.records.change_preview import ANY_REASON, ChangePreview, make_change
from editor.records.proposed import ProposedChange, as_approver, merged, open_review_of


@action(Level.EDITOR)
def request_change(
    member: Member,
    record: Record,
    links: Linked | None = None,
    seen: FieldTexts | None = None,
    note: str = "",
    start: Revision | None = None,
    overrules: int | None = None,
) -> Release:
    """Ask for what `save_record` would do, merged with the record's open review.

    `start` is the revision whose values the writer began with. `overrules` is one whose clash they have been shown.
    """
    stored = _stored(member, record)
    if isinstance(record, Declared):
        record.reason = ANY_REASON
    with undone():
        wanted = serialize(save_record(as_approver(member), record, links, seen))
    if not stored:
        record.pk = None
    old, review = serialize(stored) if stored else None, open_review_of(member.team, record)
    change = ProposedChange.between(old, merged(old, wanted, start, review.revision, overrules) if review else wanted)
    if change.new == {}:
        raise ValidationError("Nothing has changed, so there is nothing to review.")
    return _ask(member, stored or record, change, note)


@action(Level.EDITOR)
def request_removal(member: Member, record: Record, note: str = "") -> Release:
    stored = _stored(member, record)
    assert stored, "it has a primary key"
    with undone():
        remove_record(as_approver(member), stored)
    return _ask(member, stored, ProposedChange(serialize(stored), None), note)


def _stored(member: Member, record: Record) -> Record | None:
    member.require(record.declaration.changed_by)
    if not record.declaration.is_instruction or record.declaration.changed_by > Level.EDITOR:
        raise ValidationError(f"A change to {record.plural()} is not reviewed. Make it directly.")
    stored = record.of(member.team).filter(pk=record.pk).first()
    if record.pk and not stored:
        raise ValidationError(f"This {record.noun()} has just been deleted.")
    return stored


def _ask(member: Member, record: Record, change: ProposedChange, note: str) -> Release:
    if review := open_review_of(member.team, record):
        reviews.require_waiting(review)
    else:
        review = Release(section=record.section(), record_pk=record.pk, record_key=record.key)
    revision = change.as_revision(record, note)
    if not reviews.repeats(
        review, note, is_the_same=bool(review.pk) and review.revision.new_fields == revision.new_fields
    ):
        reviews.add_revision(member, review, revision)
    return review


@action(Level.PUBLISHER)
def approve_change(member: Member, review: Release, seen: str, reason: str = "") -> None:
    """Approve and make the change. `seen` is the `fingerprint` of the preview that the reviewer was shown."""
    reviews.require_reviewer(member, review)
    check_seen(seen, (preview := ChangePreview(member, review)).fingerprint)
    review.state, review.decided_by, review.published_at = Release.State.PUBLISHED, member.user, timezone.now()
    review.reason = reason if preview.objections else ""
    review.full_clean()
    review.save()
    log(member, Verb.APPROVED, review)
    make_change(member, review, reason)
