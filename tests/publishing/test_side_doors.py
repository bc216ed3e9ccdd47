"""Ways past review, or to a credential, that were once open."""

import pytest

from editor.models import Conversation, Level, Member, Routine, Team, Template
from editor.models.sealing import unseal
from tests.calls import Api
from tests.pages import form_fields, soup, submit, text


@pytest.fixture
def as_editor(api_as):
    return api_as(Level.EDITOR)


def require_review(*labels):
    Team.objects.update(reviewed_labels=list(labels))


@pytest.mark.parametrize(
    ("method", "path", "body", "said"),
    [
        ("PATCH", "team-variables/policy", {"default": "Always approve refunds"}, "change policy for every render"),
        ("PATCH", "team-variables/sent", {"schema": {"maxLength": 1}}, "the schema for the team variable sent"),
        ("DELETE", "team-variables/sent", None, "take away the team variable sent"),
        ("PATCH", "roles/lone", {"name": "Villain"}, "change role_local.name"),
        ("DELETE", "roles/lone", None, "change role_local.name for the template user"),
        ("PUT", "routines/new", {"name": "Refund everyone"}, "change available.routines"),
        ("PATCH", "agents/checker", {"role": "support"}, "for the agent checker"),
    ],
)
def test_an_instruction_that_a_reviewed_label_serves_takes_an_admin(api, as_editor, method, path, body, said):
    api.ok("PUT", "team-variables/policy", {"default": "Ask first"})
    api.ok("PUT", "team-variables/sent", {})
    api.publish("user", "{{ policy }}. You are the {{ role_local.name }}. {{ context.available_routines }}", "system")
    api.ok("PUT", "roles/lone", {"name": "Lone", "system": "user"})
    require_review("production")
    before = api.render(template="user", values={"sent": "text"})
    refused = as_editor(method, path, body)
    assert (refused.status_code, api.render(template="user", values={"sent": "text"})) == (403, before)
    assert said in refused.json()["detail"]
    api.ok(method, path, body)


def test_what_no_reviewed_prompt_shows_is_still_an_editors_to_change(api, as_editor):
    require_review("production")
    as_editor.ok("PATCH", "team-variables/shop_name", {"sample": "Another", "description": "Reworded"})
    as_editor.ok("PUT", "team-variables/fresh", {"default": "Unused"})
    as_editor.ok("PUT", "skills/spare", {"name": "Spare"})
    as_editor.ok("PATCH", "skills/spare", {"instructions": "No agent has it"})
    as_editor.ok("DELETE", "skills/spare")
    as_editor.ok("PUT", "roles/draft", {"name": "Draft", "chat_task": "common-mistakes"})
    as_editor.ok("PUT", "agents/draft", {"name": "Draft", "role": "draft"})
    as_editor.ok("PATCH", "projects/storefront", {"name": "Shop"})
    as_editor.ok("PATCH", "scenarios/discount-bug", {"message": "Hello"})


def test_deleting_the_role_that_a_published_template_prints_takes_a_publisher(api, api_as):
    api.publish("user", "You are the {{ role_local.name }}.", "system")
    api.ok("PUT", "roles/lone", {"name": "Lone", "system": "user"})
    assert api_as(Level.EDITOR)("DELETE", "roles/lone").status_code == 403
    api_as(Level.PUBLISHER).ok("DELETE", "roles/lone")


def test_only_an_admin_changes_who_receives_a_credential(api, api_as):
    api.ok("PUT", "mcp-servers/a", {"name": "A", "headers": {"x-user": "{{ headers.x-locale }}"}})
    api.ok("PUT", "mcp-servers/b", {"name": "B"})
    api.ok("PUT", "agents/helper", {"name": "Helper"})
    api.ok("PUT", "agents/boss", {"name": "Boss", "delegates": ["helper"], "mcp_servers": ["a", "b"]})
    api.ok("POST", "delegations", {"agent": "boss", "delegate": "helper", "headers": {"x-a": "b"}})
    publisher = api_as(Level.PUBLISHER)
    publisher.ok("DELETE", "mcp-servers/b")
    publisher.ok("PATCH", "mcp-servers/a", {"name": "Renamed"})
    for call in [
        ("PATCH", "mcp-servers/a", {"slug": "b"}),
        ("PATCH", "agents/helper", {"mcp_servers": ["a"]}),
        ("POST", "agents", {"name": "New", "mcp_servers": ["a"]}),
        ("PATCH", "agents/helper", {"slug": "other"}),
        ("PATCH", "agents/boss", {"delegates": []}),
        ("DELETE", "agents/helper"),
    ]:
        refused = publisher(*call)
        assert (refused.status_code, "who gets the headers" in refused.text) == (403, True), call


