"""One writer's drafts in several tabs and on several devices, and two writers' clashes."""

import pytest
from playwright.sync_api import expect

from editor.models import Draft, EarlierDraft, Template
from tests.browser.editor_page import EditorPage


def new_tab(editor):
    return EditorPage(editor.page.context.new_page(), "developer-chat")


def keep(editor, text):
    editor.source.fill(text)
    editor.expect_draft_kept()


def expect_stored(page, *sources):
    for _ in range(600):
        if (stored := sorted(Draft.objects.values_list("source", flat=True))) == sorted(sources):
            break
        page.wait_for_timeout(50)
    assert stored == sorted(sources)


def test_an_older_draft_neither_hides_nor_undoes_what_another_tab_saved(chat):
    saved = chat.source.input_value()
    keep(chat, f"{saved}From A")
    second = new_tab(chat)
    keep(second, f"{saved}From A\nFrom B")
    second.save()
    chat.page.close()
    for tab in (second, new_tab(second)):
        tab.open()
        expect(tab.page.get_by_text("It is from before v2 was saved.")).to_be_visible()
        expect(tab.source).to_have_value(f"{saved}From A\nFrom B")
    tab.click("Switch to it")
    expect(tab.source).to_have_value(f"{saved}From A")
    tab.click("Bring it in")
    tab.click("Merge into the editor")
    expect(tab.source).to_have_value(f"{saved}From A\nFrom B")
    expect_stored(tab.page)


def test_each_clash_is_settled_by_the_writer(chat, write):
    chat.source.fill("One\nTwo\nThree")
    chat.save()
    chat.source.fill("My one\nTwo\nThree\nMy end")
    write("developer-chat", "Their one\nTwo\nThree\nTheir end")
    chat.click("Save version")
    chat.dialog.get_by_role("radio", name="Theirs Their one").check()
    chat.click("Merge and save")
    last = chat.dialog.get_by_role("group", name="Text, line 4")
    expect(last.get_by_role("radio").first).to_be_focused()
    last.get_by_label("Both").check()
    expect(chat.page.locator("#merge-outcome .line.ins")).to_have_text(["My end"])
    chat.click("Merge and save")
    expect(chat.toast).to_contain_text("Saved version 4")
    assert Template.objects.get(name="developer-chat").latest.source == "Their one\nTwo\nThree\nTheir end\nMy end"


def test_an_open_page_keeps_a_draft_that_another_device_discards(chat, visit, admin):
    keep(chat, "On the laptop")
    phone = EditorPage(visit(admin), "developer-chat")
    with chat.page.expect_response("**/draft/"):
        phone.click("Discard")
    expect_stored(phone.page, "On the laptop")
    phone.open()
    expect(phone.page.get_by_text("with your draft")).to_be_hidden()
    chat.page.route("**/presence/", lambda route: None)
    with phone.page.expect_response("**/draft/discard/"):
        phone.click("Delete it")
    chat.page.goto("/t/demo/")
    expect_stored(phone.page, "On the laptop")


@pytest.mark.parametrize("is_saved_over", [False, True])
def test_a_kept_draft_outlives_a_page_that_never_hears_of_its_discard(chat, visit, admin, is_saved_over):
    keep(chat, 'On the "laptop" </li>')
    chat.page.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
    phone = EditorPage(visit(admin), "developer-chat")
    if is_saved_over:
        phone.source.fill("On the phone")
        phone.save()
    else:
        phone.click("Discard")
    expect_stored(phone.page)
    chat.expect_draft_kept()
    chat.page.close()
    keep(phone, "Typed since")
    phone.page.get_by_text("Manage").click()
    phone.click("Earlier drafts")
    phone.dialog.get_by_role("listitem").filter(has_text="laptop").get_by_role("button").click()
    expect(phone.source).to_have_value('On the "laptop" </li>')
    expect_stored(phone.page, 'On the "laptop" </li>', "Typed since")


def test_a_page_deletes_its_own_draft_for_good(chat):
    keep(chat, "Not wanted")
    chat.click("Discard")
    expect_stored(chat.page)
    assert not EarlierDraft.objects.exists()


def test_a_discard_holds_though_the_page_closes_before_galley_hears_of_it(chat):
    saved = chat.source.input_value()
    keep(chat, "Not wanted")
    chat.page.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
    chat.click("Discard")
    chat.page.goto("/t/demo/")
    assert Draft.objects.exists()
    tab = new_tab(chat)
    expect_stored(tab.page)
    expect(tab.source).to_have_value(saved)
    tab.expect_exactly(tab.page.locator("#other-drafts"), "")


def test_discard_and_delete_have_an_undo_that_loses_nothing_typed_since(chat):
    keep(chat, "First")
    chat.click("Discard")
    expect_stored(chat.page)
    chat.source.fill("Second")
    chat.click("Undo")
    expect(chat.source).to_have_value("First")
    expect_stored(chat.page, "First", "Second")
    chat.click("Delete it")
    expect_stored(chat.page, "First")
    chat.click("Undo")
    expect_stored(chat.page, "First", "Second")
    chat.click("Switch to it")
    expect(chat.source).to_have_value("Second")


def test_the_newest_draft_opens_whatever_the_clocks_say(chat, visit, admin):
    ahead = visit(admin)
    ahead.add_init_script("{ const now = Date.now; Date.now = () => now() + 86_400_000 }")
    keep(EditorPage(ahead, "developer-chat"), "Older")
    keep(chat, "Newer")
    expect(new_tab(chat).source).to_have_value("Newer")


def test_a_failed_save_says_when_galley_is_back(chat):
    chat.page.context.set_offline(True)
    chat.source.fill("Typed offline")
    chat.click("Save version")
    banner = chat.page.locator("#trouble")
    expect(banner).to_contain_text("Not saved. Galley cannot be reached.")
    chat.page.context.set_offline(False)
    expect(banner).to_contain_text("Not saved. Galley is back, so save again.")
    chat.expect_draft_kept()
    chat.save()
    expect(banner).to_be_hidden()


def test_a_colleagues_change_to_a_scenario_is_shown_before_it_is_replaced(chat, api):
    slug = chat.page.locator("#choice .scenario").get_attribute("data-slug")
    chat.chip("Message").click()
    chat.page.locator("#choice [name=message]").fill("Mine")
    api.ok("PUT", f"scenarios/{slug}", {"message": "Theirs"})
    chat.page.get_by_text("Save as scenario").click()
    chat.click("Save scenario")
    expect(chat.page.locator("#scenario-clash")).to_contain_text("message: Theirs")
    expect(chat.toast).to_be_empty()
    chat.click("Save scenario")
    expect(chat.toast).to_contain_text("Saved the scenario")
    assert api.ok("GET", f"scenarios/{slug}")["message"] == "Mine"
