from datetime import timedelta

import pytest
from django.db.models import F

from editor.models import Label, Release, ShapeCount, Template, Version
from editor.publishing.actions import roll_back
from editor.site.jobs.clean_up import clean_up
from tests.pages import form_fields, soup, text
from tests.serving.test_prompts import inputs

WHERE = "at production in the last seven days."


@pytest.fixture
def called(api, telemetry):
    """A live prompt, whose four renders all brought `ticket`, and one of them `tone`."""
    api.publish("p", "{{ ticket }}", "prompt", syntax="jinja", inputs=inputs("ticket"))
    for values in [{"ticket": "Private"}, {"ticket": "b"}, {"ticket": 7}, {"ticket": "c", "tone": "kind"}]:
        api.render(template="p", values=values)
        telemetry.write()


def objections(api, source, name="p", label="production", **settings):
    version = api.ok("POST", f"templates/{name}/versions", {"source": source, **settings})["version"]
    response = api("PUT", f"templates/{name}/labels/{label}", {"version": version})
    assert response.status_code == 200 or response.json()["callers"], response.text
    return [each["message"].removesuffix(f" {WHERE}") for each in response.json().get("callers", ())]


@pytest.mark.parametrize(
    ("source", "schema", "expected"),
    [
        ("{{ name }}", inputs("name"), ["p v3 needs name, which 0 of 4 renders brought"]),
        ("{{ tone.a }}", inputs("tone"), ["p v3 needs tone, which 1 of 4 renders brought"]),
        ("Hi", inputs("tone", required=["tone"]), ["p v3 needs tone, which 1 of 4 renders brought"]),
        ("Hi", inputs(ticket={"type": "string"}), ["p v3 refuses ticket as integer, which 1 of 4 renders sent"]),
        (
            "Hi",
            inputs(ticket={"anyOf": [{"type": "string"}, {"type": "null"}]}),
            ["p v3 refuses ticket as integer, which 1 of 4 renders sent"],
        ),
        ("{% messages tone %}", inputs("tone"), ["p v3 refuses tone as string, which 1 of 4 renders sent"]),
        ("{{ tickets | default('') }}", inputs("tickets"), ["p v3 needs tickets, which 0 of 4 renders brought"]),
        ("{{ tickets | default('') }}", inputs("ticket", "tickets"), []),
        ("{{ project.name }}", inputs(), ["p v3 needs project.name, which 0 of 4 renders brought"]),
        ("{{ ticket }}", inputs(ticket={"type": ["string", "number"]}, required=["ticket"]), []),
        ("{% if name %}{{ name }}{% endif %}{{ tone | default('') }}", inputs("name", "tone"), []),
        ("{{ name }} {{ global.timestamp }}", inputs(name={"default": "you"}), []),
    ],
)
@pytest.mark.usefixtures("called")
def test_a_version_is_checked_against_what_renders_brought(api, source, schema, expected):
    assert objections(api, source, inputs=schema) == expected
    assert "Private" not in str(list(ShapeCount.objects.values()))


@pytest.mark.usefixtures("called")
def test_a_reason_goes_past_it_and_what_is_live_is_no_objection(api, admin, client):
    assert objections(api, "{{ name }}", inputs=inputs("name"))
    dialog = client.get("/t/demo/templates/p/publish/")
    assert ("needs name, which 0 of 4" in dialog.text, bool(soup(dialog).select("[name=reason]"))) == (True, True)
    api.ok("PUT", "templates/p/labels/production", {"version": 3, "reason": "Callers follow today"})
    assert admin.team.activity.first().changes[0] == ["reason for broken callers", "", "Callers follow today"]
    assert objections(api, "{{ name }}!") == []
    # A hole would become a refusal.
    assert objections(api, "{{ name }}!", inputs=inputs("name", required=["name"]))


@pytest.mark.usefixtures("called")
def test_only_the_last_week_at_the_labels_that_would_change_counts(api, telemetry):
    assert objections(api, "{{ name }}", label="staging", inputs=inputs("name")) == []
    ShapeCount.objects.update(day=F("day") - timedelta(days=7))
    for other in ({"label": "staging"}, {"label": "latest"}, {"version": 1}, {"scenario": "discount-bug"}):
        api.render(template="p", **other)
    assert objections(api, "{{ name }}") == []
    telemetry.write()
    clean_up.call()
    assert list(ShapeCount.objects.values_list("label", "count")) == [("staging", 1)]
    assert objections(api, "{{ other }}", inputs=inputs("other")) == []


def test_a_block_is_checked_against_the_callers_of_the_templates_that_include_it(api, telemetry):
    api.publish("row", "-", "text_block", syntax="jinja")
    source = "{% for item in items %}{% include 'row.j2' %}{% endfor %}"
    api.publish("p", source, "prompt", syntax="jinja", inputs=inputs("items"))
    api.render(template="p", values={"items": [1]})
    telemetry.write()
    assert objections(api, "{{ item }}", "row", inputs=inputs("item")) == []
    assert objections(api, "{{ unit }}", "row", inputs=inputs("unit")) == [
        "p v2 needs unit, which 0 of 1 render brought"
    ]