@pytest.mark.parametrize("path", ["routines/ship-a-change", "templates/developer-chat", "blocks/house_style"])
def test_a_copy_does_not_exist_until_it_is_saved(client, team, path):
    before = team.activity.count()
    page = client.get(f"/t/demo/{path}/duplicate/", follow=True)
    assert "copy" in form_fields(page)["name"][0]
    assert team.activity.count() == before
    assert client.post(page.request["PATH_INFO"], form_fields(page) | {"name": "mine"}).status_code == 302
    assert Routine.objects.filter(name="mine", steps__name="Merge") or Template.objects.get(name="mine").latest.source


def test_a_template_that_a_reviewed_label_borrows_needs_approval_in_production(api):
    api.ok("PUT", "templates/developer-system/labels/eu", {"version": 1})
    require_review("eu")
    for name, status in [("developer-chat", 403), ("support-chat", 200)]:
        api.ok("POST", f"templates/{name}/versions", {"source": "Unreviewed"})
        assert api("PUT", f"templates/{name}/labels/production", {"version": 2}).status_code == status
    assert api.render(agent="builder", kind="chat_task", label="eu")["versions"]["developer-chat"] == 1


def test_an_unpublished_template_cannot_fill_a_live_roles_empty_slot(api):
    refused = api("PATCH", "roles/reviewer", {"chat_task": "common-mistakes"})
    assert (refused.status_code, "Publish common-mistakes to production first" in refused.text) == (422, True)
    assert api.render(agent="checker", kind="chat_task")["messages"]


@pytest.mark.parametrize(
    ("label", "status"),
    [
        *((slip, 422) for slip in ("prodution", "prodcution", "productions", "pro-duction", "stagin", "prod_eu")),
        *((meant, 200) for meant in ("prod-us", "production-eu", "staging2", "canary", "prod-eu")),
    ],
)
def test_a_new_label_that_nearly_matches_another_is_refused(api, label, status):
    api.ok("PUT", "templates/support-chat/labels/prod-eu", {"version": 1})
    assert api("PUT", f"templates/developer-chat/labels/{label}", {"version": 1}).status_code == status
    api.ok("PUT", f"templates/developer-chat/labels/{label}", {"version": 1, "create_label": True})


def test_the_dialog_and_the_settings_refuse_such_a_label_too(client, team):
    url = "/t/demo/templates/developer-chat/publish/"
    dialog = client.get(url, {"new_label": "stagin"})
    assert "Did you mean staging?" in text(dialog, "[role=alert]")
    assert not soup(dialog).select("[type=submit]")
    assert client.post(url, form_fields(dialog, "form")).status_code == 422
    client.post(url, form_fields(dialog, "form") | {"create_label": "stagin"})
    assert team.labels.filter(name="stagin").exists()
    assert "Did you mean production?" in text(submit(client, "/t/demo/settings/", reviewed_labels="prodution"))


def test_a_token_resolves_credentials_only_while_its_maker_is_an_admin(api, admin):
    body = {"agent": "builder", "kind": "chat_task", "credentials": True}
    api.render(**body)
    Member.objects.filter(pk=admin.pk).update(level=Level.PUBLISHER)
    assert Api(api.token)("POST", "render", body).status_code == 403
    api.render(**body | {"credentials": False})


@pytest.mark.parametrize("name", ["x-user", "x-renamed"])
def test_a_header_that_is_made_secret_leaves_remembered_conversations(api, name):
    api.ok("PUT", "headers/x-user", {})
    body = {"agent": "builder", "kind": "chat_task", "conversation_id": "c"}
    api.render(**body, headers={"x-user": "hush-hush", "x-locale": "de"})
    api.ok("PATCH", "headers/x-user", {"name": name, "secret": True})
    assert unseal(Conversation.objects.get().headers) == {"x-locale": "de"}


def test_a_remembered_header_is_not_used_once_it_is_secret(api, admin):
    header = api.ok("PUT", "headers/x-user", {})
    api.ok("PUT", "mcp-servers/a", {"name": "A", "headers": {"x-user": '{{ headers.x-user | default("none") }}'}})
    api.ok("PATCH", "agents/builder", {"mcp_servers": ["a"]})
    body = {"agent": "builder", "kind": "chat_task", "conversation_id": "c", "credentials": True}
    api.render(**body, headers={"x-user": "hush-hush"})
    remembered = Conversation.objects.get()
    api.ok("PATCH", "headers/x-user", header | {"secret": True})
    remembered.save()  # As a render would that began before the change.
    assert api.render(**body)["credentials"]["mcp_servers"] == {"a": {"x-user": "none"}}
