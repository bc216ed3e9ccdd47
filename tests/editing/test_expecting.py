"""Expectations as they are written, listed, and broken from a block."""

import pytest

from editor.models import Expectation, Scenario, Template
from tests.pages import form_fields, soup, submit, text

EXPECT = "/t/demo/templates/developer-chat/expect/?scenario=refund-question"


def test_one_that_fails_is_saved_only_once_that_has_been_seen(client):
    links = {"scenario": Scenario.objects.get(slug="refund-question").pk}
    links["template"] = Template.objects.get(name="developer-chat").pk
    url = "/t/demo/new/expectations/"
    assert "although" not in text(client.get(url))
    refused = submit(client, url, **links, text="Nowhere")
    assert "In Refund question, developer-chat must contain “Nowhere”, but it does not." in text(refused, ".notice")
    assert client.post(url, form_fields(refused)).status_code == 422
    assert not Expectation.objects.filter(text="Nowhere").exists()
    assert client.post(url, form_fields(refused) | {"though_failing": "on"}).status_code == 302
    assert "needs its text" in text(submit(client, url, **links, text=""), ".notice")


def test_from_the_editor_it_is_tried_on_the_typed_text(client):
    fields = form_fields(client.get(f"{EXPECT}&text=Unsaved"), "form")
    assert client.post(EXPECT, fields | {"source": "Something else"}).status_code == 422
    assert client.post(EXPECT, fields | {"source": "Unsaved words"}).status_code == 204


@pytest.mark.parametrize(
    ("rule", "state"),
    [
        ({"rule": "contains", "text": "Bye"}, "the text is missing"),
        ({"rule": "lacks", "text": "Hi"}, "the text is there"),
        ({"rule": "max_size", "size": 1}, "it has 2 characters"),
        ({"rule": "json"}, "it is not JSON ("),
    ],
)
def test_a_state_says_why_in_words_that_stand_alone(client, api, write, rule, state):
    write("house_style", "Hi")
    api.ok("POST", "expectations", {"scenario": "discount-bug", "template": "house_style", **rule})
    assert f"Fails: {state}" in text(client.get("/t/demo/scenarios/discount-bug/"))


def test_the_list_has_each_ones_state(client, api, write):
    def states(url="/t/demo/expectations/"):
        return sorted(" ".join(cell.text.split()) for cell in soup(client.get(url)).select("tbody td:last-child"))

    assert states() == ["Met", "Met"]
    write("house_style", "{{ routine.name }}")
    failing = "Fails: context.house_style is empty (met in production)"
    assert states() == [failing, "Met"]
    assert states("/t/demo/scenarios/waiting-for-a-refund/") == [failing]
    api.ok(
        "POST", "expectations", {"scenario": "discount-bug", "template": "house_style", "rule": "max_size", "size": 20}
    )
    assert any(each.startswith("Met (fails in production: it has") for each in states())


def test_typing_in_a_block_shows_what_it_breaks_in_its_users_at_any_depth(client, write):
    write("inner", "Fine.", "text_block")
    write("unused", "Fine.", "text_block")
    write("house_style", "Style: {{ context.inner }}")

    def shown(block, source):
        return text(client.post(f"/t/demo/templates/{block}/preview/", {"source": source}), "#expectations")

    assert shown("inner", "Still fine.") == "1 expectation met"
    assert "support-system must have no empty variable, but routine.name is" in shown("inner", "In {{ routine.name }}")
    assert shown("unused", "{{ routine.name }}") == ""
