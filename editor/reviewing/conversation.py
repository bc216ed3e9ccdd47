"""All that was said and done in a review, in order."""

from collections.abc import Mapping
from dataclasses import dataclass

from editor.models import Comment, Look, Member, Release, Revision, Version
from galley.text.alignment import changes
from galley.text.diff import MAX_CHANGES


@dataclass(frozen=True)
class Remark:
    comment: Comment
    # Where its line is in the versions on show, unless it has been changed since.
    version: Version | None = None
    line: int | None = None


def conversation(
    release: Release, shown: Mapping[int, tuple[Version | None, Version | None]]
) -> list[Revision | Remark]:
    """Return the revisions and comments. `shown` has the old and new version on the page, by template id."""
    comments = release.comments.select_related("author", "version__template")
    entries: list[Revision | Remark] = [*release.revisions.select_related("author")]
    entries += (_placed(comment, shown) for comment in comments)
    return sorted(entries, key=lambda each: (each.comment if isinstance(each, Remark) else each).created_at)


def _placed(comment: Comment, shown: Mapping[int, tuple[Version | None, Version | None]]) -> Remark:
    if not (comment.version and comment.line):
        return Remark(comment)
    old, new = shown.get(comment.version.template_id, (None, None))
    if new and (line := _same_line(comment.version.source, new.source, comment.line)):
        return Remark(comment, new, line)
    return Remark(comment, old, comment.line) if old == comment.version else Remark(comment)


def _same_line(old: str, new: str, line: int) -> int | None:
    """Return the number that a line of the old text has in the new one; None if it was changed."""
    shift = 0
    for old_start, old_end, _, new_end in changes(old.split("\n"), new.split("\n"), MAX_CHANGES):
        if line <= old_start:
            break
        if line <= old_end:
            return None
        shift = new_end - old_end
    return line + shift


def last_look(member: Member, review: Release) -> tuple[Revision | None, bool]:
    """Return the earlier revision that this member last saw, and whether they have seen the latest one since."""
    look = Look.objects.filter(release=review, user=member.user).select_related("seen", "earlier").first()
    if not look:
        return None, False
    has_seen = look.seen == review.revision
    return look.earlier if has_seen else look.seen, has_seen
