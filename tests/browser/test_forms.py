import re

import pytest
from django.conf import global_settings
from django.urls import reverse
from playwright.sync_api import expect

from editor.accounts.actions.people import make_sign_in_link, set_password
from editor.models import Comment, Invitation, Level, Release, Skill, Template, Token
from editor.publishing.actions import request_review
from tests.browser.network import slowed
from tests.upstream import chat_stream


@pytest.fixture
def review(editor):
    template = Template.objects.get(name="reviewer-system")
    return f"/t/demo/releases/{request_review(editor, 'production', {template: template.latest}).pk}/"


def click_twice(page, name):
    """Click, and click again while the reply is 250 ms on its way. Return the requests that are sent."""
    sent = slowed(page)
    button = page.get_by_role("button", name=name, exact=True)
    button.evaluate("button => { button.click(); setTimeout(() => button.click(), 100) }")
    return sent


def posts(sent):
    return [url.rstrip("/").rpartition("/")[2] for method, url in sent if method == "POST"]


def test_a_form_that_is_clicked_twice_acts_once(page, review):
    for url, field, button, done, model in [
        (reverse("new-record", args=["demo", "skills"]), "Name", "Save", "Saved Twice", Skill),
        ("/t/demo/tokens/", "Name", "Make the token", "Twice", Token),
        (review, "Your comment", "Comment", "Twice", Comment),
        ("/t/demo/members/", None, "Make a link", "Revoke", Invitation),
    ]:
        page.goto(url)
        before = model.objects.count()
        if field:
            page.get_by_label(field, exact=True).fill("Twice")
        with page.expect_navigation():
            sent = click_twice(page, button)
        expect(page.locator("body")).to_contain_text(done)
        assert (len(posts(sent)), model.objects.count()) == (1, before + 1), url


def test_a_dialog_that_is_clicked_twice_acts_once(page):
    page.goto("/t/demo/templates/reviewer-system/")
    page.get_by_role("button", name="Publish…").click()
    before, sent = Release.objects.count(), click_twice(page, "Publish to production")
    expect(page.locator("#toasts")).to_contain_text("Published reviewer-system v2")
    assert (len(posts(sent)), Release.objects.count()) == (1, before + 1)


def test_the_editors_buttons_act_once(chat, write, api, server):
    page = chat.page
    chat.source.fill("a\nb")
    sent = click_twice(page, "Save version")
    expect(chat.toast).to_contain_text("Saved version 2")
    assert posts(sent) == ["save"]

    chat.source.fill("a\nmine")
    write("developer-chat", "a\ntheirs")
    chat.click("Save version")
    chat.click("Both, theirs first", "radio")
    expect(chat.dialog).to_contain_text("on top of theirs")
    sent = click_twice(page, "Merge and save")
    expect(chat.toast).to_contain_text("Saved version 4")
    assert posts(sent) == ["catch-up", "save"]

    chat.source.fill("To publish")
    sent = click_twice(page, "Publish…")
    chat.click("Cancel")
    assert (posts(sent), sum("/publish/" in url for _, url in sent)) == (["save"], 1)

    page.get_by_text("Save as scenario").click()
    page.get_by_label("Scenario name").fill("Twice")
    sent = click_twice(page, "Save scenario")
    expect(chat.toast).to_contain_text("Saved the scenario")
    assert posts(sent) == ["scenario"]

    api.ok("POST", "endpoints", {"name": "Stand-in", "url": server.upstream.url, "model_names": ["small"]})
    server.upstream.answer = lambda request: (200, chat_stream("An answer"))
    chat.click("Run", "tab")
    expect(page.get_by_label("Beside production")).to_be_visible()
    sent = click_twice(page, "Run")
    expect(page.get_by_role("region", name="Your text")).to_contain_text(re.compile(r"An answer[\d.]+ s"))
    assert posts(sent) == ["run"]
    # The second click of a real double click lands on Stop.
    page.get_by_role("button", name="Run", exact=True).dblclick()
    expect(page.get_by_role("region", name="Your text")).to_contain_text(re.compile(r"An answer[\d.]+ s"))
    assert posts(sent) == ["run", "run"]


def test_joining_with_two_clicks_reports_no_failure(page, visit):
    page.goto("/t/demo/members/")
    page.get_by_role("button", name="Make a link").click()
    guest = visit()
    guest.goto(page.locator("#invitation-link").inner_text())
    guest.get_by_label("Username").fill("sample-guest")
    for field in guest.get_by_label("Password").all():
        field.fill("a sample passphrase")
    sent = click_twice(guest, "Join")
    expect(guest.get_by_role("heading", name="Demo team")).to_be_visible()
    assert len(posts(sent)) == 1


def test_the_second_click_of_a_double_click_does_nothing_on_the_next_page(visit, join, review):
    page = visit(join(Level.PUBLISHER))
    page.goto(review)
    with page.expect_navigation():
        page.get_by_role("button", name="Approve and publish").click()
    page.get_by_role("button", name="Roll back").dispatch_event("click", {"detail": 2})
    page.reload()
    expect(page.get_by_role("button", name="Roll back")).to_be_visible()


@pytest.mark.parametrize("by_link", [False, True])
def test_a_comment_outlives_a_change_of_layout_and_the_end_of_the_sign_in(visit, admin, review, by_link, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS  # The server's.
    set_password(admin.user, "a sample password")
    page, typed = visit(admin), "Two <b>lines</b>\n\n of it"
    page.goto(review)
    page.get_by_label("Your comment").fill(typed)
    page.get_by_role("link", name="Side by side").click()
    expect(page.get_by_role("link", name="Side by side")).to_have_attribute("aria-current", "page")
    page.context.clear_cookies()
    page.get_by_role("button", name="Comment").click()
    expect(page.locator("main")).to_contain_text("Two <b>lines</b>")
    if by_link:
        page.context.new_page().goto(f"/sign-in/{make_sign_in_link(admin.user)}/")
        page.reload()
    else:
        for password in ("wrong", "a sample password"):
            page.get_by_label("Username").fill(admin.user.username)
            page.get_by_label("Password").fill(password)
            with page.expect_navigation():
                page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Send it").click()
    expect(page.get_by_role("heading", name="Conversation")).to_be_visible()
    assert Comment.objects.get().text == typed


def test_letters_straight_after_ctrl_k_go_into_the_search(chat):
    source = chat.page.get_by_label("Template", exact=True)
    before = source.input_value()
    source.click()
    chat.page.route("**/search/*", lambda route: None)
    chat.page.keyboard.press("Control+k")
    chat.page.keyboard.type("gate")
    expect(chat.page.get_by_role("dialog").get_by_role("searchbox")).to_have_value("gate")
    assert source.input_value() == before
