"""What the editor's views make of a syntax, inputs and messages."""

import json
import shlex

import pytest

from editor.models import Capture, Project, Template
from tests.pages import form_fields, soup, submit, text
from tests.upstream import chat_stream

URL = "/t/demo/templates/helper/"
SOURCE = """\
{% message role="system" cache=true %}Be {{ tone }}.{% endmessage %}
{% messages history %}
{% message role="user" %}{{ task }}{% endmessage %}"""
HISTORY = [{"role": "assistant", "content": None, "tool_calls": [{"id": "<1>"}]}]
INPUTS = {
    "type": "object",
    "properties": {
        "tone": {"type": "string", "default": "calm"},
        "history": {"type": "array", "examples": [HISTORY]},
        "task": {"type": "string", "description": "What to do.", "examples": ["Sum up"]},
    },
    "required": ["task"],
}
MESSAGES = [{"role": "system", "content": "Be calm."}, *HISTORY, {"role": "user", "content": "Sum up"}]


@pytest.fixture
def post(client, write, api):
    """Post from the page of a published prompt, with its work as saved but for what is given."""
    work = {"source": SOURCE, "syntax": "jinja", "options": "", "inputs": json.dumps(INPUTS), "config": ""}
    write("helper", kind="prompt", **work)
    api.ok("PUT", "templates/helper/labels/production", {"version": 1})
    choice = form_fields(client.get(URL), "#choice")
    return lambda to="preview", **typed: client.post(f"{URL}{to}/", choice | work | typed)


def notes(reply):
    return json.loads(soup(reply).select_one("#notes").get_text())


def test_each_message_has_a_card_and_the_size_counts_only_their_text(post):
    reply = post()
    cards = soup(reply).select(".message")
    assert [(card["data-role"], card.header["data-label"]) for card in cards] == [
        ("system", "cached up to here"),
        ("assistant", "from history, untouched"),
        ("user", ""),
    ]
    assert json.loads(cards[1]["data-fields"]) == HISTORY[0]
    assert f"{sum(len(card.get_text()) for card in cards)} characters" in text(reply, "#size")
    assert ["task", "What to do. It hides Galley's own task here.", "Sum up"] in [
        each[:3] for each in notes(reply)["references"]
    ]


def test_the_fields_and_pickers_are_those_that_the_text_and_its_blocks_use(post, write):
    write("sign", "{{ task }} {{ sender }} {{ agent.name }}", "text_block", inputs='{"properties": {"sender": {}}}')
    assert notes(post())["pickers"] == []
    found = notes(post(source="{% include 'sign' %}"))
    assert [(field["name"], field["isOwn"]) for field in found["inputs"]] == [("task", True), ("sender", False)]
    assert (found["pickers"], found["hiding"]) == (["agent"], ["task"])


@pytest.mark.parametrize(
    ("typed", "values"), [({"absent": "task"}, {}), ({"input_values": '{"task": 5}'}, {"task": 5})]
)
def test_a_missing_or_wrong_input_is_said_as_the_api_says_it(post, api, typed, values):
    answer = api("POST", "render", {"template": "helper", "values": values})
    assert answer.status_code == 422
    assert text(post(**typed), "#notices") == f"The API would refuse this call: {answer.json()['detail']}"


@pytest.mark.parametrize(
    "inputs",
    [
        "{",
        "[]",
        "true",
        '{"properties": 5}',
        '{"type": "object", "required": [[]]}',
        '{"properties": {"task": {"examples": 3}}}',
        '{"properties": {"task": {"pattern": "("}}}',
        '{"properties": {"task": {"$ref": "#/properties/task", "default": 1}}}',
        '{"properties": {"task": {"type": "number", "default": "x"}}}',
    ],
)
def test_inputs_that_are_not_valid_are_a_problem_and_stay_in_the_draft(post, client, write, inputs):
    assert "The inputs cannot be saved" in text(post(inputs=inputs), "[data-setting=inputs]")
    for view in ("variables", "use", "completions"):
        assert post(view, inputs=inputs, caret=45).status_code == 200
    assert post("save", inputs=inputs, base_version=1).status_code == 422
    post("draft", inputs=inputs, key="a", base_version=1, typed_at=1)
    assert soup(client.get(URL)).select_one("#inputs").get_text() == f"\n{inputs}"
    write("helper", "Theirs", inputs='{"properties": {"new": {}}}')
    assert post("catch-up", inputs=inputs, base_version=1).status_code == 200


