"""The problems in a package's templates, and the fixes that are safe to apply unseen."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from galley.folders.locations import Location, records_in, sources_in
from galley.folders.package import Package, PackageStore
from galley.proving.expectations import outcomes
from galley.serving.fetchers import as_tag
from galley.serving.labels import parsed_blocks
from galley.serving.snapshots import STANDING_KINDS, runs_of
from renderer import MAX_SOURCE_LENGTH, RUN_KINDS, Fix, Problem, Template


class Finding(NamedTuple):
    """A problem, whose offsets are in `source`: the text at `location`."""

    location: Location
    source: str
    problem: Problem


def check_package(package: Package) -> list[Finding]:
    """Hints too. The package must be without faults: see `faults.first_fault`."""
    store = PackageStore(package)
    return [*_in_templates(store), *_in_conditions(store), *_unmet(store)]


def _in_templates(store: PackageStore) -> Iterator[Finding]:
    blocks = parsed_blocks(store.snapshots)
    catalog_for = cache(lambda runs: store.declarations.catalog(blocks, runs=runs))
    for location, row in records_in(store.package):
        for keys, kind, source in sources_in(location.section, row):
            roles = store.rows("roles", kind, (row["name"],)) if kind in STANDING_KINDS else ()
            runs = runs_of(kind, [[run for run in RUN_KINDS if role.get(run)] for role in roles])
            template = (
                store.snapshots[row["name"]].parsed if location.section == "templates" else Template(source, kind)
            )
            for problem in template.check(catalog_for(runs)):
                yield Finding(location._replace(keys=keys), source, problem)


def _in_conditions(store: PackageStore) -> Iterator[Finding]:
    """A fetcher's `only_with` has bare names. With a mistyped one, it would never run."""
    catalog = store.declarations.catalog()
    for location, row in records_in(store.package, "context-variables"):
        for position, name in enumerate(row.get("only_with") or ()):
            for problem in as_tag(name).check(catalog):
                if problem.severity == "error":
                    whole = problem._replace(start=0, end=len(name), fixes=())
                    yield Finding(location._replace(keys=("only_with", position)), name, whole)


def _unmet(store: PackageStore) -> Iterator[Finding]:
    locations = {row["slug"]: location for location, row in records_in(store.package, "expectations")}
    for outcome in (
        each for snapshot in store.snapshots.values() for each in outcomes(store, snapshot, store.snapshots)
    ):
        if outcome.failure:
            rule = outcome.expectation["rule"]
            problem = Problem("expectation", "error", str(outcome), 0, len(rule), 1, 1)
            yield Finding(locations[outcome.expectation["slug"]]._replace(keys=("rule",)), rule, problem)


def safe_fixes(template: Template, problems: Iterable[Problem]) -> list[Fix]:
    """Those that leave the rendered text as it is: an old name becomes its new one. The last comes first."""
    renames = [fix for problem in problems if problem.code == "legacy-alias" for fix in problem.fixes[:1]]
    return sorted((fix for fix in renames if _names_the_same(template, fix)), key=lambda fix: -fix.start)


def _names_the_same(template: Template, fix: Fix) -> bool:
    """Not so inside {% for chat in … %}, where chat.message would be a field of the loop's item."""
    fixed = fix.apply(template.source)
    if len(fixed) > MAX_SOURCE_LENGTH:
        return False
    before, after = (
        [bool(use.binding) for use in each.tree.uses] for each in (template, Template(fixed, template.kind))
    )
    return before == after
