"""Which moves of a label need someone's approval."""

from collections.abc import Collection

from django.db.models import Q

from editor.models import Release, Team, Template
from editor.publishing.affected import AffectedTemplates
from galley.serving.labels import PRODUCTION, parsed_blocks
from renderer import blocks_needed


def needing_approval(team: Team, label: str, templates: Collection[Template]) -> list[str]:
    """The reviewed labels that a move would change: `label`, and any whose templates borrow these blocks from it."""
    found = [label] if label in team.reviewed_labels else []
    for other in team.reviewed_labels if label == PRODUCTION and not found else ():
        own = set(team.labels.filter(name=other).values_list("template__name", flat=True))
        borrowed = [name for template in templates if template.name not in own for name in template.used_as]
        if borrowed and any(
            snapshot.name in own for snapshot in AffectedTemplates(team, names=borrowed).touched(other)
        ):
            found.append(other)
    return found


def rollback_skips_review(release: Release) -> bool:
    """Whether rolling back would do more than give each reviewed label what it had before."""
    team, label = release.team, release.label
    before = {move.template: move.before for move in release.moves.select_related("template", "before")}
    if label in team.reviewed_labels:
        if any(not version and not template.is_block for template, version in before.items()):
            return True
        moved = Q(published_at__gt=release.published_at) | Q(state=Release.State.ROLLED_BACK)
        borrowed = _borrowed_after(AffectedTemplates(team, label, before)) if label != PRODUCTION else set()
        if team.releases.filter(moved, label=PRODUCTION, moves__template__name__in=borrowed).exists():
            return True
    # What was approved since then may have borrowed these very versions.
    borrowers = set(needing_approval(team, label, before)) - {label}
    return team.releases.filter(label__in=borrowers, published_at__gt=release.published_at).exists()


def _borrowed_after(affected: AffectedTemplates) -> set[str]:
    """The blocks that a change would have its label's own templates take from production."""
    own, blocks = affected.after.by_label.get(affected.label, {}), parsed_blocks(affected.after.at(affected.label))
    touched = (snapshot for snapshot in affected.touched(affected.label) if snapshot.name in own)
    return {name for snapshot in touched for name in blocks_needed(snapshot.parsed, blocks)} - own.keys()
