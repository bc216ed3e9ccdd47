"""Finding the templates that have errors or warnings."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

from django.db.models import Q

from editor.common.store import store_of
from editor.models import Role, Team, Template
from galley.records.templates import BLOCK_KINDS
from galley.serving.labels import parsed_blocks
from galley.serving.snapshots import runs_of
from renderer import Problem


def with_problems(team: Team, among: Collection[Template] | None = None) -> dict[Template, list[Problem]]:
    """Return the errors and warnings in each latest version: of these templates, or else of all."""
    needed = Q() if among is None else Q(pk__in=[each.pk for each in among]) | Q(kind__in=BLOCK_KINDS)
    templates = list(Template.active(team).filter(needed, latest__isnull=False).select_related("latest"))
    snapshots = {template.name: template.latest_snapshot for template in templates}
    runs_by_role = defaultdict(list)
    for role in Role.of(team):
        for template_id in role.template_ids.values():
            runs_by_role[template_id].append(role.runs)
    declarations, blocks = store_of(team).declarations, parsed_blocks(snapshots)
    catalog_for = cache(lambda runs: declarations.catalog(blocks, runs=runs))
    found = {}
    for template in templates if among is None else (each for each in among if each.name in snapshots):
        catalog = catalog_for(runs_of(template.kind, runs_by_role[template.pk]))
        if problems := [each for each in snapshots[template.name].check(catalog) if each.severity != "hint"]:
            found[template] = problems
    return found