def test_a_label_is_not_removed_from_under_callers_whom_production_would_refuse(api, telemetry):
    api.publish("p", "{{ b }}", "prompt", inputs=inputs("b", required=["b"]))
    api.publish("p", "{{ a }}", label="staging", inputs=inputs("a"))
    api.render(template="p", label="staging", values={"a": 1})
    telemetry.write()
    refused = api("DELETE", "templates/p/labels/staging")
    assert (refused.status_code, "p v2 needs b" in refused.text) == (422, True)


def test_an_input_that_becomes_a_family_is_refused_as_text(api, telemetry):
    api.publish("t", "{{ task }}", "task_task", inputs=inputs("task"))
    api.render(template="t", values={"task": "Do it"})
    telemetry.write()
    assert objections(api, "{{ task.title | default('') }}", "t", inputs={}) == [
        "t v3 refuses task as string, which 1 of 1 render sent"
    ]


def test_a_changed_default_shows_in_what_agents_receive(api, client):
    for company in ("Old", "New"):
        schema = inputs(company={"default": company, "examples": ["Sample"]})
        api.publish(
            "p", "For {{ company }}", "prompt", label="production" if company == "Old" else "staging", inputs=schema
        )
    impact = soup(client.get("/t/demo/templates/p/publish/")).select("details[open]")[-1]
    assert [impact.select_one(mark).text for mark in ("del", "ins")] == ["Old", "New"]


def test_an_input_with_no_example_is_never_called_the_same(api, client):
    for word, label in (("Old", "production"), ("New", "staging")):
        source = f"{{% for row in rows %}}{word}{{% endfor %}}"
        api.publish("p", source, "prompt", label=label, inputs=inputs("rows"))
    dialog = client.get("/t/demo/templates/p/publish/").text
    assert ("not fully compared, since rows has no example" in dialog, "the same text" in dialog) == (True, False)


def test_records_headers_and_names_declared_later_count_as_brought(api, telemetry):
    asked = {"task": "look-into-slow-search", "values": {"shop": {"name": "A"}}, "headers": {"X-Zone": "7"}}
    api.publish("t", "Hi", "task_task")
    api.render(template="t", **asked)
    telemetry.write()
    api.ok("POST", "headers", {"name": "x-zone", "required": True, "schema": {"type": "integer"}})
    for name in ("shop.name", "task.owner"):
        api.ok("POST", "team-variables", {"name": name})
    assert objections(api, "{{ task.title }} {{ git.target_branch }} {{ shop.name }} {{ headers.x-zone }}", "t") == []
    assert objections(api, "{{ git.branch }} {{ task.owner }}", "t") == [
        f"t v4 needs {name}, which 0 of 1 render brought" for name in ("git.branch", "task.owner")
    ]


@pytest.fixture
def declared(api, telemetry):
    api.ok("POST", "team-variables", {"name": "size"})
    api.ok("POST", "team-variables", {"name": "tone", "default": "kind"})
    api.ok("POST", "headers", {"name": "x-zone"})
    api.publish("p", "{{ size }} {{ tone }} {{ headers.x-zone | default('') }}", "prompt")
    api.render(template="p", values={"size": "large"}, headers={"X-Zone": "north"})
    api.render(template="p", values={"size": 3})
    telemetry.write()


@pytest.mark.parametrize(
    ("path", "change", "expected"),
    [
        ("team-variables/size", {"schema": {"type": "number"}}, "refuses size as string, which 1 of 2"),
        ("team-variables/tone", {"default": None}, "needs tone, which 0 of 2"),
        ("headers/x-zone", {"required": True}, "needs headers.x-zone, which 1 of 2"),
        ("headers/x-zone", {"schema": {"type": "integer"}}, "refuses headers.x-zone as string, which 1 of 2"),
    ],
)
@pytest.mark.usefixtures("declared")
def test_narrowing_a_declared_name_takes_a_reason(api, team, path, change, expected):
    before, refused = api.ok("GET", path), api("PATCH", path, change)
    assert (refused.status_code, expected in refused.json()["callers"][0]["message"]) == (422, True), refused.text
    assert api.ok("GET", path) == before
    assert api.ok("PATCH", path, change | {"reason": "Agreed"}) == before | change
    assert team.activity.first().changes[0] == ["reason for broken callers", "", "Agreed"]


@pytest.mark.usefixtures("declared")
def test_the_form_asks_why(api, client):
    url = "/t/demo/headers/x-zone/edit/"
    fields = form_fields(client.get(url))
    assert "reason" not in fields
    refused = client.post(url, fields | {"required": "on"})
    assert "needs headers.x-zone" in text(refused)
    assert client.post(url, form_fields(refused) | {"reason": "Agreed"}).status_code == 302
    assert api.ok("GET", "headers/x-zone")["required"]


def test_an_error_that_a_live_version_already_had_blocks_no_other_change(api, admin):
    api.publish("note", "A", "text_block")
    api.publish("old", "{{ context.note }}")
    Version.objects.filter(template__name="old", number=2).update(source="{{ context.note }}{% set a = 1 %}")
    api.publish("note", "B", "text_block")
    assert api.render(template="old")["text"] == "B{% set a = 1 %}"
    assert api("PUT", "templates/old/labels/staging", {"version": 2}).status_code == 422
    api.publish("old", "Mended")
    roll_back(admin, Release.objects.latest("pk"))
    assert Label.objects.get(template=Template.objects.get(name="old")).version.number == 2
