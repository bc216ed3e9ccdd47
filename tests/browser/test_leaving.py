from playwright.sync_api import expect

from editor.models import Level, Token
from tests.operations.test_conversations import eventually


def test_production_goes_on_when_the_admin_who_made_its_token_is_removed(page, visit, join, server):
    hers = visit(join(Level.ADMIN, "ann"))
    hers.goto("/t/demo/tokens/")
    hers.get_by_label("Name", exact=True).fill("Shop")
    hers.get_by_label("Service token").uncheck()
    hers.get_by_role("button", name="Make the token").click()
    server.token = hers.locator("#secret").inner_text()
    assert server.call("GET", "bundle")[0] == 200
    eventually(Token.objects.filter(last_used_at__isnull=False).exists)

    page.goto("/t/demo/members/")
    page.get_by_role("link", name="Remove ann").click()
    shop = page.get_by_role("group", name="Shop")
    expect(shop.locator("time")).to_be_visible()
    shop.get_by_label("Keep it at the viewer level").check()
    page.get_by_role("button", name="Remove ann").click()
    expect(page.locator("#toasts")).to_contain_text("ann is no longer in")
    assert server.call("GET", "bundle")[0] == 200


def test_an_owner_with_no_password_is_asked_before_signing_out(page):
    page.goto("/account/")
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("button", name="Sign out").click()
    assert "You have no password" in asked.value.message
    page.reload()
    expect(page.get_by_role("heading", name="Account")).to_be_visible()
