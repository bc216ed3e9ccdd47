"""The credentials of MCP servers and delegations."""

import pytest
from django.apps import apps

from editor.models import Agent, Level
from editor.models.agents import Delegation
from editor.models.capabilities import McpServer
from editor.records.actions.changes import duplicate_record
from editor.serving.actions import set_capture

ASK = {"agent": "builder", "kind": "chat_task", "credentials": True}
SERVER, DELEGATION = "mcp-servers/issue-tracker", "delegations/to-checker"


@pytest.fixture(autouse=True)
def stored(api):
    api.ok("PATCH", SERVER, {"credential": "Bearer server-hush"})
    handed = {"agent": "builder", "delegate": "checker", "headers": {"x-from": "builder"}}
    api.ok("PUT", DELEGATION, handed | {"credential": "delegate-hush", "credential_header": "x-key"})


def test_they_are_resolved_only_for_their_agent_and_a_token_that_may(api, api_as):
    assert api.render(**ASK)["credentials"] == {
        "mcp_servers": {"issue-tracker": {"Authorization": "Bearer server-hush"}},
        "delegates": {"checker": {"x-from": "builder", "x-key": "delegate-hush"}},
    }
    assert api_as(Level.ADMIN)("POST", "render", ASK).status_code == 403
    assert "-hush" not in str(api.render(**ASK | {"credentials": False}))
    assert "-hush" not in str(api.render(**ASK | {"agent": "checker", "kind": "gate_eval"}))
    api.ok("PATCH", "agents/builder", {"delegates": []})
    api.ok("PATCH", SERVER, {"credential": None})
    assert api.render(**ASK)["credentials"] == {"mcp_servers": {"issue-tracker": {}}, "delegates": {}}


def test_they_are_never_shown_exported_or_logged(api, admin, client, telemetry):
    set_capture(admin, 15)
    api.render(**ASK, conversation_id="a")
    telemetry.write()
    pages = [f"/t/demo/{record}/{page}" for record in (SERVER, DELEGATION) for page in ("", "edit/")]
    pages += ["/t/demo/activity/", f"/t/demo/captures/{apps.get_model('editor.Capture').objects.get().pk}/"]
    replies = [*map(client.get, pages), *(api("GET", path) for path in (SERVER, DELEGATION, "bundle"))]
    assert {reply.status_code for reply in replies} == {200}
    shown = "".join(reply.text for reply in replies)
    tables = str([list(model.objects.values()) for model in apps.get_app_config("editor").get_models()])
    assert "-hush" not in shown + tables
    assert McpServer.objects.get(slug="issue-tracker").credential not in shown


@pytest.mark.parametrize(
    ("method", "path", "fields"),
    [
        ("PATCH", SERVER, {"credential": "mine"}),
        ("PATCH", SERVER, {"credential": None}),
        ("PATCH", SERVER, {"credential_header": "x-echo"}),
        ("PATCH", SERVER, {"slug": "elsewhere"}),
        ("DELETE", SERVER, None),
        ("POST", "mcp-servers", {"name": "Mine", "credential": "mine"}),
        ("PATCH", "agents/checker", {"mcp_servers": ["issue-tracker"]}),
        ("PATCH", "agents/checker", {"slug": "elsewhere"}),
        ("PATCH", DELEGATION, {"credential": "mine"}),
    ],
)
def test_only_an_admin_sets_one_or_moves_it(api_as, method, path, fields):
    assert api_as(Level.PUBLISHER)(method, path, fields).status_code == 403


def test_an_editor_changes_the_rest_of_a_server(editor, client_of):
    client, page = client_of(editor), f"/t/demo/{SERVER}/edit/"
    assert 'name="credential' not in client.get(page).text
    assert client.post(page, {"name": "Tracker", "credential": "mine", "remove_credential": "on"}).status_code == 302
    assert McpServer.objects.get(name="Tracker").opened_credential() == "Bearer server-hush"


def test_a_duplicate_has_none(admin, client):
    client.post(f"/t/demo/{SERVER}/duplicate/", {"name": "Copy"})
    builder = Agent.objects.get(slug="builder")
    copy = duplicate_record(admin, builder, builder.unsaved_copy(), {"delegates": builder.delegates.all()})
    assert (McpServer.objects.get(name="Copy").credential, Delegation.objects.get(agent=copy).credential) == ("", "")


def test_one_that_could_not_be_sent_as_meant_is_refused(api):
    api.ok("PATCH", "agents/builder", {"delegates": ["checker", "helpdesk"]})
    assert "Enter it again" in api("PATCH", DELEGATION, {"delegate": "helpdesk"}).text
    assert "credential's header too" in api("PATCH", "mcp-servers/orders", {"credential": "second"}).text
    assert "Name a header" in api("PATCH", SERVER, {"credential_header": "?key"}).text
    McpServer.objects.filter(slug="issue-tracker").update(credential="sealed under another key")
    assert "MCP server issue-tracker must be entered again" in api("POST", "render", ASK).text
