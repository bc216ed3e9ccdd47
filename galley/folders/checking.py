"""The problems in a package's templates, and the fixes that are safe to apply automatically."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from galley.folders.locations import Location, records_in
from galley.folders.package import Package, PackageStore
from galley.proving.expectations import outcomes
from galley.records import RECORD_TYPES
from galley.records.templates import STANDING_KINDS
from galley.serving.labels import parsed_blocks
from galley.serving.snapshots import TemplateSnapshot, runs_of
from galley.serving.store import field_template_problems
from renderer import JINJA, MAX_SOURCE_LENGTH, RUN_KINDS, Fix, Problem, Template, blocks_needed


class Finding(NamedTuple):
    """A problem, whose offsets are in `source`: the text at `location`."""

    location: Location
    source: str
    problem: Problem


def check_package(package: Package, *, with_expectations: bool = True) -> list[Finding]:
    """Return the problems, hints included. The package must have no fault that stops rendering."""
    store = PackageStore(package)
    return [*_in_templates(store), *_in_fields(store), *(_unmet(store) if with_expectations else ())]


def _in_templates(store: PackageStore) -> Iterator[Finding]:
    blocks = parsed_blocks(store.snapshots)
    catalog_for = cache(lambda runs: store.declarations.catalog(blocks, runs=runs))
    for location, row in records_in(store.package, "templates"):
        if snapshot := store.snapshots.get(row["name"]):
            roles = store.rows("roles", snapshot.kind, (snapshot.name,)) if snapshot.kind in STANDING_KINDS else ()
            runs = runs_of(snapshot.kind, [[run for run in RUN_KINDS if role.get(run)] for role in roles])
            for problem in snapshot.check(catalog_for(runs)):
                yield Finding(location.at("config" if is_in_config(problem) else "source"), snapshot.source, problem)


def is_in_config(problem: Problem) -> bool:
    return problem.code.startswith("config-")


def _in_fields(store: PackageStore) -> Iterator[Finding]:
    for location, row in records_in(store.package):
        for keys, source, problem in field_template_problems(store, RECORD_TYPES[location.section], row):
            yield Finding(location.at(*keys), source, problem)


def _unmet(store: PackageStore) -> Iterator[Finding]:
    locations = {row["slug"]: location for location, row in records_in(store.package, "expectations")}
    for outcome in (
        each for snapshot in store.snapshots.values() for each in outcomes(store, snapshot, store.snapshots)
    ):
        if outcome.failure:
            rule = outcome.expectation["rule"]
            problem = Problem("expectation", "error", str(outcome), 0, len(rule), 1, 1)
            yield Finding(locations[outcome.expectation["slug"]].at("rule"), rule, problem)


def with_other_meanings(snapshots: Mapping[str, TemplateSnapshot]) -> set[str]:
    """Return the templates in which an old name may give other text than its new one, and so must stay.

    Jinja tells a null from a missing value. Its includes, and a template's inputs, give names to blocks.
    """
    blocks = parsed_blocks(snapshots)
    outer = (each.parsed for each in snapshots.values() if each.syntax == JINJA or each.parsed.inputs.properties)
    beneath = {name for template in outer for name in blocks_needed(template, blocks)}
    return beneath | {name for name, each in snapshots.items() if each.syntax == JINJA}


def safe_fixes(template: Template, problems: Iterable[Problem]) -> list[Fix]:
    """Return the fixes that only rename an old variable and leave the rendered text alone, last in the source first."""
    renames = [fix for problem in problems if problem.code == "legacy-alias" for fix in problem.fixes[:1]]
    return sorted((fix for fix in renames if _names_the_same(template, fix)), key=lambda fix: -fix.start)


def _names_the_same(template: Template, fix: Fix) -> bool:
    """Tell whether the new name means the same. Inside {% for chat in … %}, chat.message is the loop item's field."""
    fixed = fix.apply(template.source)
    if len(fixed) > MAX_SOURCE_LENGTH:
        return False
    before, after = ([bool(use.binding) for use in each.tree.uses] for each in (template, template.with_source(fixed)))
    return before == after
