import pytest

from editor.models import Level, Role, Task, Team, Template
from tests.pages import soup, submit, text


def test_a_role_in_use_says_so_on_its_page(client):
    page = client.get("/t/demo/roles/developer/")
    assert text(page, "header button[disabled]") == "Delete"
    assert "in use by the agent Builder" in text(page, "#in-use")


@pytest.mark.parametrize("record", ["team-variables/shop_name", "blocks/house_style", "skills/reading-a-diff"])
def test_the_page_of_a_removal_gives_the_refusal_that_the_click_would_get(client_of, editor, record):
    Team.objects.update(reviewed_labels=["production"])
    client, url = client_of(editor), f"/t/demo/{record}/remove/"
    page = client.get(url)
    assert (page.status_code, soup(page).select("button.danger")) == (200, [])
    assert text(page, "[role=alert]") == text(client.post(url), "[role=alert]") != ""


def test_looking_at_a_removal_changes_nothing(client, team):
    before = team.activity.count(), Team.objects.get().revision
    assert soup(client.get("/t/demo/skills/reading-a-diff/remove/")).select("button.danger")
    assert "one of its tasks will fail" in text(client.get("/t/demo/projects/storefront/remove/"))
    assert (team.activity.count(), Team.objects.get().revision) == before
    assert "tasks stay behind" in text(client.get("/t/demo/projects/storefront/duplicate/"))


def test_a_task_of_an_archived_project_says_why_it_cannot_be_edited(api, client):
    api.ok("DELETE", "projects/storefront")
    url = f"/t/demo/tasks/{Task.objects.filter(project__slug='storefront')[0].slug}/"
    refusal = text(submit(client, f"{url}edit/", title="New"), ".field-error")
    assert refusal == "Storefront is archived. Restore it first."
    assert text(client.get(url), "#read-only").startswith(refusal)
    assert text(client.get(url), "header button[disabled]") == "Edit"
    assert text(client.get(f"{url}edit/"), ".notice").startswith(refusal)


@pytest.mark.parametrize(
    ("level", "is_live", "warning", "status", "joins"),
    [
        (Level.ADMIN, True, "has live agents", 302, False),
        (Level.EDITOR, True, "cannot change alone", 403, False),
        (Level.EDITOR, False, "", 302, True),
    ],
)
def test_the_warning_about_a_slot_is_what_saving_does(api, client_of, join, level, is_live, warning, status, joins):
    client, slug = client_of(join(level)), "reviewer" if is_live else api.ok("POST", "roles", {"name": "New"})["slug"]
    role, count = Role.objects.get(slug=slug), Template.objects.count()
    said = text(client.get("/t/demo/slot-warning/", {"role": role.pk, "kind": "developer"}), "p")
    assert (warning in said, bool(said), Template.objects.count()) == (True, bool(warning), count)
    assert submit(client, f"/t/demo/new/templates/?role={slug}&kind=developer", name="new").status_code == status
    assert bool(Role.objects.get(slug=slug).developer) == joins
