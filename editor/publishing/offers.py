"""What the publish dialog offers to move along with a version, and which of that is ticked."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from editor.common.templates import roles_of
from editor.models import Move, Release, Team, Template, Version
from editor.publishing.proposals import (
    NeededBlock,
    Versions,
    live_versions,
    needed_blocks,
    not_yet_at,
    serves,
    versions_to_publish,
    wanted_themselves,
)
from editor.publishing.queries import differences_between
from editor.publishing.reviews import open_reviews_of
from galley.serving.labels import PRODUCTION


@dataclass
class Offer:
    team: Team
    label: str
    # The version that the dialog was opened for. With none, it offers all that `promoted_from` would bring.
    lead: Versions
    promoted_from: str = ""
    ticked: Collection[str] = ()
    # The boxes that the person has been shown. Any other is as `_is_ticked_at_first` says.
    shown: Collection[str] = ()
    _not_promoted: set[str] = field(default_factory=set, init=False)

    def __contains__(self, name: object) -> bool:
        return name in self.ticked or (name not in self.shown and self._is_ticked_at_first(name))

    def _is_ticked_at_first(self, name: object) -> bool:
        return name in self._in_review or (bool(self.promoted_from) and name not in self._not_promoted)

    @cached_property
    def _in_review(self) -> set[str]:
        held = Move.objects.filter(release__in=open_reviews_of(self.team, self.label, self.lead), is_only_needed=False)
        return set(held.values_list("template__name", flat=True))

    @cached_property
    def others(self) -> Versions:
        """The other templates on offer: those of the same roles, or all that differ between the two labels."""
        if not self.lead:
            differing = differences_between(self.team, self.promoted_from, self.label)
            return _whole({template: version for template, version, _ in differing if version})
        in_slots = {pk for template in self.lead for role in roles_of(template) for pk in role.template_ids.values()}
        siblings = [
            each for each in Template.objects.filter(pk__in=in_slots).select_related("latest") if each not in self.lead
        ]
        live = live_versions(self.team, self.label, siblings)
        tried = live_versions(self.team, self.promoted_from, siblings) if self.promoted_from else {}
        promoted = {
            each: tried[each.pk] for each in siblings if each.pk in tried and tried[each.pk] != live.get(each.pk)
        }
        newer = {each: each.latest for each in siblings if each.latest and each.latest != live.get(each.pk)}
        self._not_promoted = {each.name for each in newer.keys() - promoted.keys()}
        return newer | promoted

    @cached_property
    def _chosen(self) -> Versions:
        return self.lead | {template: version for template, version in self.others.items() if template.name in self}

    @cached_property
    def blocks(self) -> list[NeededBlock]:
        needed = needed_blocks(self.team, self._chosen, self.label, self, self.promoted_from)
        return [block for block in needed if block.required or block.template not in self.others]

    @cached_property
    def versions(self) -> Versions:
        return versions_to_publish(self._chosen, self.blocks)

    @cached_property
    def moves_anything(self) -> bool:
        return bool(not_yet_at(self.label, self.versions))

    @property
    def boxes(self) -> list[tuple[Template, Version, bool]]:
        return [(template, version, template in self._chosen) for template, version in self.others.items()]

    @cached_property
    def left_out(self) -> list[Template]:
        offered = [*self.others, *(block.template for block in self.blocks if block.can_move and not block.required)]
        return [template for template in offered if template not in self.versions]

    def untried(self, affected: Collection[Template]) -> list[Template]:
        """Return what would then differ from the label promoted from, among what is offered or `affected`."""
        if not self.promoted_from:
            return []
        templates = dict.fromkeys([*self.versions, *self.left_out, *affected])
        tried, live = (live_versions(self.team, label, templates) for label in (self.promoted_from, self.label))
        return [each for each in templates if self.versions.get(each, live.get(each.pk)) != tried.get(each.pk)]

    def replaced_in_reviews(self) -> list[tuple[Template, Version | None, Version]]:
        """Return each version that an update would take out of an open review, with the one that takes its place."""
        held = {template: version for review in self.reviews for template, version in review.changes.items()}
        return [(each, held[each], new) for each, new in self.versions.items() if held.get(each, new) != new]

    @cached_property
    def reviews(self) -> list[Release]:
        """The open reviews that asking for one would update."""
        if not self.versions:
            return []
        reviewed = wanted_themselves(self.team, self.label, self.versions)
        return list(open_reviews_of(self.team, self.label, reviewed).select_related("requested_by"))


def _whole(versions: Versions) -> Versions:
    loaded = Version.objects.in_bulk([version.pk for version in versions.values()])
    return {template: loaded[version.pk] for template, version in versions.items()}


def label_promoted_from(team: Team, template: Template, version: Version, label: str, asked: str) -> str:
    """Return the label whose set goes along: the one `asked` for, or else one at which the version is being tried."""
    if asked != label and serves(team, asked, template, version):
        return asked
    holding = set(version.labels.values_list("name", flat=True))
    tried_at = [] if label in holding else [name for name in team.label_names if name in holding - {PRODUCTION}]
    return next(iter(tried_at), "")
