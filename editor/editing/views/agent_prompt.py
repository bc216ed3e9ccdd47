"""An agent's full prompt, as `POST /render` gives it for a scenario."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from editor.common.access import team_view
from editor.common.scenarios import likely_scenario
from editor.common.store import store_of
from editor.editing.markup.preview import Marker, just_empty
from editor.models import Agent, Member, Project, Scenario, Team
from editor.models.serialization import archived_picks, serialize_active
from galley.errors import Refused
from galley.records.templates import STANDING_KINDS
from galley.serving.context_variables import fetch_nothing
from galley.serving.labels import LATEST, PRODUCTION
from galley.serving.rendering import Request, Served, serve_in_full
from renderer import KINDS, RUN_KINDS, blocks_needed

MOST_SCENARIOS = 50


@team_view()
def agent_prompt(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    team, asked = member.team, request.GET
    agent = get_object_or_404(Agent.of(team).select_related("role"), slug=key)
    if not (role := agent.role):
        return render(request, "editing/agent_prompt.html", {"agent": agent})
    run = asked["kind"] if asked.get("kind") in RUN_KINDS else next(iter(role.runs or RUN_KINDS))
    slots = {kind: getattr(role, kind) for kind in (*STANDING_KINDS, run)}
    labels = [PRODUCTION, *sorted(set(team.labels.values_list("name", flat=True)) - {PRODUCTION}), LATEST]
    is_live = team.labels.filter(name=PRODUCTION, template__in=role.template_ids.values()).exists()
    label = asked["label"] if asked.get("label") in labels else PRODUCTION if is_live else LATEST
    saved = Scenario.of(team).filter(Q(run=run) | Q(run=""), agent=agent)[:MOST_SCENARIOS]
    scenario = next((each for each in saved if each.slug == asked.get("scenario")), None) or _sample(team, agent, run)
    picks = (name for name in ("project", "task", "step", "ability") if name not in archived_picks(scenario))
    served, refusal = None, ""
    try:
        wanted = Request(agent=agent.slug, kind=run, label=label)
        served = serve_in_full(store_of(team), wanted, fetch_nothing, serialize_active(scenario))
    except Refused as refused:
        refusal = str(refused)
    shown = dict(_messages(team, served)) if served else {}
    context = {
        "agent": agent,
        "runs": [(kind, KINDS[kind].label) for kind in RUN_KINDS],
        "run": run,
        "labels": labels,
        "label": label,
        "scenarios": saved,
        "scenario": scenario,
        "records": [record for name in picks if (record := getattr(scenario, name))],
        "lacks": _lacking(team, scenario, run),
        "parts": [
            {"kind": kind, "title": KINDS[kind].label, "template": template, **shown.get(kind, {})}
            for kind, template in slots.items()
        ],
        "refusal": refusal if any(slots.values()) else "",
        "warnings": [each.message for each in served.notices if each.code != "empty-slot"] if served else [],
    }
    return render(request, "editing/agent_prompt.html", context)


def _sample(team: Team, agent: Agent, run: str) -> Scenario:
    scenario = likely_scenario(team, agent, [run])
    if run == "chat_task":
        scenario.task = None
    return scenario


def _lacking(team: Team, scenario: Scenario, run: str) -> str:
    """Return the type of record to add next, so that the sample is whole."""
    if not Project.active(team).exists():
        return "project"
    return "task" if not scenario.pk and not scenario.task and run != "chat_task" else ""


def _messages(team: Team, served: Served) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each template's kind, with its message and the blocks that it leads to."""
    marker = Marker(lambda name: reverse("editor", args=[team.slug, name]), "", just_empty)
    selection = served.selection
    for (_, snapshot), trace in zip(selection.messages, served.traces, strict=True):
        blocks = sorted(blocks_needed(snapshot.parsed, selection.blocks))
        yield snapshot.kind, {"version": snapshot.version, "html": marker.html(trace, edited=False), "blocks": blocks}
