"""No text is lost."""

import pytest
from playwright.sync_api import expect

from editor.models import Draft, Template
from renderer import BUILTIN_BLOCKS
from tests.browser.editor_page import EditorPage
from tests.browser.network import held_back


def sources(name="developer-chat"):
    return [version.source for version in Template.objects.get(name=name).versions.order_by("number")]


def test_ctrl_s_saves_with_the_note_and_leaves_no_draft(chat):
    chat.source.fill("New text")
    chat.expect_draft_kept()
    chat.page.get_by_label("Note").fill("Shorter")
    chat.press("ControlOrMeta+s")
    expect(chat.toast).to_contain_text("Saved version 2")
    assert Template.objects.get(name="developer-chat").latest.note == "Shorter"
    assert not Draft.objects.exists()
    chat.open()
    expect(chat.page.get_by_text("with your draft")).to_be_hidden()


def test_text_survives_leaving_at_once_and_follows_its_writer_to_another_browser(chat, visit, admin):
    chat.source.fill("Unsaved")
    chat.page.goto("/t/demo/tasks/")
    chat.open()
    expect(chat.source).to_have_value("Unsaved")
    chat.expect_preview("Unsaved")
    chat.expect_draft_kept()
    expect(EditorPage(visit(admin), "developer-chat").source).to_have_value("Unsaved")


def test_text_survives_a_stopped_server_and_a_closed_tab(chat, server):
    server.stop()
    try:
        chat.source.fill("Typed offline")
        expect(chat.page.get_by_role("alert")).to_contain_text("cannot be reached")
        expect(chat.page.locator("#draft-status")).to_have_text("Draft kept in this browser")
        tab = chat.page.context.new_page()
        chat.page.close()
    finally:
        server.start()
    expect(EditorPage(tab, "developer-chat").source).to_have_value("Typed offline")


def test_text_survives_an_expired_sign_in(chat, admin):
    chat.page.goto("/account/password/")
    for field in chat.page.get_by_label("New password").all():
        field.fill("a sample passphrase")
    chat.click("Set password")
    chat.open()
    chat.page.context.clear_cookies()
    chat.source.fill("Typed while signed out")
    expect(chat.page.get_by_role("alert")).to_contain_text("sign-in has expired")
    chat.open()
    chat.page.get_by_label("Username").fill("owner")
    chat.page.get_by_label("Password").fill("a sample passphrase")
    chat.click("Sign in")
    expect(chat.source).to_have_value("Typed while signed out")


@pytest.mark.parametrize("second_opens_later", [False, True])
def test_two_tabs_keep_a_text_each(chat, second_opens_later):
    other = EditorPage(chat.page.context.new_page(), "developer-chat")
    chat.source.fill("First tab")
    chat.expect_draft_kept()
    if second_opens_later:
        other.open()
        expect(other.source).to_have_value("First tab")
    other.source.fill("Second tab")
    other.expect_draft_kept()
    for tab, text in [(chat, "First tab"), (other, "Second tab")]:
        tab.open()
        expect(tab.source).to_have_value(text)
        tab.expect_draft_kept()
    other.click("Switch to it")
    expect(other.source).to_have_value("First tab")
    other.click("Switch to it")
    expect(other.source).to_have_value("Second tab")


def test_a_long_text_is_saved_whole_and_a_longer_one_is_kept(chat):
    text = "Some words about {{ project.name }} and 会議.\n" * 4700
    chat.paste(text)
    chat.save()
    assert sources()[-1] == text
    chat.paste(text * 10)
    chat.click("Save version")
    expect(chat.page.get_by_role("alert")).to_contain_text("Not saved. A template holds at most 1,000,000 characters")
    chat.open()
    assert chat.source.input_value() == text * 10


def test_opening_and_saving_changes_nothing(chat):
    chat.source.fill("\n\n text \n\n")
    chat.save()
    chat.open()
    chat.save("Nothing has changed")
    chat.paste("\r\n\r\n text \r\n\r\n")
    chat.save("Nothing has changed")
    assert sources()[1:] == ["\n\n text \n\n"]


