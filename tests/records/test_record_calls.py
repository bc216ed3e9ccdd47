import pytest

from editor.models import Capture
from editor.models.sealing import unseal
from editor.records.api import SECTIONS
from editor.serving.actions import set_capture

TASK_ID = "6f1c1b5e-0000-4000-8000-000000000001"


@pytest.mark.parametrize("section", SECTIONS)
def test_what_is_read_can_be_written_back_unchanged(api, team, section, every_type):
    entries = team.activity.count()
    items = api.ok("GET", section)["items"]
    assert items
    for item in items:
        assert api.ok("PUT", f"{section}/{next(iter(item.values()))}", item) == item
    assert team.activity.count() == entries


def test_a_tracker_keeps_a_task_in_step(api):
    made = api("PUT", "tasks/SHOP-7", {"project": "storefront", "title": "Fix it", "id": TASK_ID, "tags": ["a"]})
    assert (made.status_code, made.json()["id"], made.json()["status"]) == (201, TASK_ID, "open")
    assert api.ok("PUT", "tasks/SHOP-7", {"status": "done"}) == made.json() | {"status": "done"}
    assert "Fix it" in api.render(template="developer-task", task="SHOP-7")["text"]
    assert api("POST", "tasks", {"project": "storefront", "title": "Twin", "id": TASK_ID}).status_code == 422
    api.ok("DELETE", "tasks/SHOP-7")
    assert api("GET", "tasks/SHOP-7").status_code == 404


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"titel": "a"}, "titel"),
        ({"project": "nowhere"}, "project"),
        ({"project": None}, "project"),
        ({"status": "In Progress"}, "status"),
        ({"complexity": True}, "complexity"),
        ({"complexity": 10**30}, "complexity"),
        ({"tags": "a"}, "tags"),
        ({"tags": [1]}, "tags"),
        ({"title": None}, "title"),
        ({"id": "7"}, "id"),
    ],
)
def test_a_bad_field_is_named(api, fields, named):
    response = api("POST", "tasks", {"project": "storefront", "title": "Fine", **fields})
    assert (response.status_code, list(response.json()["fields"])) == (422, [named])


@pytest.mark.parametrize(
    ("name", "secret"),
    [
        ("Authorization", True),
        ("x-api-key", True),
        ("X-Access-Token", True),
        ("x-author", False),
        ("x-keyboard", False),
    ],
)
def test_a_header_that_looks_like_a_credential_starts_as_secret(api, name, secret):
    assert api.ok("POST", "headers", {"name": name})["secret"] == secret


def test_a_header_made_secret_leaves_the_scenarios(api):
    api.ok("PUT", "headers/x-sess", {})
    api.ok("PATCH", "scenarios/discount-bug", {"headers": {"x-sess": "hush", "x-locale": "de"}})
    api.ok("PATCH", "headers/x-sess", {"secret": True})
    assert api.ok("GET", "scenarios/discount-bug")["headers"] == {"x-locale": "de"}
    assert api("PATCH", "scenarios/discount-bug", {"headers": {"X-Sess": "hush"}}).status_code == 422


def test_a_header_made_secret_leaves_the_log_and_the_captures(api, admin, team, telemetry):
    api.ok("PUT", "headers/x-first", {"sample": "hush-1"})
    api.ok("PATCH", "scenarios/discount-bug", {"headers": {"X-First": "hush-2", "x-locale": "de"}})
    api.ok("PATCH", "headers/x-first", {"name": "task", "sample": "hush-3"})
    captured = {"headers": {"task": "hush-4"}, "task": {"title": "Kept"}}
    api.ok("PATCH", "scenarios/discount-bug", {"captured": captured})
    set_capture(admin, 15)
    for headers in ({"task": "hush-5"}, {"x-locale": "de"}):
        api.ok("POST", "render", {"template": "developer-chat", "headers": headers})
    telemetry.write()

    api.ok("PATCH", "headers/task", {"secret": True, "sample": None})
    logged = str(list(team.activity.values_list("changes")))
    assert "hush" not in logged
    assert "Kept" in logged
    assert "en-GB" in logged, "another header's sample"
    scenario = api.ok("GET", "scenarios/discount-bug")
    assert scenario["headers"] == {"x-locale": "de"}
    assert scenario["captured"] == {"headers": {}, "task": {"title": "Kept"}}
    assert [unseal(each.content)["values"]["headers"] for each in Capture.objects.all()] == [{"x-locale": "de"}]
