"""Which templates use a variable or a block, which agents a record reaches, and which tasks are ticked."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from editor.common.store import IS_BLOCK, load_label_index
from editor.models import Agent, Record, Role, Task, Team, Template
from editor.publishing.affected import may_name
from galley.records.templates import BLOCK_KINDS, SLOTS
from galley.serving.labels import names_any, with_blocks_that_reach

# Below the 32,766 values that one of SQLite's statements can take.
MOST_TASKS = 30_000


def tasks_among(team: Team, pks: Collection[int]) -> QuerySet[Task]:
    """Return those of these tasks that are still in the team's list."""
    if len(pks) > MOST_TASKS:
        raise ValidationError(f"Up to {MOST_TASKS:,} tasks can be changed at once. Narrow the list first.")
    return Task.active(team).filter(pk__in=pks)


def templates_using(team: Team, names: Collection[str]) -> list[Template]:
    """Return the templates and blocks whose latest text, or a published one, names any of these."""
    if not names:
        return []
    published = load_label_index(team, may_name("version", names)).snapshots
    live_users = {snapshot.name for snapshot in published if names_any(snapshot.parsed, names)}
    likely = may_name("latest", names) | Q(name__in=live_users) | Q(kind__in=BLOCK_KINDS, latest=None)
    return [
        template
        for template in Template.active(team).filter(likely).select_related("latest")
        if template.name in live_users or names_any(template.latest_snapshot.parsed, names)
    ]


def affected_agents(record: Record) -> QuerySet[Agent]:
    """Return the agents whose published prompts would change with this record."""
    team = record.team
    if not (names := record.declaration.feeds or record.used_as):
        return Agent.objects.none()
    agents = _agents_within_reach(record)
    roles = Role.of(team).filter(pk__in=agents.values("role"))
    in_slots = Q(template__in={pk for role in roles for pk in role.template_ids.values()})
    snapshots = load_label_index(team, IS_BLOCK | in_slots).snapshots
    reach = with_blocks_that_reach(names, snapshots)
    users = {snapshot.name for snapshot in snapshots if names_any(snapshot.parsed, reach)}
    slots = roles.values_list("pk", *(f"{kind}__name" for kind in SLOTS))
    return agents.filter(role__in=[pk for pk, *held in slots if not users.isdisjoint(held)])


def _agents_within_reach(record: Record) -> QuerySet[Agent]:
    agents = Agent.of(record.team)
    if isinstance(record, Agent):
        return agents.filter(Q(pk=record.pk) | Q(pk__in=record.delegators.all()))
    holders = getattr(record, "agents", None)
    return agents.filter(pk__in=holders.all()) if holders else agents
