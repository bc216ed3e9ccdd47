import pytest
from django.utils import timezone

from editor.common.scenarios import fitting_scenarios
from editor.common.templates import roles_of
from editor.models import Conversation, Level, Template
from tests.pages import form_fields, soup


def test_the_preview_and_the_api_give_the_same_text(api, client, team):
    compared = 0
    for template in Template.of(team).filter(labels__name="production").exclude(kind="prompt"):
        url = f"/t/demo/templates/{template}/"
        for scenario in fitting_scenarios(template, roles_of(template)):
            client.post(f"{url}choose/", {"picked": "scenario", "scenario": scenario.pk})
            shown = soup(client.get(url)).select_one("#preview").get_text()
            assert api.render(template=template.name, label="latest", scenario=scenario.slug)["text"] == shown
            compared += 1
    assert compared > 15


def test_a_full_prompt_has_earlier_messages_before_the_last_and_names_its_versions(api):
    earlier = [
        {"role": "user", "content": "{{ agent.name }}"},
        {"role": "assistant", "content": None, "tool_calls": []},
    ]
    for name, config in [("developer-system", {"model": "a", "top_p": 1}), ("developer-chat", {"model": "b"})]:
        source = api.ok("GET", f"templates/{name}")["source"]
        api.ok("POST", f"templates/{name}/versions", {"source": source, "config": config})
    reply = api.render(
        agent="builder",
        kind="chat_task",
        label="latest",
        project="storefront",
        messages=earlier,
        values={"chat": {"message": "Hi"}},
    )
    assert [message["role"] for message in reply["messages"]] == ["system", "developer", "user", "assistant", "user"]
    assert reply["messages"][2:4] == earlier
    assert reply["messages"][-1]["content"].endswith("A teammate asks: Hi\n")
    assert reply["config"] == {"model": "b", "top_p": 1}
    assert reply["versions"].items() >= {"developer-chat": 2, "house_style": 1, "memory": 0}.items()
    assert reply["warnings"] == []


def test_samples_never_reach_a_real_render(api):
    api.publish(
        "real",
        "{{ git.branch }}|{{ git.target_branch }}|{{ shop_name }}|{{ headers.x-locale }}|{{ customer.name }}",
        "task_task",
    )
    reply = api.render(template="real", project="storefront")
    assert reply["text"] == "|main|our shop||"
    empty = [warning["variable"] for warning in reply["warnings"] if warning["code"] == "empty-value"]
    assert empty == ["git.branch", "headers.x-locale", "customer.name"]


def test_values_bring_a_task_and_lie_over_the_records(api):
    api.publish("real", "{{ task.title }} {{ task.type }} {{ git.branch }}", "task_task")
    values = {"task": {"title": "Mine"}, "git": {"branch": "b"}}
    assert api.render(template="real", values=values)["text"] == "Mine  b"
    assert api.render(template="real", values=values, task="look-into-slow-search")["text"] == "Mine task b"
    assert "<title>Mine" in api.render(template="developer-cron", values=values)["text"]


def test_a_hole_inside_a_block_is_warned_of(api):
    api.publish("house_style", "For {{ project.name }}.", "text_block")
    warnings = api.render(template="reviewer-system", agent="checker")["warnings"]
    assert ("house_style", "project.name") in [(warning["template"], warning["variable"]) for warning in warnings]


def test_each_part_is_taken_at_the_label_else_at_production(api):
    api.publish("house_style", "Staged.", "text_block", "staging")
    staged = api.render(agent="checker", kind="gate_eval", label="staging")["versions"]
    assert (staged["house_style"], staged["reviewer-system"]) == (2, 1)
    assert api.render(template="reviewer-system", version=2)["versions"] == {"reviewer-system": 2, "house_style": 1}
    assert api("POST", "render", {"template": "developer-chat", "label": "staging"}).status_code == 404


