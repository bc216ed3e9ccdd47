"""Every way to a prompt gives the same text."""

import json
from datetime import UTC, datetime

import pytest

from editor.common.store import store_of
from editor.models import Scenario
from editor.models.serialization import serialize
from editor.records.forms.scenarios import ChoiceForm
from galley import Client, FolderClient, LocalClient
from galley.records.templates import SLOTS
from galley.serving import scenarios
from galley.serving.snapshots import message_slots
from tests.folders import export, galley
from tests.pages import soup
from tests.relay import relayed_api


@pytest.fixture(autouse=True)
def still_clock(monkeypatch):
    class Still(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2027, 1, 4, 6, 30, tzinfo=UTC)

    monkeypatch.setattr(scenarios, "datetime", Still)


def previewed(client, scenario, template):
    choice = ChoiceForm(team=scenario.team, instance=scenario, initial={"scenario": scenario.pk}).as_posted()
    live = template.labels.get(name="production").version.source
    reply = client.post(f"/t/demo/templates/{template.name}/preview/", choice | {"source": live})
    return "".join(soup(reply).select_one("#preview").find_all(string=True))


def as_a_caller_gives_it(scenario):
    """A bundle has no scenarios or tasks, so their values are sent, and it supplies the other records."""
    picks = serialize(scenario)
    values = scenarios.scenario_values(store_of(scenario.team), picks, None)
    from_records = ("project", "memories", "agent", "available", "routine", "step", "ability")
    return {
        **{name: picks[name] for name in ("project", "step", "ability")},
        "headers": values.pop("headers"),
        "conversation_id": values.pop("$conversation", {}).get("id"),
        "values": {name: value for name, value in values.items() if name not in from_records},
    }


def test_every_demo_scenario(team, client, api, tmp_path):
    folder, demos = export(team, tmp_path), list(Scenario.of(team).exclude(agent=None))
    assert len(demos) >= 5
    with relayed_api() as relay:
        remote, local = Client(relay.url, api.token), LocalClient(relay.url, api.token)
        for scenario in demos:
            slug, agent, run, role = scenario.slug, scenario.agent.slug, scenario.run, scenario.agent.role
            slots = list(message_slots({kind: getattr(role, kind) for kind in SLOTS if getattr(role, kind)}, run))
            shown = [{"role": speaker, "content": previewed(client, scenario, template)} for speaker, template in slots]
            assert all(message["content"] for message in shown)
            ways = {
                "API": api.render(scenario=slug)["messages"],
                "client": remote.prompt(agent, run, scenario=slug).messages,
                "bundle": local.prompt(agent, run, **as_a_caller_gives_it(scenario)).messages,
                "folder": FolderClient(folder).prompt(agent, run, scenario=slug).messages,
                "command": json.loads(galley("render", folder, "--scenario", slug, "--format=json").stdout)["messages"],
            }
            assert ways == dict.fromkeys(ways, shown), slug
            for (_, template), message in zip(slots, shown, strict=True):
                assert galley("render", folder, template.name, "--scenario", slug).stdout == message["content"]


def test_the_demo_prompt(team, api, tmp_path):
    folder, values = export(team, tmp_path), serialize(Scenario.find(team, "ticket-in-german"))["inputs"]
    expected = api.render(template="route-ticket", scenario="ticket-in-german")["messages"]
    assert [each["role"] for each in expected] == ["system", *["user", "assistant"] * 2, "user"]
    assert expected[0]["content"].endswith("billing, shipping, technical.\nTickets may be written in German.")
    with relayed_api() as relay:
        for client in (Client(relay.url, api.token), LocalClient(relay.url, api.token), FolderClient(folder)):
            result = client.render("route-ticket", values=values)
            assert (result.messages, list(result.cache_marks), result.warnings) == (expected, [0], [])
    printed = galley("render", folder, "route-ticket", "--scenario", "ticket-in-german").stdout
    assert printed == "\n".join(f"--- {each['role']} ---\n{each['content']}" for each in expected)


def test_a_blank_field_prints_the_same_from_a_folder(team, api, tmp_path):
    api.ok("POST", "agents", {"name": "Bare", "delegates": ["builder"]})
    api.ok("POST", "projects", {"name": "Bare"})
    api.ok("POST", "tasks", {"title": "Bare", "project": "bare"})
    source = "".join(f"{{{{ {name} | tojson }}}}" for name in ("agent", "project", "task", "available"))
    api.publish("all", source, "task_task", syntax="jinja")
    picks = {"agent": "bare", "task": "bare"}
    assert (
        FolderClient(export(team, tmp_path)).render("all", **picks).text == api.render(template="all", **picks)["text"]
    )
