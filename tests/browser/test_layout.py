"""The editor's parts stay in their places and in view."""

from playwright.sync_api import expect


def test_the_first_keystroke_moves_nothing_at_any_width(chat):
    def places():
        found = []
        for width in (390, 768, *range(1000, 1500, 40)):
            chat.page.set_viewport_size({"width": width, "height": 720})
            found.append(chat.source.bounding_box())
        return found

    before = places()
    chat.type("a")
    chat.expect_draft_kept()
    assert places() == before


def test_copy_stays_beside_the_tabs_and_manage_on_the_screen(chat):
    chat.click("Full prompt", "tab")
    for width in (1280, 1000, 390):
        chat.page.set_viewport_size({"width": width, "height": 720})
        tabs = chat.page.get_by_role("tablist", name="Result").bounding_box()
        assert chat.page.get_by_role("button", name="Copy as JSON").bounding_box()["y"] < tabs["y"] + tabs["height"]
        assert chat.page.evaluate("views.scrollWidth <= views.clientWidth"), width
    chat.page.get_by_text("Manage").click()
    expect(chat.page.get_by_role("link", name="Duplicate")).to_be_in_viewport(ratio=1)


def test_more_leaves_the_preview_in_view_marks_a_bad_value_and_leaves_one_out(chat):
    chat.source.fill("[{{ headers.x-locale }}]")
    chat.chip("More").click()
    locale, customer = (
        chat.page.get_by_label(name, exact=True) for name in ("headers.x-locale", "contextVariable.customer")
    )
    locale.fill("fr")
    chat.press("Enter", "!")
    chat.expect_preview("[fr!]")
    drawer = chat.page.locator("#more > div").bounding_box()
    assert drawer["y"] + drawer["height"] <= chat.preview.bounding_box()["y"]

    customer.fill("{")
    expect(customer).to_have_attribute("aria-invalid", "true")
    customer.fill("")
    expect(chat.page.locator("#choice [aria-invalid]")).to_have_count(0)

    sends = chat.page.get_by_label("Send headers.x-locale")
    sends.uncheck()
    chat.expect_preview("[]")
    chat.chip("Agent").click()
    with chat.page.expect_response(lambda reply: "picked=" in (reply.request.post_data or "")):
        chat.page.locator("[data-picker=agent] .options button").last.click()
    expect(sends).to_be_visible()
    expect(sends).not_to_be_checked()
    locale.fill("de")
    chat.expect_preview("[de]")
    expect(sends).to_be_checked()
