import pytest
from django.db import IntegrityError, connection
from django.test.utils import CaptureQueriesContext

from tests.pages import soup, submit, text


def test_the_overview_shows_what_needs_attention(client):
    waiting = text(client.get("/t/demo/"), ".sections .stack")
    assert "reviewer-system v2" in waiting
    assert "developer-chat" not in waiting
    assert text(client.get("/t/demo/problems/"), "li") == "common-mistakes 5 errors, 2 warnings"


def test_the_sidebar_folds_empty_groups_by_one_query_that_is_cached(outsider, outside_api, client_of):
    client = client_of(outsider)

    def folded():
        with CaptureQueriesContext(connection) as queries:
            page = client.get("/t/other/members/")
        return text(page, ".sidebar details"), sum("editor_skill" in query["sql"] for query in queries)

    assert folded() == ("Records Projects Tasks Roles Agents Routines Capabilities", 1)
    outside_api.ok("PUT", "skills/sums", {"name": "Sums"})
    outside_api.ok("PUT", "projects/shop", {"name": "Shop"})
    assert [folded(), folded()] == [("More records Tasks Roles Agents Routines", count) for count in (1, 0)]
    outside_api.ok("PUT", "tasks/mend", {"project": "shop", "title": "Mend"})
    assert folded() == ("More records Roles Agents Routines", 1)


def test_search_finds_names_first_and_then_template_text(client, outsider, write):
    write("theirs", "gate", by=outsider)
    assert text(client.get("/t/demo/search/", {"q": "gate"}), "a span").startswith("reviewer-gate")
    assert "theirs" not in client.get("/t/demo/search/", {"q": "gate"}).text
    found = client.get("/t/demo/search/", {"q": "TEAMMATE asks"})
    assert (text(found, "a span"), text(found, "mark")) == ("developer-chat", "teammate asks")


@pytest.mark.parametrize(
    ("name", "users"),
    [
        ("context.house_style", "developer-system reviewer-system support-system"),
        ("chat.message", "common-mistakes developer-chat support-chat"),
        ("contextVariable.customer", "short support-system"),
        ("gate.criteria", "current_gate"),
    ],
)
def test_used_by(client, write, name, users):
    write("short", "{{ customer.plan }}")
    write("support-system", "Its published version still counts.")
    assert text(client.get(f"/t/demo/used-by/{name}/"), "main li a") == users


@pytest.mark.parametrize(
    ("url", "agents"),
    [
        ("projects/storefront", "Builder Checker Helpdesk"),
        ("memories/refunds-settle-nightly-at-0200-utc", "Builder"),
        ("skills/commit-messages", "Builder"),
        ("skills/reading-a-diff", ""),
        ("team-variables/shop_name", "Helpdesk"),
        ("scenarios/discount-bug", ""),
    ],
)
def test_a_form_names_the_agents_whose_published_prompts_it_feeds(client, url, agents):
    assert (
        text(
            client.get(soup(client.get(f"/t/demo/{url}/edit/")).select_one("[hx-get]")["hx-get"]),
            ".notice a[href*='/agents/']",
        )
        == agents
    )


def test_the_log_has_who_what_old_and_new_and_can_be_filtered(client, editor, client_of):
    submit(client_of(editor), "/t/demo/projects/storefront/edit/", target_branch="trunk")
    client.post("/t/demo/skills/commit-messages/remove/")
    by_editor = client.get("/t/demo/activity/", {"person": editor.user.username})
    assert text(by_editor, "main li .grow") == "sample-editor changed project Storefront target branch: main → trunk"
    deletions = client.get("/t/demo/activity/", {"action": "deleted", "type": "skill", "since": "2020-01-01"})
    assert "short imperative subject" in text(client.get(soup(deletions).select_one("main li > a")["href"]), "del")
    assert text(client.get("/t/demo/activity/", {"until": "2020-01-01"}), "main li") == "Nothing matches."


def test_drafts_presence_and_unchanged_forms_leave_no_entry(client, team):
    before = team.activity.count()
    url = "/t/demo/templates/developer-chat/"
    client.post(f"{url}draft/", {"key": "a", "source": "A", "base_version": 1, "typed_at": 1})
    client.post(f"{url}presence/")
    submit(client, f"{url}edit/")
    assert team.activity.count() == before


def test_an_entry_cannot_be_written_over(team):
    with pytest.raises(IntegrityError):
        team.activity.first().save()


def test_search_finds_a_record_as_a_template_names_it_and_says_when_there_is_more(client, write):
    for query, name in [("context.house_style", "house_style"), ("headers.x-customer", "x-customer-id")]:
        assert text(client.get("/t/demo/search/", {"q": query}), "a span").startswith(name)
    for number in range(7):
        assert "More templates" not in client.get("/t/demo/search/", {"q": "zebra"}).text
        write(f"zebra-{number}" if number % 2 else f"other-{number}", "A zebra")
    more = soup(client.get("/t/demo/search/", {"q": "zebra"})).select("a")[-1]
    assert ("More templates match" in more.text, len(soup(client.get(more["href"])).select("tbody tr"))) == (True, 7)
