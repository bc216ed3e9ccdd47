"""What someone must see before they let a set of versions go live."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from editor.models import Team, Template, Version
from editor.publishing.affected import AffectedTemplates, Changes
from editor.publishing.callers import mismatches
from editor.publishing.impact import effects
from editor.publishing.overruns import overruns
from editor.publishing.proposals import live_versions
from galley.records.versions import CONTENT
from galley.serving.snapshots import TemplateSnapshot


@dataclass(frozen=True)
class Comparison:
    template: Template
    before: Version | None
    after: Version | None
    # The versions after `before` and up to `after`, the newest first.
    saves: list[Version]

    @cached_property
    def old(self) -> TemplateSnapshot:
        return self.template.snapshot(self.before)

    @cached_property
    def new(self) -> TemplateSnapshot:
        return self.template.snapshot(self.after)

    @property
    def sides(self) -> list[Version]:
        return [version for version in (self.after, self.before) if version]

    @property
    def goes_back(self) -> bool:
        return 0 < self.new.version < self.old.version


def comparisons(moves: Iterable[tuple[Template, Version | None, Version | None]]) -> list[Comparison]:
    moves = list(moves)
    saved = defaultdict(list)
    versions = Version.objects.filter(template__in=[template for template, *_ in moves])
    for version in versions.defer(*CONTENT).select_related("author"):
        saved[version.template_id].append(version)

    def between(template: Template, *ends: Version | None) -> list[Version]:
        first, last = (version.number if version else 0 for version in ends)
        return [each for each in saved[template.pk] if first < each.number <= last]

    return [Comparison(*move, between(*move)) for move in moves]


class ReleasePreview:
    def __init__(self, team: Team, label: str, changes: Changes) -> None:
        live, affected = live_versions(team, label, changes), AffectedTemplates(team, label, changes)
        self.faults = affected.faults()
        self.expectations = affected.expectations()
        self.failing = [each for each in self.expectations if each.failure]
        self.callers = list(mismatches(affected))
        self.overruns = overruns(affected)
        self.comparisons = comparisons((each, live.get(each.pk), version) for each, version in changes.items())
        self.effects = list(effects(affected))

    @property
    def objections(self) -> list[object]:
        """What only a reason goes past."""
        return [*self.failing, *self.callers, *self.overruns]
