"""Moving labels: at once, after a review, or back again."""

from collections.abc import Mapping

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q
from django.utils import timezone

from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.models import Comment, Label, Level, Member, Move, Release, Template, Version
from editor.models.publishing import check_label_name
from editor.publishing.affected import AffectedTemplates, Changes
from editor.publishing.approval import needing_approval, rollback_skips_review
from editor.publishing.callers import mismatches
from editor.publishing.objections import Objections
from editor.publishing.proposals import fingerprint, live_versions, still_to_move

State = Release.State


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
    changes = _what_moves(member, label, versions, seen, create_label)
    if not changes:
        return None
    if reviewed := needing_approval(member.team, label, changes):
        raise PermissionDenied(f"This changes {reviewed[0]}, which needs approval. Ask for a review.")
    return _apply(member, _draw_up(member, label, changes, note), Verb.PUBLISHED, reason)


@action(Level.EDITOR)
def request_review(
    member: Member,
    label: str,
    versions: Mapping[Template, Version],
    note: str = "",
    seen: str | None = None,
    create_label: bool = False,
) -> Release:
    """Create a review, or return the waiting one that has exactly these versions."""
    changes = _what_moves(member, label, versions, seen, create_label)
    if not changes:
        raise ValidationError(f"This is at {label} already.")
    for waiting in member.team.waiting_reviews.filter(label=label):
        if waiting.changes == changes:
            return waiting
    _check(member, label, changes)
    release = _draw_up(member, label, changes, note, is_review=True)
    _, *others = changes
    live = live_versions(member.team, label, others)
    needed = [each for each in others if each.is_block and not each.is_builtin and each.pk not in live]
    release.moves.filter(template__in=needed).update(is_only_needed=True)
    log(member, Verb.SUBMITTED, release)
    return release


@action(Level.PUBLISHER)
def approve(member: Member, release: Release, seen: str, reason: str = "") -> None:
    """Approve and publish. `seen` is the `fingerprint` of what the reviewer was shown."""
    _require_waiting(release)
    if release.is_by(member.user):
        raise PermissionDenied("You asked for this review, or wrote a part of it. Another publisher must approve it.")
    changes = still_to_move(release)
    _check_seen(member, release.label, changes, seen)
    if not changes:
        raise ValidationError(f"This is at {release.label} already.")
    release.moves.exclude(template__in=changes).delete()
    release.title, release.decided_by = _title(release.label, changes), member.user
    _apply(member, release, Verb.APPROVED, reason)


def _check_seen(member: Member, label: str, versions: Changes, seen: str) -> None:
    if seen != fingerprint(member.team, label, versions):
        raise ValidationError("Something has moved since this was shown to you. Read the changes again.")


@action(Level.EDITOR)
def close_review(member: Member, release: Release) -> None:
    """Withdraw one's own review, or decline someone else's."""
    is_own = release.requested_by_id == member.user_id
    if not is_own:
        member.require(Level.PUBLISHER)
    _require_waiting(release)
    release.state, release.decided_by = State.WITHDRAWN if is_own else State.DECLINED, member.user
    _note_what_was_live(release, live_versions(member.team, release.label, release.changes))
    release.save()
    log(member, Verb.WITHDREW if is_own else Verb.DECLINED, release)


@action(Level.EDITOR, changes_team=False)
def comment(member: Member, release: Release, text: str) -> None:
    row = Comment(release=release, author=member.user, text=text)
    row.full_clean()
    row.save()
    log(member, Verb.COMMENTED, release, [("comment", "", row.text)])


@action(Level.PUBLISHER)
def remove_label(member: Member, template: Template, label: str) -> None:
    if needing_approval(member.team, label, {template: None}):
        member.require(Level.ADMIN)
    if not template.labels.filter(name=label).exists():
        raise ValidationError(f"{template} has no label {label}.")
    _apply(member, _draw_up(member, label, {template: None}), Verb.UNPUBLISHED)


