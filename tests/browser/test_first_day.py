import re

from playwright.sync_api import expect


def test_an_empty_team_leads_from_nothing_to_a_published_prompt_in_eight_clicks(visit, outsider):
    page, clicks = visit(outsider), []

    def click(name, role="button"):
        clicks.append(name)
        page.get_by_role(role, name=name, exact=True).click()

    click("Write a prompt", "link")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    page.keyboard.type("greeter")
    click("Save")
    page.get_by_label("Template", exact=True).clear()
    for number, text in enumerate(["Hello at {{ global.timestamp }}", " Be kind."], 1):
        page.get_by_label("Template", exact=True).press_sequentially(text)
        expect(page.get_by_role("region", name="Preview")).to_contain_text("Hello at 20")
        click("Save version")
        expect(page.locator("#toasts")).to_contain_text(f"Saved version {number}")
    click("History", "link")
    click("Compare")
    expect(page.locator("ins")).to_have_text("Be kind.")
    click("Publish v2…")
    click("Publish to production")
    expect(page.locator("#toasts")).to_contain_text("Published greeter v2")
    assert len(clicks) == 8


def test_a_new_team_publishes_a_prompt_with_two_inputs_and_is_offered_no_record(visit, outsider):
    page = visit(outsider)

    def expect_no_record():
        offered = page.locator(":is(a, button, summary, th):visible")
        expect(offered.filter(has_text=re.compile(r"\b(project|role|agent)s?\b", re.IGNORECASE))).to_have_count(0)

    expect_no_record()
    page.get_by_role("link", name="Write a prompt").click()
    page.get_by_label("Name", exact=True).fill("greeter")
    expect_no_record()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#values").get_by_role("textbox")).to_have_count(2)
    expect_no_record()
    page.get_by_role("button", name="Publish…").click()
    expect(page.get_by_role("button", name="Publish to production")).to_be_visible()
    expect_no_record()
    page.get_by_role("button", name="Publish to production").click()
    expect(page.locator("#toasts")).to_contain_text("Published greeter v1")
    expect_no_record()


def test_the_records_that_a_team_lacks_are_folded_away_until_it_has_one(visit, outsider, outside_api):
    page = visit(outsider)
    sidebar = page.get_by_role("navigation", name="Galley")
    projects, roles = (sidebar.get_by_role("link", name=name) for name in ("Projects", "Roles"))
    expect(projects).to_be_hidden()
    sidebar.get_by_role("link", name="Reviews").focus()
    for key in ("Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(projects).to_have_attribute("aria-current", "page")
    outside_api.ok("PUT", "projects/shop", {"name": "Shop"})
    page.reload()
    expect(projects).to_be_visible()
    expect(roles).to_be_hidden()
    sidebar.get_by_text("More records").click()
    expect(roles).to_be_visible()
