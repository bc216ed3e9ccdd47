"""Reviews and releases as the API gives them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import BaseModel, Field

from editor.models import Comment, Member, Move, Release
from editor.publishing.statuses import Listed
from editor.records.proposed import ProposedChange
from editor.reviewing.subjects import preview_of, visible_fields
from galley.text.tidying import iso

Plain = dict[str, Any]


class Summary(BaseModel):
    id: int
    title: str
    state: str = Field(
        description="Open: waiting or changes_requested. Closed: declined, withdrawn or overtaken. "
        "Published: live, partly_replaced, replaced, rolled_back, unpublished, or for a record applied."
    )
    label: str | None
    note: str
    url: str
    templates: list[Plain] = Field(description="Each has `name`, `version` and, once it is closed, `before`.")
    record: Plain | None = Field(description="Its `section` and `key`.")
    requested_by: str
    decided_by: str | None
    rolled_back_by: str | None
    replaced_by: int | None
    why_overtaken: str | None
    created_at: str
    published_at: str | None
    ended_at: str | None


class Detailed(Summary):
    revision: int
    revisions: list[Plain]
    comments: list[Plain]
    old_fields: Plain | None
    new_fields: Plain | None
    # Only while it is open.
    fingerprint: str | None
    waiting_for: list[str]
    errors: list[str] = Field(description="What stops an approval.")
    objections: list[str] = Field(description="What stops an approval that has no reason.")


def summary(rows: Sequence[Listed], url_of: Callable[[int], str]) -> list[Plain]:
    templates = defaultdict(list)
    moves = Move.objects.filter(release__in=[row.release for row in rows])
    for release, *move in moves.values_list("release", "template__name", "after__number", "before__number"):
        templates[release].append(dict(zip(("name", "version", "before"), move, strict=True)))
    return [_summary(row) | {"url": url_of(row.release.pk), "templates": templates[row.release.pk]} for row in rows]


def _summary(row: Listed) -> Plain:
    release = row.release
    people = {name: getattr(release, name) for name in ("requested_by", "decided_by", "rolled_back_by")}
    times = {name: getattr(release, name) for name in ("created_at", "published_at", "ended_at")}
    return {
        "id": release.pk,
        "title": release.title,
        "state": row.status,
        "label": release.label or None,
        "note": release.note,
        "record": {"section": release.section, "key": release.record_key} if release.section else None,
        "replaced_by": row.replaced_by and row.replaced_by.pk,
        "why_overtaken": release.why_overtaken or None,
        **{name: user and str(user) for name, user in people.items()},
        **{name: time and iso(time) for name, time in times.items()},
    }


def detailed(member: Member, review: Release) -> Plain:
    revisions = list(review.revisions.select_related("author"))
    change = ProposedChange.of(revisions[-1])
    preview, fingerprint = preview_of(member, review) if review.is_waiting else (None, None)
    return {
        "revision": revisions[-1].pk,
        "revisions": [
            {
                "id": each.pk,
                "title": each.title,
                "note": each.note,
                "author": str(each.author),
                "at": iso(each.created_at),
            }
            for each in revisions
        ],
        "comments": [comment_json(each) for each in review.comments.select_related("author", "version__template")],
        "old_fields": change.old and visible_fields(member, review.section, change.old),
        "new_fields": change.new and visible_fields(member, review.section, change.new),
        "fingerprint": fingerprint,
        "waiting_for": [str(each) for each in review.whose_turn] if preview else [],
        "errors": [str(each) for each in preview.faults] if preview else [],
        "objections": [str(each) for each in preview.objections] if preview else [],
    }


def comment_json(comment: Comment) -> Plain:
    version = comment.version
    return {
        "kind": comment.kind,
        "text": comment.text,
        "author": str(comment.author),
        "at": iso(comment.created_at),
        "template": version and version.template.name,
        "version": version and version.number,
        "line": comment.line,
    }
