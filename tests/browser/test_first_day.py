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
