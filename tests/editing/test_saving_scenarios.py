import json

import pytest

from editor.common.scenarios import fitting_scenarios
from editor.models import Scenario
from tests.pages import form_fields, soup, text

SOURCE = "{{ tone }}/{{ topic }}"
INPUTS = {"type": "object", "properties": {name: {"examples": [f"some {name}"]} for name in ("tone", "topic")}}


class Pickers:
    """The form above a template's preview, which each reply draws again."""

    def __init__(self, client, name):
        self.client, self.url = client, f"/t/demo/templates/{name}/"
        self.reload()

    def reload(self):
        self.reply = self.client.get(self.url)
        self.fields = form_fields(self.reply, "#choice")

    def post(self, action, **typed):
        self.reply = self.client.post(f"{self.url}{action}/", self.fields | typed)
        self.reply.content = b"<form>" + self.reply.content.replace(b"\r\n", b"\n") + b"</form>"
        self.fields = form_fields(self.reply, "form")
        return self.reply.status_code


@pytest.fixture
def pickers(client, api):
    api.ok("PUT", "scenarios/shared", {"name": "Shared", "message": "One\nTwo", "inputs": {"tone": "dry"}})

    def pickers(name="developer-chat"):
        opened = Pickers(client, name)
        opened.post("choose", picked="scenario", scenario=Scenario.objects.get(slug="shared").pk)
        return opened

    return pickers


@pytest.mark.parametrize("reloads", [False, True])
def test_only_the_writers_own_changes_are_stored(pickers, api, reloads):
    mine = pickers()
    mine.post("choose", input_values='{"tone": "dry", "topic": "tax"}', branch="mine")
    api.ok("PUT", "scenarios/shared", {"message": "Theirs", "run": "cron_task", "inputs": {"tone": "warm"}})
    if reloads:
        mine.reload()
        assert mine.fields["message"] == ["Theirs"]
    assert mine.post("scenario") == 200
    saved = api.ok("GET", "scenarios/shared")
    assert (saved["message"], saved["run"], saved["branch"]) == ("Theirs", "cron_task", "mine")
    assert saved["inputs"] == {"tone": "warm", "topic": "tax"}
    assert not soup(mine.reply).select(".edited")


@pytest.mark.parametrize("reloads", [False, True])
def test_a_value_that_both_changed_is_shown_before_it_is_replaced(pickers, api, reloads):
    mine = pickers()
    mine.post("choose", input_values='{"tone": "curt"}')
    api.ok("PUT", "scenarios/shared", {"inputs": {"tone": "warm"}})
    if reloads:
        mine.reload()
    assert (mine.post("scenario"), text(mine.reply, "#scenario-clash .code")) == (409, "tone: warm")
    assert api.ok("GET", "scenarios/shared")["inputs"] == {"tone": "warm"}
    assert mine.post("scenario") == 200
    assert api.ok("GET", "scenarios/shared")["inputs"] == {"tone": "curt"}


def test_the_run_is_stored_only_if_the_writer_changed_it(pickers):
    mine = pickers("developer-system")
    mine.post("scenario", branch="mine")
    assert Scenario.objects.get(slug="shared").run == ""
    mine.post("choose", picked="run", run="cron_task")
    assert soup(mine.reply).select(".edited")
    mine.post("scenario")
    assert Scenario.objects.get(slug="shared").run == "cron_task"


def test_an_input_with_an_example_is_stored_as_left_out(client, api, write):
    template = write("brief", SOURCE, "prompt", inputs=json.dumps(INPUTS))
    mine = Pickers(client, "brief")
    assert mine.post("scenario", scenario_name="Bare", absent="tone", source=SOURCE) == 200
    assert (api.ok("GET", "scenarios/bare")["absent"], mine.fields["absent"]) == (["tone"], ["tone"])
    assert [scenario.name for scenario in fitting_scenarios(template, [])] == ["Bare"]
    asked = {"template": "brief", "label": "latest", "scenario": "bare"}
    assert api.ok("POST", "render", asked)["text"] == "/some topic"
    mine.post("scenario", absent="")
    assert api.ok("POST", "render", asked)["text"] == "some tone/some topic"
