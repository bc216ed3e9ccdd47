"""What publishing one version would take along."""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from django.db.models import Q

from editor.common.store import IS_BLOCK, load_label_index
from editor.common.templates import roles_of
from editor.models import Label, Release, Team, Template, Version
from galley.records.templates import BLOCK_KINDS
from galley.serving.labels import PRODUCTION, parsed_blocks
from renderer import blocks_needed


@dataclass(frozen=True)
class NeededBlock:
    template: Template
    live: Version | None
    # The version that was tried with the template under another label.
    tried: Version | None
    chosen: bool

    @property
    def offered(self) -> Version | None:
        """The version that the block would move to, which is never older than the live one."""
        if not self.tried:
            return self.template.latest
        return self.live if self.live and self.live.number > self.tried.number else self.tried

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


def live_versions(team: Team, label: str, templates: Collection[Template]) -> dict[int, Version]:
    """Return, by template id, the version that the label serves: its own, else production's."""
    labels = Label.objects.filter(team=team, name__in=[label, PRODUCTION], template__in=templates)
    return {
        row.template_id: row.version
        for row in sorted(labels.select_related("version"), key=lambda row: row.name == label)
    }


def needed_blocks(
    team: Team, versions: Mapping[Template, Version], label: str, chosen: Collection[str] = ()
) -> list[NeededBlock]:
    """Return the blocks that these versions use at any depth. A live one moves only if it is `chosen`."""
    found: dict[str, NeededBlock] = {}
    wanted = {name for template, version in versions.items() for name in template.snapshot(version).parsed.blocks}
    tried_at = team.labels.filter(version__in=versions.values()).exclude(name__in=[label, PRODUCTION]).values("name")
    while wanted := wanted - {*map(str, versions), *found}:
        rows = Template.active(team).filter(kind__in=BLOCK_KINDS, name__in=wanted).select_related("latest")
        live = live_versions(team, label, list(rows))
        staged = Label.objects.filter(template__in=rows, name__in=tried_at)
        tried = {row.template_id: row.version for row in staged.select_related("version")}
        level = {row.name: NeededBlock(row, live.get(row.pk), tried.get(row.pk), row.name in chosen) for row in rows}
        found |= level
        wanted = {name for block in level.values() for name in block.template.snapshot(block.served).parsed.blocks}
    return list(found.values())


def versions_to_publish(versions: dict[Template, Version], blocks: Collection[NeededBlock]) -> dict[Template, Version]:
    return versions | {block.template: block.served for block in blocks if block.moves and block.served}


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


def unpublished_siblings(template: Template, label: str) -> list[Template]:
    """Return the other templates of its roles whose latest version the label does not serve."""
    in_slots = {pk for role in roles_of(template) for pk in role.template_ids.values()} - {template.pk}
    siblings = list(Template.objects.filter(pk__in=in_slots, latest__isnull=False).select_related("latest"))
    live = live_versions(template.team, label, siblings)
    return [sibling for sibling in siblings if live.get(sibling.pk) != sibling.latest]


def fingerprint(team: Team, label: str, versions: Mapping[Template, Version | None]) -> str:
    """Return a hash of a proposed release, which changes when its versions or the live ones that it uses change."""
    index = load_label_index(team, IS_BLOCK | Q(template__in=versions))
    live = index.at(label)
    after = live | {template.name: template.snapshot(version) for template, version in versions.items()}
    blocks = parsed_blocks(after)
    names = {name for each in versions for name in (each.name, *blocks_needed(after[each.name].parsed, blocks))}
    numbers = [[name, *(side[name].version if name in side else 0 for side in (live, after))] for name in sorted(names)]
    return hashlib.sha256(json.dumps([label, numbers]).encode()).hexdigest()
