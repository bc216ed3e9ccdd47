"""What differs between a review of versions and a review of a change to a record."""

import json
from dataclasses import dataclass
from typing import Any

from editor.models import Member, Release, Revision
from editor.publishing.actions import approve as approve_versions
from editor.publishing.preview import Comparison, ReleasePreview, comparisons
from editor.publishing.proposals import live_versions, review_fingerprint, still_to_move
from editor.records.actions.reviews import approve_change
from editor.records.change_preview import ChangePreview
from editor.records.proposed import ProposedChange
from galley.records import RECORD_TYPES


def approve(member: Member, review: Release, seen: str, reason: str) -> None:
    (approve_change if review.section else approve_versions)(member, review, seen, reason)


def preview_of(member: Member, review: Release) -> tuple[ChangePreview | ReleasePreview, str]:
    """Return what approving an open review would do, and the fingerprint that an approval of just that must bring."""
    if review.section:
        return (preview := ChangePreview.rehearsed(member, review)), preview.fingerprint
    # The fingerprint comes first: if something moves in between, the approval is refused.
    seen = review_fingerprint(review)
    return ReleasePreview(review.team, review.label, still_to_move(review)), seen


def visible_fields(member: Member, section: str, fields: dict[str, Any] | None) -> dict[str, Any] | None:
    declared = RECORD_TYPES[section].fields
    return fields and {name: declared[name].seen_at(member.level, value) for name, value in fields.items()}


@dataclass(frozen=True)
class FieldChange:
    label: str
    old: str
    new: str


def field_changes(member: Member, review: Release, since: Revision | None = None) -> list[FieldChange]:
    """Return the fields that a review changes; with `since`, as they differ from that revision's."""
    now = ProposedChange.of(review.revision)
    old, new = now.old or {}, now.new or {}
    if since:
        earlier = ProposedChange.of(since)
        old, new = old | (earlier.new or {}), (earlier.old or {}) | new if now.new is not None else {}
    old, new = (visible_fields(member, review.section, side) or {} for side in (old, new))
    label_of = RECORD_TYPES[review.section].label_of
    changes = (FieldChange(label_of(name), _text(old.get(name)), _text(new.get(name))) for name in old | new)
    return [each for each in changes if each.old != each.new]


def _text(value: Any) -> str:
    if isinstance(value, str) or value in (None, [], {}):
        return value or ""
    return json.dumps(value, indent=2, ensure_ascii=False)


def versions_since(review: Release, since: Revision) -> list[Comparison]:
    """Compare what a revision would have put live with what the review would now."""
    earlier = {version.template: version for version in since.versions.select_related("template")}
    now = review.changes
    live = live_versions(review.team, review.label, earlier.keys() | now.keys())
    moves = ((each, earlier.get(each, live.get(each.pk)), now.get(each, live.get(each.pk))) for each in earlier | now)
    return comparisons((template, old, new) for template, old, new in moves if old != new)
