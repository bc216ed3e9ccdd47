"""Finding things in the activity log, on its page and through the API."""

import pytest

from editor.editing.actions.versions import restore_version
from editor.models import Endpoint, Level, Project, Skill
from editor.publishing.actions import publish
from editor.records.actions.changes import remove_record, restore_record, save_fields
from editor.records.actions.reviews import approve_change, request_removal
from editor.records.change_preview import ChangePreview
from tests.pages import soup, text


@pytest.fixture
def found(client, api_as):
    """What these filters find, which is the same on the page and in the API."""
    api = api_as(Level.VIEWER)

    def found(query):
        items = api.ok("GET", f"activity?{query}")["items"]
        links = soup(client.get(f"/t/demo/activity/?{query}")).select("main li > a")
        assert [link["href"] for link in links] == [f"/t/demo/activity/{item['id']}/" for item in items]
        return [f"{item['action']} {item['subject']}" for item in items]

    return found


def test_notes_are_found_whatever_their_case_and_accents(admin, found, write):
    template = write("solo", "One", note="Für das CAFÉ, 客服")
    publish(admin, "staging", {template: template.latest}, note="Été release")
    assert found("q=cafe fur") == found("q=客服") == found("q=solo café") == ["saved solo"]
    assert found("q=ETE+release") == ["published solo v1 to staging"]
    assert found("q=100%25") == []


def test_restores_of_versions_and_of_records_are_found(admin, found, write):
    first = write("solo", "One", note="Not restored from v1").latest
    restore_version(admin, write("solo", "Two"), first)
    remove_record(admin, project := Project.objects.get(slug="storefront"))
    restore_record(admin, project)
    assert found("action=restored") == ["restored Storefront", "saved solo"]


def test_a_templates_entries_are_its_own_under_each_name_and_its_releases(admin, found, write):
    save_fields(admin, write("solo", "Another's"), {"name": "solo-too"})
    template = save_fields(admin, write("draft", "Mine"), {"name": "solo"})
    others = [write(name, "Text") for name in ("draft", "alpha")]
    publish(admin, "staging", {each: each.latest for each in (*others, template)})
    release = "published draft v1 and 2 more to staging"
    assert found("template=solo") == [release, "changed solo", "saved draft", "created draft"]
    assert found("template=solo-too") == ["changed solo-too", "saved solo", "created solo"]
    assert found("template=solo&action=published") == found("q=solo&type=template&action=published") == [release]


def test_a_save_leads_to_its_diff_also_after_a_rename(admin, client, write):
    write("solo", "Be brief")
    save_fields(admin, write("solo", "Be kind"), {"name": "renamed"})
    write("solo", "Another")
    write("solo", "template")
    links = soup(client.get("/t/demo/activity/?template=renamed&action=saved")).select("a[href$='/changes/']")
    second, first = (client.get(link["href"], follow=True) for link in links)
    assert (text(second, "del"), text(second, "ins"), text(first, ".code")) == ("brief", "kind", "Be brief")


def test_the_api_pages_and_says_who_changed_what(admin, api, editor, found):
    save_fields(editor, Project.objects.get(slug="storefront"), {"target_branch": "trunk"})
    reply = api.ok("GET", "activity?per_page=1")
    (item,) = reply["items"]
    assert (reply["count"], reply["next_page"]) == (admin.team.activity.count(), 2)
    assert (item["person"], item["type"], item["token"]) == ("sample-editor", "project", None)
    assert item["changes"] == [{"field": "target branch", "old": "main", "new": "trunk"}]
    assert found(f"person=sample-editor&since={item['time'][:10]}") == ["changed Storefront"]
    assert found("until=2020-01-01") == []


@pytest.mark.parametrize("query", ["person=nobody", "template=nothing", "action=ate", "type=cake", "since=soon"])
def test_a_wrong_filter_is_named_and_finds_nothing(api, client, query):
    reply = api("GET", f"activity?{query}")
    assert (reply.status_code, list(reply.json()["fields"])) == (422, [query.partition("=")[0]])
    page = client.get(f"/t/demo/activity/?{query}")
    assert text(page, "[role=alert]")
    assert not soup(page).select("main li > a")


def test_a_token_sees_no_more_than_its_level_or_its_team(admin, api_as, endpoint, outside_api):
    Endpoint.objects.update(url="https://models.example/v1?key=hush")
    remove_record(admin, endpoint)
    viewer = api_as(Level.VIEWER)
    assert "hush" in api_as(Level.ADMIN)("GET", "activity").text
    assert "hush" not in viewer("GET", "activity").text
    assert viewer.ok("GET", "activity?q=hush")["count"] == outside_api.ok("GET", "activity?type=endpoint")["count"] == 0


def test_an_approved_change_to_a_record_is_no_publication(admin, editor, found):
    review = request_removal(editor, Skill.objects.get(slug="reading-a-diff"), "Unused")
    approve_change(admin, review, ChangePreview(admin, review).fingerprint)
    assert len(found("action=approved")) == len(found("q=unused&action=approved")) == 1
    assert found("q=unused&action=published") == found("q=unused&type=template") == []