def test_an_input_is_called_unused_only_when_every_tag_can_be_read(post):
    said = text(post(source="{{ tone }}"), "[data-setting=inputs]")
    assert said == "Inputs The text does not use the inputs history, task. Callers must still send task."
    assert not text(post(source="{{ tone }} {{ task | }}"), "[data-setting=inputs]")


def test_the_configs_problems_lead_to_it_and_have_no_place_in_the_text(post):
    reply = post(config='{"stop": "{{ tone }}"}')
    assert "In the config, stop has {{ tone }}" in text(reply, "[data-setting=config]")
    assert (text(reply, "#counts"), notes(reply)["problems"]) == ("1 warning", [])


@pytest.mark.parametrize(
    "typed", [{"syntax": "galley"}, {"options": "trim_blocks"}, {"inputs": "{"}, {"config": '{"seed": 1}'}]
)
def test_changes_shows_a_changed_setting(post, typed):
    assert text(post(view="changes"), "#changes").count("The same") == 2
    shown = text(post(view="changes", **typed), "#changes")
    assert next(iter(typed)).capitalize() in shown
    assert "The same" not in shown


def test_completion_and_the_variables_panel_have_the_typed_inputs(post):
    inputs = '{"properties": {"project": {"examples": [[true]]}}}'
    offered = post("completions", source="{{ ", caret=3, inputs=inputs).json()["suggestions"]
    assert (offered[0]["name"], offered[0]["value"]) == ("project", "[True]")
    listed = text(post("variables", inputs=inputs), "code").split()
    assert "headers[" in text(post("variables"), "code")
    assert (listed[0], "project.name" in listed, "agent.name" in listed) == ("project", False, True)


def test_the_use_call_gives_the_previewed_messages(post, api):
    reply = post("use", input_values='{"task": "Go on"}', project=Project.objects.first().pk)
    body = json.loads(shlex.split(soup(reply).select_one("#use-curl").get_text())[-1])
    assert body.keys() == {"template", "label", "values"}
    assert api.render(**body)["messages"] == [*MESSAGES[:2], {"role": "user", "content": "Go on"}]


def test_a_run_sends_the_typed_messages_or_productions(post, endpoint, upstream):
    upstream.answer = lambda request: (200, chat_stream("Done"))
    for production in ("", "on"):
        reply = post("run", source="{{ task }}!", config='{"seed": 1}', model="stand-in/small", production=production)
        assert b"Done" in b"".join(reply.streaming_content)
    typed, live = (request.json for request in upstream.requests)
    assert (typed["messages"], typed["seed"]) == ([{"role": "user", "content": "Sum up!"}], 1)
    assert (live["messages"], "seed" in live) == (MESSAGES, False)


def test_an_opened_capture_brings_its_inputs_and_no_example(post, api, client, telemetry):
    client.post("/t/demo/captures/set/", {"minutes": "15"})
    api.render(template="helper", values={"task": "Really asked"})
    telemetry.write()
    page = client.post(f"/t/demo/captures/{Capture.objects.get().pk}/open/", {"template": "helper"}, follow=True)
    assert [card.get_text() for card in soup(page).select(".message")] == ["Be calm.", "Really asked"]
    dropped = client.post(f"{URL}choose/", form_fields(page, "#choice") | {"picked": "captured"})
    assert b"Really asked" not in dropped.content


@pytest.mark.parametrize("typed", [{"syntax": "mustache"}, {"options": "fast"}, {"inputs": "\0"}])
def test_a_setting_that_the_page_could_not_send_is_refused(post, typed):
    assert post(**typed).status_code == 422


def test_a_prompt_keeps_its_kind_when_its_description_is_edited(post, client):
    submit(client, f"{URL}edit/", description="Helps.")
    assert Template.objects.filter(name="helper", kind="prompt", description="Helps.").exists()
