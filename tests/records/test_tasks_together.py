"""Changing, moving and deleting the tasks that are ticked in a list."""

import pytest

from editor.models import Project, Scenario, Task
from editor.records import queries
from editor.records.actions.changes import remove_record, save_fields
from tests.pages import form_fields, soup, text

CHANGE, DELETE = "/t/demo/change/tasks/", "/t/demo/delete/tasks/"


@pytest.fixture
def chores(api):
    """Sixty tasks, which is more than a page. Every second one is done."""
    rows = (f'c{n},storefront,Chore {n},{"done" if n % 2 else "open"},"Café, old"' for n in range(60))
    api.ok("POST", "import", {"files": {"chores.csv": "\n".join(["slug,project,title,status,tags", *rows])}})
    return Task.objects.filter(title__startswith="Chore")


def confirm(client, url, dialog, **typed):
    """Send a dialog's form, and return what the list then says."""
    reply = client.post(url, form_fields(dialog, "form") | typed)
    assert reply["HX-Refresh"] == "true"
    return text(client.get("/t/demo/tasks/"), ".toast")


def test_all_that_match_are_changed_and_each_change_is_logged(admin, client, chores):
    dialog = client.post(f"{CHANGE}?q=chore", {"all": "on"})
    late = save_fields(admin, Task(team=admin.team), {"title": "Chore that came later", "project": "storefront"})
    remove_record(admin, chores.get(slug="c0"))
    assert text(dialog, "h2") == "Change 60 tasks"
    said = confirm(client, CHANGE, dialog, status="done")
    assert said == "Changed 29 tasks. 30 tasks needed no change. 1 task had left this list meanwhile."
    assert list(chores.exclude(status="done")) == [late]
    logged = admin.team.activity.filter(noun="task", verb="changed").values_list("changes", flat=True)
    assert list(logged) == [[["status", "open", "done"]]] * 29


def test_only_the_chosen_fields_change_and_new_tags_are_found(admin, client, chores):
    first, second = chores[:2]
    dialog = client.post(CHANGE, {"ticked": [first.pk, second.pk]})
    save_fields(admin, first, {"priority": "critical"})
    confirm(client, CHANGE, dialog, add_tags="Été, OLD,", remove_tags=" cafe")
    assert list(chores.values_list("tags", "priority")[:3]) == [
        (["old", "Été"], "critical"),
        (["old", "Été"], "medium"),
        (["Café", "old"], "medium"),
    ]
    assert text(client.get("/t/demo/tasks/?tags=ete"), "tbody th") == f"{first} {second}"


def test_a_moved_task_takes_its_scenarios_along_and_renders_see_it(client, api):
    scenario, target = Scenario.objects.get(slug="discount-bug"), Project.objects.get(slug="help-centre")
    api.publish("where", "{{ project.name }}", "task_task")
    assert api.render(template="where", task=scenario.task.slug)["text"] == "Storefront"
    confirm(client, CHANGE, client.post(CHANGE, {"ticked": scenario.task_id}), project=target.pk)
    assert Scenario.objects.get(pk=scenario.pk).project == target
    assert api.render(template="where", task=scenario.task.slug)["text"] == "Help centre"


def test_a_wrong_form_says_why_and_changes_nothing(admin, client, chores):
    fields = form_fields(client.post(f"{CHANGE}?q=chore", {"all": "on"}), "form")
    remove_record(admin, archived := Project.objects.get(slug="help-centre"))
    for typed, error in [
        ({"add_tags": " , "}, "Choose what to change."),
        ({"status": "done", "project": archived.pk}, "not there any more"),
        ({"status": "lost"}, "Select a valid choice"),
    ]:
        reply = client.post(CHANGE, fields | typed)
        assert (reply.status_code, error in text(reply, "[role=alert]")) == (422, True)
    assert chores.filter(status="open").count() == 30


def test_deleting_names_the_scenarios_that_stay_and_logs_each_task_whole(admin, client, chores):
    scenario = Scenario.objects.get(slug="discount-bug")
    dialog = client.post(DELETE, {"ticked": [scenario.task_id, chores.get(slug="c1").pk]})
    assert (text(dialog, "h2"), text(dialog, "a"), chores.count()) == ("Delete 2 tasks?", scenario.name, 60)
    assert confirm(client, DELETE, dialog) == "Deleted 2 tasks."
    assert confirm(client, DELETE, dialog) == "Deleted 0 tasks. 2 tasks had left this list meanwhile."
    assert Scenario.objects.get(pk=scenario.pk).task is None
    assert ["tags", "Café, old", ""] in admin.team.activity.get(verb="deleted", subject="Chore 1").changes


def test_another_teams_tasks_are_out_of_reach(outsider, client_of, chores):
    client, pk = client_of(outsider), chores.get(slug="c0").pk
    assert "None of these" in client.post("/t/other/delete/tasks/", {"ticked": pk}).text
    client.post("/t/other/change/tasks/", {"shown": pk, "status": "done"})
    client.post("/t/other/delete/tasks/", {"shown": pk})
    assert chores.get(pk=pk).status == "open"
    assert client.post("/t/other/delete/tasks/", {"shown": "1 x"}).status_code == 400


def test_too_many_are_refused(client, chores, monkeypatch):
    monkeypatch.setattr(queries, "MOST_TASKS", 59)
    assert "Up to 59 tasks" in client.post(f"{DELETE}?q=chore", {"all": "on"}).text


def test_a_task_that_no_longer_matches_is_not_deleted(admin, client, chores):
    ticked = list(chores.filter(status="done")[:3])
    save_fields(admin, ticked[0], {"status": "open"})
    dialog = client.post(f"{DELETE}?status=done", {"ticked": [task.pk for task in ticked]})
    assert (text(dialog, "h2"), "1 more that you ticked has left" in text(dialog, ".notice")) == (
        "Delete 2 tasks?",
        True,
    )
    save_fields(admin, ticked[1], {"status": "open"})
    said = confirm(client, soup(dialog).form["hx-post"], dialog)
    assert (said, chores.count()) == ("Deleted 1 task. 1 task had left this list meanwhile.", 59)
