"""The status of each release, promotion, and what differs between two labels."""

import pytest

from editor.models import Level
from editor.publishing.actions import approve, publish, request_review, roll_back
from editor.publishing.proposals import review_fingerprint
from tests.pages import form_fields, soup, text

DIALOG = "/t/demo/templates/bot/publish/"


@pytest.fixture
def ship(admin):
    return lambda *templates, label="production": publish(admin, label, {each: each.latest for each in templates})


@pytest.fixture
def staged(write, ship):
    """A template and its block, each with a newer version at staging and the block with a draft after that."""
    ship(write("bot", "One {{ context.rules }}"), write("rules", "old", "text_block"))
    ship(write("bot", "Two {{ context.rules }}"), write("rules", "tried", "text_block"), label="staging")
    write("rules", "half-written", "text_block")


def states(api, query=""):
    return [each["state"] for each in api.ok("GET", f"releases?{query}")["items"]]


def test_a_release_is_live_replaced_or_rolled_back_with_who_did_it(api, client, join, write, ship):
    ship(write("bot", "One"), write("other", "One"))
    second = ship(write("bot", "Two"))
    assert (states(api)[:2], states(api, "template=bot")) == (["live", "partly_replaced"], ["live", "replaced"])
    history = client.get("/t/demo/templates/bot/history/")
    assert "Replaced by bot v2 to production" in text(history, "section .rows")
    assert text(history, "section .rows button") == "Roll back to bot v1"
    roll_back(join(Level.PUBLISHER), second)
    assert states(api, "template=bot") == ["rolled_back", "live"]
    assert "Rolled back to bot v1 by sample-publisher" in text(client.get(f"/t/demo/releases/{second.pk}/"), "main")


def test_the_api_rolls_back_once(api, write, ship):
    ship(write("bot", "One"))
    address = f"releases/{ship(write('bot', 'Two')).pk}/roll-back"
    assert api.ok("POST", address)["templates"] == [{"name": "bot", "version": 2, "before": 1}]
    assert (api("POST", address).status_code, api.render(template="bot")["text"]) == (422, "One")


def test_releases_are_ordered_by_when_they_went_live(api, editor, write, ship, join):
    template = write("bot", "One", by=editor)
    review = request_review(editor, "production", {template: template.latest})
    ship(write("other", "One"))
    approve(join(Level.PUBLISHER), review, review_fingerprint(review))
    assert api.ok("GET", "releases")["items"][0]["id"] == review.pk


def test_the_live_release_stays_in_the_history_behind_many_others(client, write, ship):
    ship(write("bot", "One"))
    ship(write("bot", "Two"))
    for number in range(13):
        ship(write("bot", f"Trial {number}"), label="staging")
    buttons = text(client.get("/t/demo/templates/bot/history/"), "section .rows button")
    assert buttons == "Roll back to bot v14 Roll back to bot v1"


@pytest.mark.parametrize("has_hot_fix", [False, True])
def test_the_dialog_promotes_exactly_what_ran_at_staging(client, api, staged, write, ship, has_hot_fix):
    if has_hot_fix:
        ship(write("rules", "fixed", "text_block"))
    dialog = client.get(DIALOG)
    assert "This is the set that runs at staging." in text(dialog, ".notice")
    assert ("takes back what was saved" in text(dialog, ".notice")) == has_hot_fix
    client.post(DIALOG, form_fields(dialog, "form"))
    assert api.render(template="bot")["text"] == "Two tried"


def test_unticking_a_staged_block_says_that_the_mix_is_untried(client, api, staged):
    fields = form_fields(client.get(DIALOG), "form")
    del fields["move"]
    dialog = client.get(DIALOG, fields)
    assert "has not run at staging, which has another version of rules" in text(dialog, ".notice")
    client.post(DIALOG, form_fields(dialog, "form"))
    assert api.render(template="bot")["text"] == "Two old"


def test_a_promoted_block_that_meets_another_templates_old_version_is_an_untried_mix(client, staged, write, ship):
    ship(write("other", "Old {{ context.rules }}"))
    ship(write("other", "New {{ context.rules }}"), label="staging")
    assert "has not run at staging, which has another version of other." in text(client.get(DIALOG), ".notice")


def test_the_api_promotes_only_from_a_label_that_serves_the_version(api, staged):
    assert api("PUT", "templates/bot/labels/eu", {"version": 1, "promote_from": "staging"}).status_code == 422
    reply = api.ok("PUT", "templates/bot/labels/production", {"version": 2, "promote_from": "staging"})
    assert reply["published"] == {"bot": 2, "rules": 2}


def test_one_page_shows_all_that_differs_and_promotes_it(client, api, staged, write, ship):
    ship(write("fresh", "New"), label="staging")
    page = client.get("/t/demo/labels/")
    assert [each.text for each in soup(page).select("#changes h3 a")] == ["bot", "fresh", "rules"]
    url = soup(page).select_one("button.primary")["data-dialog"]
    client.post("/t/demo/labels/promote/", form_fields(client.get(url), "form"))
    assert [api.render(template=name)["text"] for name in ("bot", "fresh")] == ["Two tried", "New"]
    assert text(client.get("/t/demo/labels/"), "#changes h2") == "Nothing differs"


def test_a_blocks_impact_lists_the_templates_that_only_staging_has(client, write, ship):
    ship(write("rules", "old", "text_block"), write("bot", "{{ context.rules }}"))
    ship(write("trial", "{{ context.rules }}"), label="staging")
    ship(write("pinned", "{{ context.rules }}"), write("rules", "pinned", "text_block"), label="eu")
    write("rules", "new", "text_block")
    dialog = client.get("/t/demo/templates/rules/publish/")
    assert [each.text.split(":")[0].strip() for each in soup(dialog).select("summary")] == ["bot", "trial at staging"]
    assert "What the model receives 2 templates" in text(dialog, "h3")


def test_the_dialog_offers_nothing_for_a_version_that_is_live(client):
    dialog = client.get("/t/demo/templates/developer-chat/publish/")
    assert (text(dialog, ".notice"), text(dialog, "button")) == (
        "developer-chat v1 is live at production already.",
        "Close",
    )
