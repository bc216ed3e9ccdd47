"""Finding the templates that have errors or warnings."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from typing import Any

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from editor.common.store import store_of
from editor.models import ContextVariable, Header, Role, Team, Template, Variable
from galley.records.templates import BLOCK_KINDS
from galley.serving.caches import MEGABYTE, SizedCache
from galley.serving.labels import parsed_blocks
from galley.serving.snapshots import runs_of
from renderer import Problem

# How many problems there are of each severity.
Counts = tuple[tuple[str, int], ...]
# Its keys hold all that a count depends on, so it outlasts the team's revisions.
_counted = SizedCache(5 * MEGABYTE)


def with_problems(team: Team, among: Collection[Template] | None = None) -> dict[Template, list[Problem]]:
    """Return the errors and warnings in each latest version: of these templates, or else of all."""
    needed = Q() if among is None else Q(pk__in=[each.pk for each in among]) | Q(kind__in=BLOCK_KINDS)
    templates = list(Template.active(team).filter(needed, latest__isnull=False).select_related("latest"))
    snapshots = {template.name: template.latest_snapshot for template in templates}
    runs_by_role = store_of(team).cached(_runs_by_role)
    declarations, blocks = store_of(team).declarations, parsed_blocks(snapshots)
    catalog_for = cache(lambda runs: declarations.catalog(blocks, runs=runs))
    found = {}
    for template in templates if among is None else (each for each in among if each.name in snapshots):
        catalog = catalog_for(runs_of(template.kind, runs_by_role.get(template.pk, ())))
        if problems := [each for each in snapshots[template.name].check(catalog) if each.severity != "hint"]:
            found[template] = problems
    return found


def count_problems(team: Team, pks: tuple[int, ...] | None = None) -> dict[int, Counts]:
    """Count the problems of these templates, or of all. One is checked again only if what it depends on has changed."""
    setting, runs_by_role = _setting(team), store_of(team).cached(_runs_by_role)
    keys = {
        pk: (setting, pk, name, kind, saved_at, runs_of(kind, runs_by_role.get(pk, ())))
        for pk, name, kind, saved_at in _saved(team, Q() if pks is None else Q(pk__in=pks))
    }
    counted = {pk: _counted.get(key) for pk, key in keys.items()}
    if unknown := list(Template.objects.filter(pk__in=[pk for pk, counts in counted.items() if counts is None])):
        found = with_problems(team, unknown)
        for template in unknown:
            counts = tuple(sorted(Counter(problem.severity for problem in found.get(template, ())).items()))
            _counted.put(keys[template.pk], counts)
            counted[template.pk] = counts
    return {pk: counts for pk, counts in counted.items() if counts}


def _saved(team: Team, which: Q) -> QuerySet[Any]:
    # The time tells versions apart even where a restored database gives out a primary key again.
    rows = Template.active(team).filter(which, latest__isnull=False).order_by("pk")
    return rows.values_list("pk", "name", "kind", Cast("latest__created_at", TextField()))


def _setting(team: Team) -> bytes:
    """Return a digest of what every template is checked against: the team's declared names, and its blocks."""
    declared = [store_of(team).rows(model.section()) for model in (Variable, Header, ContextVariable)]
    return hashlib.sha256(repr([declared, list(_saved(team, Q(kind__in=BLOCK_KINDS)))]).encode()).digest()


def _runs_by_role(team: Team) -> dict[int, list[list[str]]]:
    """Return, for each template in a slot, the kinds of run of each role that holds it."""
    found = defaultdict(list)
    for role in Role.of(team).order_by():
        runs = role.runs
        for template_id in role.template_ids.values():
            found[template_id].append(runs)
    return found
