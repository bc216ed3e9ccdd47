"""What a change to one record means for the others that name it."""

import pytest

from editor.models import Agent, Level, Task
from editor.transfer.actions import import_package
from editor.transfer.importing.plan import Options
from galley.folders.package import Package
from tests.pages import form_fields, soup, submit, text

TASK = "discount-codes-ignore-their-end-date"
EDITOR = "/t/demo/templates/developer-task/"


@pytest.mark.parametrize("by_import", [False, True])
def test_a_scenario_follows_its_task_to_another_project(api, admin, client, write, by_import):
    client.post(f"{EDITOR}choose/", form_fields(client.get(EDITOR), "#choice"))
    moved = {"slug": TASK, "project": "help-centre"}
    if by_import:
        package = Package()
        package.add("tasks", moved)
        import_package(admin, package, Options())
    else:
        api.ok("PATCH", f"tasks/{TASK}", moved)
    assert api.ok("GET", "scenarios/discount-bug")["project"] == "help-centre"
    assert "Help centre" in text(client.get(EDITOR), "[data-name=project] summary")
    write("developer-task", "In {{ project.name }}")
    assert "In Help centre" in text(client.get(f"{EDITOR}publish/"), "form")


def test_a_scenario_keeps_its_value_for_a_renamed_variable(api):
    api.ok("PUT", "team-variables/tone", {"sample": "calm"})
    api.ok("PATCH", "scenarios/discount-bug", {"variables": {"tone": "brisk"}})
    api.ok("PATCH", "team-variables/tone", {"name": "voice"})
    assert api.ok("GET", "scenarios/discount-bug")["variables"] == {"voice": "brisk"}


def test_an_archived_projects_scenarios_go_on_without_it_and_it_takes_no_new_task(api):
    api.publish("user", "[{{ project.name }}{{ task.title }}] {{ agent.name }}", "task_task")
    api.ok("DELETE", "projects/storefront")
    assert api.render(template="user", scenario="discount-bug")["text"] == "[] Builder"
    refused = api("PUT", "tasks/late", {"title": "Late", "project": "storefront"})
    assert "Storefront is archived" in refused.text


def test_a_copy_of_a_role_leaves_its_templates_their_role(api, editor, client_of):
    api.publish("user", "You are the {{ role_local.name }}.", "cron_task")
    api.ok("PATCH", "roles/support", {"cron_task": "user"})
    assert submit(client_of(editor), "/t/demo/roles/support/duplicate/").status_code == 302
    assert api.render(template="user")["text"] == "You are the Support."


def test_an_editor_cannot_make_a_published_templates_role_ambiguous(api, api_as):
    api.publish("user", "You are the {{ role_local.name }}.", "system")
    api.publish("plain", "You are kind.", "system")
    for name, status in [("user", 403), ("plain", 201)]:
        api.ok("POST", "roles", {"name": f"First {name}", "system": name})
        assert api_as(Level.EDITOR)("POST", "roles", {"name": f"Second {name}", "system": name}).status_code == status


def test_nor_can_they_by_giving_its_second_role_an_agent(api_as):
    editor = api_as(Level.EDITOR)
    editor.ok("PUT", "roles/second", {"name": "Second", "system": "developer-system"})
    assert editor("POST", "agents", {"name": "Other", "role": "second"}).status_code == 403


def test_header_templates_are_copied_and_deleted_by_admins_only(admin, editor, client_of, api, api_as):
    api.ok("PUT", "agents/spare", {"name": "Spare", "delegates": ["builder"]})
    api.ok("POST", "delegations", {"agent": "spare", "delegate": "builder", "headers": {"x-a": "b"}})
    api.ok("PUT", "mcp-servers/spare", {"name": "Spare", "headers": {"x-a": "b"}})
    for section in ("agents", "mcp-servers"):
        assert api_as(Level.EDITOR)("DELETE", f"{section}/spare").status_code == 403
    assert "Only an admin can copy" in text(client_of(editor).get("/t/demo/mcp-servers/spare/duplicate/", follow=True))
    assert "Only an admin can copy" in text(submit(client_of(editor), "/t/demo/agents/spare/duplicate/"))
    submit(client_of(admin), "/t/demo/agents/spare/duplicate/")
    copy = Agent.objects.get(name="Spare (copy)")
    assert [(each.delegate.slug, each.headers) for each in copy.delegations.all()] == [("builder", "x-a: b")]


def test_a_form_keeps_its_text_when_the_record_is_deleted_meanwhile(client, api):
    url = f"/t/demo/tasks/{TASK}/edit/"
    typed = form_fields(client.get(url)) | {"description": "Typed at length"}
    api.ok("DELETE", f"tasks/{TASK}")
    page = client.post(url, typed)
    assert "Someone deleted this task meanwhile" in text(page)
    assert not Task.objects.filter(slug=TASK).exists()
    client.post(soup(page).select_one("main form.fields")["action"], form_fields(page))
    assert Task.objects.get(slug=TASK).description == "Typed at length"
