from playwright.sync_api import expect

from editor.models import Level
from tests.browser.editor_page import EditorPage


def test_two_people_go_from_an_invitation_to_a_rollback(page, visit, join):
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Labels that need approval").fill("production")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Members").click()
    page.get_by_role("button", name="Make a link").click()

    guest = visit()
    guest.goto(page.locator("#invitation-link").inner_text())
    page.wait_for_url("**/members/")
    page.reload()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    guest.get_by_label("Username").fill("sample-guest")
    for field in guest.get_by_label("Password").all():
        field.fill("a sample passphrase")
    guest.get_by_role("button", name="Join").click()
    expect(guest.get_by_role("heading", name="Demo team")).to_be_visible()

    owners, guests = EditorPage(page, "developer-chat"), EditorPage(guest, "developer-chat")
    expect(guest.get_by_text("Also here: owner")).to_be_visible()
    original = owners.source.input_value()
    guests.source.fill(original.replace("A teammate asks", "The question"))
    owners.source.fill(original.replace("helping on", "working on"))
    owners.save()
    expect(guest.get_by_text("owner has saved a newer version, v2.")).to_be_visible()
    guests.click("Save version")
    expect(guests.dialog.locator("ins")).to_contain_text(["working", "The"])
    guests.click("Merge and save")
    expect(guests.toast).to_contain_text("Saved version 3")
    merged = original.replace("A teammate asks", "The question").replace("helping on", "working on")
    expect(guests.source).to_have_value(merged)

    owners.click("Bring it in")
    expect(owners.source).to_have_value(merged)

    guests.click("Publish…")
    guests.click("Ask for review")
    expect(guest.get_by_role("heading", level=1)).to_contain_text("Waiting")
    page.goto(guest.url)
    expect(page.get_by_text("No one can approve this")).to_be_visible()  # The owner's change is in it.
    page = visit(join(Level.PUBLISHER))
    page.get_by_role("link", name="Reviews 1").click()
    page.get_by_role("link", name="developer-chat v3 to production").click()
    page.get_by_label("Your comment").fill("Reads well.")
    page.get_by_role("button", name="Approve and publish").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Live")
    expect(page.get_by_text("Reads well.")).to_be_visible()
    guests.open()
    expect(guest.get_by_text("production: v3")).to_be_visible()

    page.get_by_role("button", name="Roll back to").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Rolled back")
    guests.open()
    expect(guest.get_by_text("production: v1")).to_be_visible()


def test_publishing_saves_first_and_takes_a_new_label(chat):
    chat.source.fill("Hello, {{ agent.name }}")
    chat.click("Changes", "tab")
    expect(chat.page.get_by_role("region", name="Changes")).to_contain_text("Hello, Builder")
    chat.click("Publish…")
    chat.page.get_by_label("A new label").fill("Canary")
    chat.press("Enter")
    chat.click("Publish to canary")
    expect(chat.page.get_by_text("canary: v2")).to_be_visible()
    expect(chat.page.get_by_text("production: v1")).to_be_visible()


def test_ctrl_k_leads_to_a_template_by_its_text(page):
    page.keyboard.press("ControlOrMeta+k")
    page.get_by_role("dialog").get_by_role("searchbox").press_sequentially("scheduled run")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("developer-cron")


def test_an_open_page_follows_a_colleagues_changes_and_says_when_it_cannot_check(page, api):
    editor = EditorPage(page, "developer-system")
    expect(page.locator("#counts")).to_have_text("None")
    api.publish("developer-system", "{{ context.house_style }}")
    api.ok("POST", "templates/house_style/versions", {"source": "{{ agent.nmae }}"})
    page.get_by_role("tab", name="Coverage").click()
    expect(page.locator("#counts")).to_contain_text("1 error")
    expect(page.locator("#status")).to_contain_text("production: v2")
    page.route("**/templates/**", lambda route: route.abort())
    editor.source.press("x")
    expect(page.get_by_text("Not checked")).to_be_visible()
    expect(page.locator("#coverage")).to_contain_text("cannot be reached")
    page.unroute("**/templates/**")
    expect(page.locator("#coverage")).to_contain_text("Rendered for")
    expect(page.get_by_text("Not checked")).to_be_hidden()
