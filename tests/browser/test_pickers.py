"""Keys act on the matches for what was typed, however slowly those come."""

import pytest
from playwright.sync_api import expect

from tests.browser.network import held_back

SEARCHES = "**/pick/tasks/**"


@pytest.fixture
def picker(page):
    page.goto("/t/demo/new/scenarios/")
    return page.locator(".picker[data-name=task]")


@pytest.fixture
def box(picker):
    """The search box of an open picker, which shows all tasks."""
    picker.locator("summary").click()
    expect(picker).to_contain_text("Discount codes")
    return picker.get_by_role("searchbox")


def test_keys_that_come_before_the_picker_has_seen_itself_open(picker):
    picker.evaluate("""picker => {
        picker.open = true;
        const box = picker.querySelector("[type=search]");
        box.value = "refund timing";
        box.dispatchEvent(new Event("input", {bubbles: true}));
        box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
    }""")
    expect(picker.locator("summary")).to_contain_text("Explain refund timing")


def test_an_arrow_goes_to_the_new_matches(page, picker, box):
    with held_back(page, SEARCHES):
        box.fill("refund timing")
        box.press("ArrowDown")
    expect(picker.get_by_role("button", name="Explain refund timing")).to_be_focused()


def test_enter_picks_nothing_while_the_search_fails(page, picker, box):
    page.route(SEARCHES, lambda route: route.abort())
    box.fill("refund timing")
    box.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("cannot be reached")
    expect(picker.locator("summary b")).to_have_text("none")
    page.unroute(SEARCHES)
    box.press("Enter")
    expect(picker.locator("summary")).to_contain_text("Explain refund timing")


def test_typing_on_takes_back_an_enter_that_still_waits(page, picker, box):
    with held_back(page, SEARCHES):
        box.fill("refund")
        box.press("Enter")
        box.press_sequentially(" timing")
    expect(picker.locator(".options button")).to_have_text(["Explain refund timing Help centre", "None"])
    expect(picker.locator("summary b")).to_have_text("none")


def test_a_swap_copies_no_inline_style_from_the_field_that_it_replaces(chat):
    """Browser extensions and screenshot tools style fields. The content policy refuses a copy, and `visit` fails."""
    chat.page.locator("#id_message").evaluate("field => { field.style.caretColor = 'red' }")
    chat.chip("Agent").click()
    chat.page.locator("#choice .picker[open] button").last.click()
    expect(chat.page.locator("#id_message[style]")).to_have_count(0)