def test_a_stale_tab_is_told_keeps_its_text_and_sees_the_other_change(chat, visit, editor):
    second = EditorPage(visit(editor), "developer-chat")
    second.source.fill("Second writer")
    chat.source.fill("First writer")
    chat.save()
    second.open()
    second.click("Save version")
    expect(second.dialog).to_contain_text("owner saved v2")
    expect(second.dialog).to_contain_text("First writer")
    second.click("Keep editing")
    expect(second.source).to_have_value("Second writer")
    assert sources()[1:] == ["First writer"]


def test_a_discarded_draft_comes_back_with_undo(chat):
    saved = "A <line> & more\n" * 100
    chat.paste(saved)
    chat.save()
    chat.source.fill("Draft")
    chat.click("Discard")
    expect(chat.source).to_have_value(saved)
    chat.press("ControlOrMeta+z")
    expect(chat.source).to_have_value("Draft")


def test_a_built_in_block_is_edited_and_reset(page):
    block = EditorPage(page, "memory")
    block.source.fill("<notes>{{ memories | length }}</notes>")
    block.save()
    expect(EditorPage(page, "developer-chat").preview).to_contain_text("<notes>2</notes>")
    block.open()
    page.get_by_text("Manage").click()
    block.click("Reset to the default")
    expect(block.toast).to_contain_text("Saved version 2")
    assert sources("memory")[-1] == BUILTIN_BLOCKS["memory"].source


def test_a_tab_that_opens_on_anothers_draft_does_not_take_it_away(chat):
    chat.source.fill("First tab")
    chat.expect_draft_kept()
    other = EditorPage(chat.page.context.new_page(), "developer-chat")
    with chat.page.expect_response("**/draft/"):
        other.source.fill("Second tab")
    other.expect_draft_kept()
    assert {draft.source for draft in Draft.objects.all()} == {"First tab", "Second tab"}


def test_text_that_undo_brings_back_is_still_stale(chat, write):
    chat.source.fill("Mine")
    write("developer-chat", "Theirs")
    chat.open()
    chat.click("Discard")
    chat.press("x", "ControlOrMeta+z", "ControlOrMeta+z", "ControlOrMeta+s")
    expect(chat.dialog).to_contain_text("owner saved v2")


def test_a_discarded_config_comes_back_with_undo(chat):
    chat.click("Config", "tab")
    config = chat.page.get_by_label("JSON settings")
    config.fill('{"temperature": 0.9}')
    chat.click("Template", "tab")
    chat.click("Discard")
    expect(config).to_have_value("")
    chat.press("ControlOrMeta+z")
    expect(config).to_have_value('{"temperature": 0.9}')
    chat.expect_draft_kept()


def test_typing_on_calls_off_a_dialog_that_is_still_on_its_way(chat):
    chat.source.fill("Hello")
    with held_back(chat.page, "**/publish/*"):
        with chat.page.expect_request("**/publish/*"):
            chat.click("Publish…")
        chat.source.click()
    expect(chat.toast).to_contain_text("You went on typing")
    chat.page.keyboard.type(" there\n")
    expect(chat.source).to_have_value("Hello there\n")
    expect(chat.dialog).to_be_hidden()


def test_a_note_outlives_a_reload_until_it_is_saved(chat):
    note = chat.page.get_by_label("Note", exact=True)
    note.fill("Why")
    chat.open()
    expect(note).to_have_value("Why")
    chat.source.fill("New")
    chat.save()
    chat.open()
    expect(note).to_have_value("")


def test_changes_does_not_call_a_text_the_same_that_it_could_not_compare(chat):
    chat.click("Changes", "tab")
    same = chat.page.get_by_text("The same.", exact=True)
    expect(same).to_be_visible()
    chat.page.route("**/preview/", lambda route: route.abort())
    chat.type("More")
    expect(chat.page.get_by_text("Not compared")).to_be_visible()
    expect(same).to_be_hidden()