@action(Level.PUBLISHER)
def roll_back(member: Member, release: Release) -> None:
    """Put every label of a release back where it was. A state that was live before needs no approval."""
    release.refresh_from_db()
    if release.state != State.PUBLISHED:
        raise ValidationError(f"This release is not live: it is {release.get_state_display().lower()}.")
    if Release.objects.for_listing().filter(Q(overtaken=True), pk=release.pk).exists():
        raise ValidationError("A later release has moved its labels. Roll that one back first.")
    if not member.is_admin and rollback_skips_review(release):
        raise ValidationError(
            "Only an admin can roll this back: a label that needs approval would get something new, or nothing."
        )
    moves = list(release.moves.all())
    _point(member, release.label, {move.template: move.before for move in moves}, were_live=True)
    release.state = State.ROLLED_BACK
    release.save()
    log(member, Verb.ROLLED_BACK, release, [_change(move.template, move.after, move.before) for move in moves])


def _what_moves(
    member: Member, label: str, versions: Mapping[Template, Version], seen: str | None, create_label: bool
) -> Changes:
    check_label_name(label, () if create_label else member.team.label_names)
    for template, version in versions.items():
        if (template.team_id, version.template_id) != (member.team_id, template.pk):
            raise ValidationError(f"There is no such version in {member.team}.")
    if seen is not None:
        _check_seen(member, label, versions, seen)
    current = _current(label, versions)
    return {template: version for template, version in versions.items() if current.get(template.pk) != version}


def _current(label: str, changes: Changes) -> dict[int, Version]:
    labels = Label.objects.filter(name=label, template__in=changes).select_related("version")
    return {row.template_id: row.version for row in labels}


def _require_waiting(release: Release) -> None:
    release.refresh_from_db()
    if not release.is_waiting:
        raise ValidationError(f"This review is closed: it is {release.get_state_display().lower()}.")


def _title(label: str, changes: Changes) -> str:
    (template, version), *others = changes.items()
    what = f"{template} {version}" + (
        f" and {others[0][0]} {others[0][1]}" if len(others) == 1 else f" and {len(others)} more" if others else ""
    )
    return f"{what} to {label}" if version else f"{template} out of {label}"


def _draw_up(member: Member, label: str, changes: Changes, note: str = "", *, is_review: bool = False) -> Release:
    title = _title(label, changes)
    release = Release(
        team=member.team, label=label, title=title, note=note, requested_by=member.user, is_review=is_review
    )
    release.full_clean()
    release.save()
    Move.objects.bulk_create(Move(release=release, template=each, after=after) for each, after in changes.items())
    return release


def _apply(member: Member, release: Release, verb: Verb, reason: str = "") -> Release:
    changes = release.changes
    moves = _note_what_was_live(release, _current(release.label, changes))
    affected, waived = _point(member, release.label, changes), []
    if verb is not Verb.UNPUBLISHED:
        waived = Objections.to(affected).overrule(reason)
    elif callers := list(mismatches(affected)):
        advice = (
            f"Callers would get production's version, which does not fit them. Publish that to {release.label} first."
        )
        raise ValidationError([advice, *map(str, callers)])
    release.reason = reason if waived else ""
    release.clean_fields()
    release.state, release.published_at = State.PUBLISHED, timezone.now()
    release.save()
    log(member, verb, release, [*waived, *(_change(move.template, move.before, move.after) for move in moves)])
    return release


def _note_what_was_live(release: Release, live: Mapping[int, Version]) -> list[Move]:
    moves = list(release.moves.select_related("template", "after"))
    outdated = [move for move in moves if move.before_id or move.template_id in live]
    for move in outdated:
        move.before = live.get(move.template_id)
    Move.objects.bulk_update(outdated, ["before"])
    return moves


def _check(member: Member, label: str, changes: Changes, *, were_live: bool = False) -> AffectedTemplates:
    if archived := Template.objects.filter(pk__in=[each.pk for each in changes], archived=True).first():
        raise ValidationError(f"{archived} is archived.")
    affected = AffectedTemplates(member.team, label, changes, were_live=were_live)
    affected.require_no_errors(f"This would put errors into {label}.")
    return affected


def _point(member: Member, label: str, changes: Changes, *, were_live: bool = False) -> AffectedTemplates:
    affected = _check(member, label, changes, were_live=were_live)
    Label.objects.filter(name=label, template__in=changes).delete()
    Label.objects.bulk_create(
        Label(team=member.team, template=template, name=label, version=version)
        for template, version in changes.items()
        if version
    )
    return affected


def _change(template: Template, before: Version | None, after: Version | None) -> tuple[str, str, str]:
    return template.name, str(before or ""), str(after or "")
