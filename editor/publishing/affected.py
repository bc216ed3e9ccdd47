"""What labels serve now, or would serve after a change."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from django.core.exceptions import ValidationError
from django.db.models import Q

from editor.common.store import IS_BLOCK, load_label_index, store_of
from editor.models import Role, Team, Template, Version
from galley.proving.expectations import Outcome, outcomes
from galley.records.templates import STANDING_KINDS
from galley.serving.labels import PRODUCTION, names_any, parsed_blocks, with_blocks_that_reach
from galley.serving.snapshots import TemplateSnapshot, runs_of
from renderer import JINJA, Problem

Changes = Mapping[Template, Version | None]
# No other change can cause these. A live version has one only if an older Galley, which did not know it, published it.
_OWN_ERRORS = ("syntax", "config-schema")


def snapshots_of(changes: Changes) -> dict[str, TemplateSnapshot | None]:
    return {template.name: template.snapshot(version) if version else None for template, version in changes.items()}


def may_name(version_field: str, names: Collection[str]) -> Q:
    """Return a cheap SQL filter for versions that may use these names, so that only those are parsed."""

    def holding(words: Collection[str]) -> Q:
        return Q(*((f"{version_field}__source__icontains", word) for word in words), ("pk__in", ()), _connector=Q.OR)

    words, in_jinja = set(), set()
    for name in names:
        root, *rest = name.split(".")
        has_own_word = rest and root in ("context", "headers", "contextVariable", "chat", "gate")
        words.add(rest[0] if has_own_word else root)
        # Jinja can print a family whole, and can include a block by a file's name.
        in_jinja |= {"include", "import"} if root == "context" else {root}
    if "gate" in words:
        words |= {"criteria", "previous_output"}
    return holding(words) | (Q((f"{version_field}__syntax", JINJA)) & holding(in_jinja))


@dataclass(frozen=True)
class TemplateError:
    snapshot: TemplateSnapshot
    problem: Problem

    def __str__(self) -> str:
        return f"{self.snapshot.name} v{self.snapshot.version}, line {self.problem.line}: {self.problem.message}"


class AffectedTemplates:
    """The published templates that a change touches, as they would be after it."""

    def __init__(
        self,
        team: Team,
        label: str = PRODUCTION,
        changes: Changes | None = None,
        *,
        names: Collection[str] = (),
        templates: Collection[Template] = (),
        were_live: bool = False,
    ) -> None:
        """Load the templates affected by moving `label` to `changes`, or by a change to `names` or `templates`.

        `were_live` says that the versions in `changes` have been at this label before.
        """
        self.team, self.label = team, label
        changes = changes or {}
        self._new = (
            set() if were_live else {(each.name, version.number) for each, version in changes.items() if version}
        )
        subjects = [*changes, *templates]
        self._subjects = {template.name for template in subjects}
        self.before = load_label_index(team, IS_BLOCK)
        names = [*names, *(name for template in subjects for name in template.used_as)]
        self._names = with_blocks_that_reach(names, self.before.snapshots)
        users = load_label_index(team, ~IS_BLOCK & (may_name("version", self._names) | Q(template__in=subjects)))
        for held_at, own in users.by_label.items():
            for name, snapshot in own.items():
                self.before.put(held_at, name, snapshot)
        self.after = self.before.moved(label, snapshots_of(changes))

    def touched(self, label: str) -> list[TemplateSnapshot]:
        served = self.after.at(label).values()
        return [each for each in served if each.name in self._subjects or names_any(each.parsed, self._names)]

    def faults(self) -> list[TemplateError]:
        """Return the affected templates' errors. For production, check every label, since all fall back to it."""
        labels = self.after.by_label if self.label == PRODUCTION else [self.label]
        return list({str(fault): fault for label in labels for fault in self._faults_at(label)}.values())

    def require_no_errors(self, lead: str = "This would break what is published.") -> None:
        if faults := self.faults():
            raise WouldBreak(faults, lead)

    def expectations(self) -> list[Outcome]:
        served, store = self.after.at(self.label), store_of(self.team)
        expected = {row["template"] for row in store.rows("expectations")}
        return [
            each
            for snapshot in self.touched(self.label)
            if snapshot.name in expected
            for each in outcomes(store, snapshot, served)
        ]

    def _faults_at(self, label: str) -> Iterator[TemplateError]:
        if not (touched := self.touched(label)):
            return
        blocks, declarations = parsed_blocks(self.after.at(label)), store_of(self.team).declarations
        standing = [snapshot.name for snapshot in touched if snapshot.kind in STANDING_KINDS]
        holding = Role.of(self.team).filter(Q(system__name__in=standing) | Q(developer__name__in=standing))
        runs_by_role = defaultdict(list)
        for role in holding.select_related(*STANDING_KINDS):
            for name in (str(role.system), str(role.developer)):
                runs_by_role[name].append(role.runs)
        catalog_for = cache(lambda runs: declarations.catalog(blocks, runs=runs))
        for snapshot in touched:
            catalog = catalog_for(runs_of(snapshot.kind, runs_by_role[snapshot.name]))
            excused = () if (snapshot.name, snapshot.version) in self._new else _OWN_ERRORS
            errors = (each for each in snapshot.check(catalog) if each.severity == "error" and each.code not in excused)
            yield from (TemplateError(snapshot, each) for each in errors)


class WouldBreak(ValidationError):
    def __init__(self, faults: Sequence[TemplateError], lead: str) -> None:
        super().__init__([lead, *map(str, faults)])
        self.faults = faults
