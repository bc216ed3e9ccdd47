"""Which moves of a label need someone's approval."""

from django.db.models import Q

from editor.common.store import load_label_index
from editor.models import Release, Team
from editor.publishing.affected import AffectedTemplates, Changes, snapshots_of
from editor.publishing.served import LabelledTeam
from galley.serving.labels import PRODUCTION, parsed_blocks
from renderer import blocks_needed


def needing_approval(team: Team, label: str, changes: Changes) -> list[str]:
    """Return the reviewed labels whose prompts a move would change: `label`, or those that fall back to it."""
    if label in team.reviewed_labels:
        return [label]
    if label != PRODUCTION or not team.reviewed_labels:
        return []
    index = load_label_index(team, Q(name__in=[PRODUCTION, *team.reviewed_labels]))
    before, after = LabelledTeam(team, index), LabelledTeam(team, index.moved(label, snapshots_of(changes)))
    return [other for other in team.reviewed_labels if before.versions_served(other) != after.versions_served(other)]


def rollback_skips_review(release: Release) -> bool:
    """Tell whether rolling back would do more than give each reviewed label what it had before."""
    team, label = release.team, release.label
    before = {move.template: move.before for move in release.moves.select_related("template", "before")}
    changed = needing_approval(team, label, before)
    if changed and any(not version and not template.is_block for template, version in before.items()):
        return True
    if label in changed:
        moved = Q(published_at__gt=release.published_at) | Q(state=Release.State.ROLLED_BACK)
        borrowed = _borrowed_after(AffectedTemplates(team, label, before)) if label != PRODUCTION else set()
        return team.releases.filter(moved, label=PRODUCTION, moves__template__name__in=borrowed).exists()
    # A release that needed no review, or came before one of theirs, may be older than these labels' borrowing.
    later = team.releases.filter(label__in=changed, published_at__gt=release.published_at)
    return bool(changed) and (not release.is_review or later.exists())


def _borrowed_after(affected: AffectedTemplates) -> set[str]:
    """Return the blocks that the label's own templates would take from production after the change."""
    own, blocks = affected.after.by_label.get(affected.label, {}), parsed_blocks(affected.after.at(affected.label))
    touched = (snapshot for snapshot in affected.touched(affected.label) if snapshot.name in own)
    return {name for snapshot in touched for name in blocks_needed(snapshot.parsed, blocks)} - own.keys()