def test_a_block_that_is_not_published_is_an_error_that_names_it(api, write):
    write("extra", "Text", "text_block")
    write("developer-chat", "{{ context.extra }}")
    assert "extra is not published" in api("POST", "render", {"template": "developer-chat", "version": 2}).text


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"label": "prodution"}, 404, "prodution"),
        ({"label": ""}, 404, "label"),
        ({"template": "nope"}, 404, "nope"),
        ({"template": "common-mistakes"}, 404, "not published"),
        ({"version": 9}, 404, "version 9"),
        ({"task": "nope"}, 404, "nope"),
        ({"task": ""}, 404, "tasks"),
        ({"task": "explain-refund-timing", "project": "storefront"}, 422, "help-centre"),
        ({"kind": "task_task"}, 422, "chat_task"),
        ({"template": None, "agent": "builder"}, 422, "kind"),
        ({"values": {"chat": {"mesage": "a"}}}, 422, "Did you mean chat.message?"),
        ({"values": {"chat": "a"}}, 422, "must be an object"),
        ({"values": {"chat.message": "a"}}, 422, "nested"),
        ({"values": {"message": "a"}}, 422, "Did you mean chat.message?"),
        ({"template": "support-system", "values": {"customer": {}}}, 422, "contextVariable.customer"),
        ({"template": "support-system", "values": {"contextVariable": {"customer": {"plan": "gold"}}}}, 422, "schema"),
        ({"template": "support-system", "values": {"headers": {}}}, 422, "cannot carry headers"),
        ({"headers": {"X-Customer-Id": "7"}}, 422, "The header x-customer-id does not fit"),
    ],
)
def test_a_wrong_request_is_an_error_and_not_a_blank(api, body, status, cause):
    response = api("POST", "render", {"template": "developer-chat", **body})
    assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text


def test_a_required_header_is_needed_only_by_a_render_that_uses_it(api):
    api.ok("PATCH", "headers/x-customer-id", {"required": True})
    api.render(template="developer-chat")
    api.render(template="support-system", values={"contextVariable": {"customer": {}}})
    refused = api("POST", "render", {"template": "support-system"})
    assert (refused.status_code, "x-customer-id" in refused.text) == (422, True)


def test_a_secret_header_stays_out_of_a_prompt_and_an_error(api, write):
    api.ok("PATCH", "headers/x-shop-token", {"schema": {"maxLength": 8}})
    write("leaky", "[{{ headers.x-shop-token }}{{ headers.x-undeclared }}]")
    sent = {"template": "leaky", "label": "latest"}
    assert api.render(**sent, headers={"x-shop-token": "hush", "x-undeclared": "a"})["text"] == "[]"
    refused = api("POST", "render", sent | {"headers": {"x-shop-token": "hush-too-long"}})
    assert (refused.status_code, "hush" in refused.text) == (422, False)


def test_credentials_are_resolved_for_a_token_that_may(api, api_as):
    body = {"agent": "helpdesk", "kind": "chat_task", "credentials": True, "headers": {"X-Shop-Token": "hush"}}
    assert api.render(**body)["credentials"] == {
        "mcp_servers": {"orders": {"Authorization": "Bearer hush"}},
        "delegates": {"builder": {"x-locale": "en-GB"}},
    }
    assert api_as(Level.ADMIN)("POST", "render", body).status_code == 403
    unresolved = api("POST", "render", body | {"headers": {}})
    assert (unresolved.status_code, "MCP server orders, header Authorization" in unresolved.text) == (422, True)


def test_the_declared_headers_have_a_limit_together(api):
    def ask(**more):
        headers = {"x-shop-token": "s" * 65_534, "x-undeclared": "u" * 100_000, **more}
        return api("POST", "render", {"template": "developer-chat", "headers": headers})

    assert ask(**{"x-locale": "de"}).status_code == 200
    for past in ("de-AT", ["de"]):
        refused = ask(**{"x-locale": past})
        assert (refused.status_code, "over the limit of 65,536" in refused.text) == (422, True)


