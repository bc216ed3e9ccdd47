"""Stored templates as snapshots, and the roles that use them."""

from collections.abc import Collection, Mapping, Sequence

from editor.common.store import store_of
from editor.models import Role, Scenario, Team, Template
from galley.records.record_type import Fields
from galley.records.templates import BLOCK_KINDS, SLOTS
from galley.serving.labels import LATEST, parsed_blocks
from galley.serving.selection import playing_role
from galley.serving.snapshots import TemplateSnapshot, runs_of
from galley.serving.store import Store
from renderer import BUILTIN_BLOCKS, RUN_KINDS, Catalog


def latest_blocks(team: Team) -> dict[str, TemplateSnapshot]:
    """Return the team's own blocks, and the built-in ones that it has edited."""
    blocks = Template.active(team).filter(kind__in=BLOCK_KINDS, latest__isnull=False)
    return {block.name: block.latest_snapshot for block in blocks.select_related("latest")}


def descriptions_of(blocks: Mapping[str, TemplateSnapshot]) -> dict[str, str]:
    return {name: block.description for name, block in blocks.items()}


def latest_catalog(team: Team, runs: tuple[str, ...] | None = None) -> Catalog:
    store = store_of(team)
    blocks = store.cached(latest_blocks)
    return store.declarations.catalog(parsed_blocks(blocks), descriptions_of(blocks), runs)


def latest_slots(store: Store, role: Fields) -> dict[str, TemplateSnapshot]:
    names = {role[kind] for kind in SLOTS if role[kind]}
    return {each.kind: each for each in store.label_index(LATEST, names).at(LATEST).values() if each.name in names}


def role_in(store: Store, scenario: Scenario, template: Template) -> Fields | None:
    agent = store.get("agents", scenario.agent.slug) if scenario.agent else None
    return playing_role(store, agent, template.name, template.kind)


def roles_of(template: Template) -> list[Role]:
    return list(Role.objects.filter(**{template.kind: template})) if template.pk and template.kind in SLOTS else []


def playable_runs(template: Template, roles: Sequence[Role]) -> Collection[str]:
    """Return the kinds of run in which a preview can show this template."""
    if template.kind in RUN_KINDS:
        return [template.kind]
    if template.is_builtin:
        return [run for run in RUN_KINDS if run in BUILTIN_BLOCKS[template.name].runs]
    return runs_of(template.kind, [role.runs for role in roles]) or RUN_KINDS
