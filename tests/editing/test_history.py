import pytest

from editor.models import Label, Release, Template
from editor.publishing.actions import approve, request_review
from editor.publishing.proposals import fingerprint
from tests.pages import form_fields, soup, text

URL = "/t/demo/templates/reviewer-system/"


def test_the_history_lists_author_note_and_labels(client):
    rows = [" ".join(row.get_text(" ").split()) for row in soup(client.get(f"{URL}history/")).select("tbody tr")]
    assert rows[0].startswith("v2 latest Ask for tests owner")
    assert rows[1].startswith("v1 production First version owner")


@pytest.mark.parametrize("view", ["inline", "split"])
def test_any_two_versions_are_compared_by_word(client, write, view):
    for source, config in [("Be <b>brief</b> today", ""), ("x", ""), ("Be <b>kind</b> today", '{"top_p": 1}')]:
        write("solo", source, config=config)
    page = client.get("/t/demo/templates/solo/compare/", {"from": 1, "to": 3, "view": view})
    assert (text(page, "del"), text(page, "ins")) == ("brief", 'kind {"top_p": 1}')
    assert bool(soup(page).select(".pair")) == (view == "split")
    assert not soup(page).select(".diff b")


def test_restoring_makes_a_new_version_once(client):
    for _ in range(2):
        client.post(f"{URL}versions/1/restore/")
    third, _, first = Template.objects.get(name="reviewer-system").versions.all()
    assert (third.source, third.note) == (first.source, "Restored from v1")


def test_the_dialog_lists_errors_and_offers_no_button(client):
    dialog = client.get("/t/demo/templates/common-mistakes/publish/")
    assert "line 3: git.branch is always empty" in text(dialog, "[role=alert]")
    assert not soup(dialog).select("[type=submit]")
    assert client.post("/t/demo/templates/common-mistakes/publish/").status_code == 422


@pytest.mark.parametrize("chosen", [False, True])
def test_a_new_block_goes_along_and_a_live_one_only_if_chosen(client, write, chosen):
    write("house_style", "Newer style")
    write("extra", "As shown", "text_block")
    write("reviewer-system", "{{ context.house_style }} {{ context.extra }}")
    dialog = client.get(f"{URL}publish/", {"move": ["house_style"] * chosen})
    assert "Not live yet, so v1 goes with it" in text(dialog, "form")
    write("extra", "Saved after the dialog opened")
    again = client.post(f"{URL}publish/", form_fields(dialog, "form"))
    assert "has moved since this was shown" in text(again, "[role=alert]")
    client.post(f"{URL}publish/", form_fields(again, "form"))
    live = dict(Label.objects.values_list("template__name", "version__number"))
    assert (live["reviewer-system"], live["extra"], live["house_style"]) == (3, 2, 2 if chosen else 1)


def test_a_review_shows_source_and_rendered_changes_and_takes_comments(client, editor, client_of, write):
    write("house_style", "Be brief, {{ agent.name }}.", by=editor)
    publish = "/t/demo/templates/house_style/publish/"
    url = client_of(editor).post(publish, form_fields(client.get(publish), "form") | {"review": "1"})["HX-Redirect"]
    client.post(f"{url}comment/", {"text": "<b>Good</b>"})
    page = text(client.get(url))
    assert "developer-system (Developer): 3 of 3 scenarios render differently" in page
    assert "Helpdesk" in page
    assert "<b>Good</b>" in page
    assert "house_style v2 to production" in text(client.get("/t/demo/"), ".sections")


def test_a_stale_save_is_merged_line_by_line(client, write):
    write("solo", "one\ntwo\nthree")
    write("solo", "ONE\ntwo\nthree")
    reply = client.post("/t/demo/templates/solo/save/", {"source": "one\nTWO\nthree", "base_version": 1}).json()
    assert reply["merged"]["source"] == "ONE\nTWO\nthree"
    assert "Merge and save" in reply["dialog"]
    reply = client.post("/t/demo/templates/solo/save/", {"source": "1\ntwo\nthree", "base_version": 1}).json()
    assert (reply["merged"], "Text, line 1" in reply["dialog"]) == (None, True)


def test_a_roles_templates_can_go_out_together(client, write):
    write("reviewer-gate", "New gate")
    dialog = client.get(f"{URL}publish/", {"move": "reviewer-gate"})
    client.post(f"{URL}publish/", form_fields(dialog, "form"))
    assert Release.objects.first().title == "reviewer-system v2 and reviewer-gate v2 to production"


def test_a_declined_review_keeps_its_comment_and_shows_what_was_live(client, editor, write):
    template = write("developer-chat", "New", by=editor)
    url = f"/t/demo/releases/{request_review(editor, 'production', {template: template.latest}).pk}/"
    shown = text(client.post(f"{url}close/", {"text": "Too short"}, follow=True), "main")
    assert "Too short" in shown
    assert "v1 → v2" in shown


def test_a_label_typed_just_before_the_click_is_shown_and_not_published(client, write):
    write("developer-chat", "New")
    url = "/t/demo/templates/developer-chat/publish/"
    reply = client.post(url, form_fields(client.get(url), "form") | {"new_label": "canary"})
    assert (reply.status_code, text(reply, ".primary")) == (200, "Publish to canary")


def test_the_log_finds_a_release_by_any_of_its_templates_and_an_approval_as_published(client, admin, editor, write):
    templates = [write(name, "New", by=editor) for name in ("one", "two", "zeta")]
    review = request_review(editor, "production", {each: each.latest for each in templates})
    approve(admin, review, fingerprint(admin.team, "production", review.changes))
    assert "one v1 and 2 more" in text(client.get("/t/demo/activity/?q=zeta&action=published"), "main")