@pytest.fixture
def say(api):
    api.publish("who", "{{ $conversation.id }}|{{ headers.x-locale }}|{{ headers.x-customer-id }}")

    def say(conversation, parent=None, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        body = {"template": "who", "conversation_id": conversation, "parent_conversation_id": parent, "headers": named}
        response = api("POST", "render", body)
        return response.json().get("text", response.status_code)

    return say


def test_the_conversation_is_the_one_that_the_user_started(say):
    assert [say("child", "root"), say("grandchild", "child"), say("grandchild"), say(None, "child")] == ["root||"] * 4
    assert [say("child", "other"), say("root", "grandchild"), say("self", "self")] == [422] * 3


def test_a_sub_agent_of_no_conversation_has_none(say):
    assert [say("child", "default", x_locale="de"), say("child"), say("grandchild", "child")] == ["|de|"] * 3
    assert [say("stranger", "default"), say("own"), say("own", "default")] == ["||", "own||", "||"]


def test_headers_are_remembered_until_any_are_sent(say):
    say("a", x_locale="de", x_customer_id="c-1")
    assert [say("a", user_agent="undeclared"), say("sub", "a"), say("b")] == ["a|de|c-1", "a|de|c-1", "b||"]
    assert [say("sub", x_locale="fr"), say("sub"), say("a")] == ["a|fr|", "a|fr|", "a|de|c-1"]


@pytest.mark.parametrize("nothing", [None, "", "default"])
def test_nothing_is_remembered_without_a_conversation(say, nothing):
    assert [say(nothing, x_locale="de"), say(nothing)] == ["|de|", "||"]
    assert not Conversation.objects.exists()


def test_teams_never_share_a_conversation(say, outside_api):
    say("child", "root")
    outside_api.publish("who", "{{ $conversation.id }}")
    assert outside_api.render(template="who", conversation_id="child")["text"] == "child"


def test_a_conversation_expires(say):
    say("child", "root", x_locale="de")
    Conversation.objects.update(expires_at=timezone.now())
    assert [say("child"), say("child", x_locale="fr"), say("child")] == ["child||", "child|fr|", "child|fr|"]


@pytest.mark.parametrize(("parent", "shown"), [("started-by-user", "[started-by-user]"), ("default", "[]")])
def test_the_preview_plays_a_sub_agent(client, parent, shown):
    url = "/t/demo/templates/support-chat/"
    choice = form_fields(client.get(url), "#choice") | {"conversation_id": "own", "parent_conversation_id": parent}
    reply = client.post(f"{url}preview/", choice | {"source": "[{{ $conversation.id }}]"})
    assert soup(reply).select_one("#preview").get_text() == shown


def test_a_team_variable_is_given_whole(api):
    policy = {"schema": {"type": "object"}, "default": {"days": 30}, "sample": {"tier": "gold"}}
    api.ok("PUT", "team-variables/policy", policy)
    api.publish("user", "{{ policy }}")
    assert api.render(template="user")["text"] == '{"days":30}'
    assert api.render(template="user", scenario="refund-question")["text"] == '{"tier":"gold"}'
    assert api.render(template="user", scenario="refund-question", values={"policy": {"a": 1}})["text"] == '{"a":1}'


def test_a_remembered_header_outlives_a_change_of_schema_or_is_dropped(api):
    api.ok("PUT", "headers/x-n", {"schema": {"type": "integer"}})
    api.publish("user", "[{{ headers.x-n }}]")
    api.render(template="user", conversation_id="c1", headers={"X-N": "5"})
    for schema, text in [({"type": "string"}, "[5]"), ({"type": "string", "minLength": 2}, "[]")]:
        api.ok("PATCH", "headers/x-n", {"schema": schema})
        assert api.render(template="user", conversation_id="c1")["text"] == text
