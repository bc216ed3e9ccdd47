"""The records on which a template's preview opens, before its writer has picked any."""

import json
from collections.abc import Collection, Sequence

from django.db.models import F, Q, QuerySet
from django.db.models.lookups import IsNull

from editor.common.store import store_of
from editor.common.templates import latest_blocks, playable_runs, roles_of
from editor.models import Agent, Expectation, Project, Role, Scenario, Step, Task, Team, Template
from galley.serving.labels import parsed_blocks, variables_read, with_blocks

SAMPLE_MESSAGE = "What should I work on next?"
SAMPLE_OUTPUT = "The change is made, and the tests pass."


def fitting_scenarios(template: Template, roles: Sequence[Role]) -> QuerySet[Scenario]:
    """Return the saved scenarios in which this template could be sent: those with an agent first."""
    scenarios = Scenario.of(template.team).filter(run__in=[*playable_runs(template, roles), ""])
    scenarios = scenarios.filter(_is_meant_for(template))
    if roles:
        scenarios = scenarios.filter(Q(agent__role__in=roles) | Q(agent=None))
    related = ("team", "project", "task", "agent__role", "step__routine", "ability")
    return (
        scenarios.exclude(Q(project__archived=True) | Q(task__project__archived=True))
        .select_related(*related)
        .order_by(IsNull(F("agent"), True), "pk")
    )


def _is_meant_for(template: Template) -> Q:
    """Match the scenarios that have one of a template's inputs or expectations, or records if it reads any."""
    parsed, blocks = template.latest_snapshot.parsed, parsed_blocks(store_of(template.team).cached(latest_blocks))
    keys = (
        json.dumps(name, ensure_ascii=False)
        for part in with_blocks([parsed], blocks)
        for name in part.inputs.properties
    )
    expected = Expectation.objects.filter(template=template.pk).values("scenario")
    named = ((lookup, key) for key in keys for lookup in ("inputs__contains", "absent__icontains"))
    meant = Q(*named, ("pk__in", expected), _connector=Q.OR)
    if template.is_prompt and all(name.startswith(("global.", "context.")) for name in variables_read(parsed, blocks)):
        return meant
    return meant | Q(inputs="") | Q(project__isnull=False) | Q(agent__isnull=False)


def opening_scenario(template: Template) -> Scenario:
    """Return a saved scenario that fits the template, or else an unsaved one of likely records."""
    team = template.team
    roles = roles_of(template)
    # A prompt opens on its examples.
    if not template.is_prompt and (saved := fitting_scenarios(template, roles).first()):
        return saved
    agents = Agent.of(team).filter(role__in=roles) if roles else Agent.of(team)
    return likely_scenario(team, agents.order_by("pk").first(), playable_runs(template, roles))


def likely_scenario(team: Team, agent: Agent | None, runs: Collection[str]) -> Scenario:
    """Return an unsaved scenario of the records that these kinds of run are likely to have."""
    projects = Project.active(team).order_by("pk")
    project = projects.exclude(repo_url="").first() or projects.first()
    gates = Step.of(team).exclude(criteria="")
    return Scenario(
        team=team,
        project=project,
        task=likely_task(project.pk if project else None),
        agent=agent,
        step=gates.first() if list(runs) == ["gate_eval"] else None,
        message=SAMPLE_MESSAGE,
        previous_output=SAMPLE_OUTPUT,
    )


def likely_task(project_id: int | None) -> Task | None:
    """Return the project's newest task that is still to do and says what it is about, or failing that its newest."""
    tasks = Task.objects.filter(project=project_id)
    return tasks.exclude(Q(status="done") | Q(description="")).first() or tasks.first()
