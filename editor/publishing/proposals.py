"""What a release would hold: the blocks that go along, and what an open review holds already."""

import hashlib
import json
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Q

from editor.common.store import IS_BLOCK, load_label_index
from editor.models import Label, Move, Release, Team, Template, Version
from editor.publishing.affected import Changes
from galley.records.templates import BLOCK_KINDS
from galley.serving.labels import PRODUCTION, parsed_blocks
from galley.serving.snapshots import TemplateSnapshot
from renderer import blocks_needed

Versions = dict[Template, Version]


@dataclass(frozen=True)
class NeededBlock:
    template: Template
    live: Version | None
    # The version that it would move to.
    offered: Version | None
    chosen: bool

    @property
    def required(self) -> bool:
        """Whether the block must be published too, as no version of it is live. A built-in block has its default."""
        return not self.live and not self.template.is_builtin

    @property
    def can_move(self) -> bool:
        return self.offered != self.live

    @property
    def moves(self) -> bool:
        return self.can_move and (self.required or self.chosen)

    @property
    def served(self) -> Version | None:
        return self.offered if self.moves else self.live


def versions_at(label: str, templates: Collection[Template]) -> dict[int, Version]:
    """Return, by template id, the version that has this very label."""
    labels = Label.objects.filter(name=label, template__in=templates).select_related("version")
    return {row.template_id: row.version for row in labels}


def live_versions(team: Team, label: str, templates: Collection[Template]) -> dict[int, Version]:
    """Return, by template id, the version that the label serves: its own, else production's."""
    labels = Label.objects.filter(team=team, name__in=[label, PRODUCTION], template__in=templates)
    return {
        row.template_id: row.version
        for row in sorted(labels.select_related("version"), key=lambda row: row.name == label)
    }


def serves(team: Team, label: str, template: Template, version: Version) -> bool:
    return label in team.label_names and live_versions(team, label, [template]).get(template.pk) == version


def not_yet_at(label: str, versions: Mapping[Template, Version]) -> Versions:
    current = versions_at(label, versions)
    return {template: version for template, version in versions.items() if current.get(template.pk) != version}


def needed_blocks(
    team: Team, versions: Mapping[Template, Version], label: str, chosen: Container[str] = (), promoted_from: str = ""
) -> list[NeededBlock]:
    """Return the blocks that these versions use at any depth. A live one moves only if it is `chosen`.

    In a promotion, each is offered exactly as the other label serves it. Otherwise none is offered a step back.
    """
    found: dict[str, NeededBlock] = {}
    wanted = {name for template, version in versions.items() for name in template.snapshot(version).parsed.blocks}
    tried_at = team.labels.filter(version__in=versions.values()).exclude(name__in=[label, PRODUCTION]).values("name")
    while wanted := wanted - {*map(str, versions), *found}:
        rows = list(Template.active(team).filter(kind__in=BLOCK_KINDS, name__in=wanted).select_related("latest"))
        live = live_versions(team, label, rows)
        if promoted_from:
            offered = live | live_versions(team, promoted_from, rows)
        else:
            offered = {row.pk: row.latest for row in rows if row.latest}
            for staged in Label.objects.filter(template__in=rows, name__in=tried_at).select_related("version"):
                both = (staged.version, live.get(staged.template_id, staged.version))
                offered[staged.template_id] = max(both, key=lambda version: version.number)
        level = {row.name: NeededBlock(row, live.get(row.pk), offered.get(row.pk), row.name in chosen) for row in rows}
        found |= level
        wanted = {name for block in level.values() for name in block.template.snapshot(block.served).parsed.blocks}
    return list(found.values())


def versions_to_publish(versions: Versions, blocks: Collection[NeededBlock]) -> Versions:
    return versions | {block.template: block.served for block in blocks if block.moves and block.served}


def title_of(label: str, changes: Changes, link: str = "to") -> str:
    (template, version), *others = changes.items()
    what = f"{template} {version}" + (
        f" and {others[0][0]} {others[0][1]}" if len(others) == 1 else f" and {len(others)} more" if others else ""
    )
    return f"{what} {link} {label}" if version else f"{template} out of {label}"


def wanted_themselves(team: Team, label: str, versions: Versions) -> set[Template]:
    """Return these templates, but for the blocks that go along only because another uses them and none is live."""
    _, *others = versions
    candidates = [each for each in others if each.is_block and not each.is_builtin]
    live = live_versions(team, label, candidates)
    used = _blocks_used(team, label, versions) if candidates else set()
    return versions.keys() - {each for each in candidates if each.pk not in live and each.name in used}


def with_held(
    team: Team,
    label: str,
    asked: Versions,
    reviewed: set[Template],
    reviews: Sequence[Release],
    left_out: Collection[Template],
) -> tuple[Versions, set[Template]]:
    """Return these versions laid over those that the reviews hold, and the blocks among them that only go along.

    `reviewed` are those of `asked` that are wanted for their own sake.
    """
    moves = Move.objects.filter(release__in=reviews).exclude(template__in=left_out).order_by("release", "pk")
    held = {
        move.template: (move.after, move.is_only_needed)
        for move in moves.select_related("template", "after")
        if move.after
    }
    versions = {template: version for template, (version, _) in held.items()} | asked
    wanted = {template for template, (_, goes_along) in held.items() if not goes_along} | reviewed
    if spare := versions.keys() - wanted:
        used = _blocks_used(team, label, versions, wanted)
        versions = {each: version for each, version in versions.items() if each in wanted or each.name in used}
    return versions, spare & versions.keys()


def still_to_move(review: Release) -> dict[Template, Version | None]:
    """Return a review's versions, without those published since and the blocks that it no longer needs to bring."""
    moves = list(review.moves.select_related("template", "after"))
    live = live_versions(review.team, review.label, [move.template for move in moves])
    there = set(
        review.team.labels.filter(name=review.label, version__in=live.values()).values_list("version", flat=True)
    )
    return {
        move.template: move.after
        for move in moves
        if move.after_id not in there and not (move.is_only_needed and move.template_id in live)
    }


def review_fingerprint(review: Release) -> str:
    """Return a review's `fingerprint`, which also changes when someone asks for changes."""
    return fingerprint(review.team, review.label, still_to_move(review)) + ("!" if review.needs_changes else "")


def fingerprint(team: Team, label: str, versions: Changes) -> str:
    """Return a hash of a proposed release, which changes when its versions or the live ones that it uses change."""
    live, after = _served(team, label, versions)
    names = {*map(str, versions), *_needed_by(versions, after)}
    numbers = [[name, *(side[name].version if name in side else 0 for side in (live, after))] for name in sorted(names)]
    return hashlib.sha256(json.dumps([label, numbers]).encode()).hexdigest()


def _served(team: Team, label: str, versions: Changes) -> tuple[dict[str, TemplateSnapshot], ...]:
    """Return these templates and every block, as the label serves them now and after the move."""
    live = load_label_index(team, IS_BLOCK | Q(template__in=versions)).at(label)
    return live, live | {template.name: template.snapshot(version) for template, version in versions.items()}


def _blocks_used(team: Team, label: str, versions: Changes, users: Collection[Template] = ()) -> set[str]:
    return _needed_by(users or versions, _served(team, label, versions)[1])


def _needed_by(users: Collection[Template], served: Mapping[str, TemplateSnapshot]) -> set[str]:
    blocks = parsed_blocks(served)
    return {name for each in users for name in blocks_needed(served[each.name].parsed, blocks)}
