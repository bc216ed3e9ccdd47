from playwright.sync_api import expect

from editor.models import Level, Team
from editor.publishing.actions import publish
from tests.browser.editor_page import EditorPage

HISTORY = "/t/demo/templates/bot/history/"


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def badge(page):
    return page.get_by_role("link", name="Reviews").first.locator("small")


def click_number(line):
    line.click(position={"x": 30, "y": 10})


def test_three_people_go_from_a_request_to_a_rollback(visit, join, admin, api, write):
    first = write("bot", "Hello.\n{{ context.rules }}", "chat_task"), write("rules", "Be kind.", "text_block")
    publish(admin, "production", {template: template.latest for template in first})
    Team.objects.update(reviewed_labels=["staging", "production"])
    editor = join(Level.EDITOR)
    writer, reviewer, lead = (visit(each) for each in (editor, join(Level.PUBLISHER), admin))

    def served(label="production"):
        return api.render(template="bot", label=label)["text"]

    def expect_turns(*badges):
        for page, count in zip((writer, reviewer, lead), badges, strict=True):
            page.goto("/t/demo/releases/")
            expect(badge(page)).to_have_text(count)

    # The request.
    write("rules", "Be brief.", by=editor)
    bot = EditorPage(writer, "bot")
    bot.source.fill("Hello.\nShout!\n{{ context.rules }}")
    bot.click("Publish…")
    bot.dialog.get_by_label("staging").check()
    expect(bot.dialog.locator("[name=shown_for]")).to_have_value("staging")
    bot.dialog.get_by_label("Move it from v1 to v2").check()
    expect(bot.dialog).to_contain_text("Be brief.")
    bot.dialog.get_by_label("Release note").fill("Livelier")
    bot.click("Ask for review")
    expect(writer.locator("main")).to_contain_text("v2 by sample-editor: “Livelier”")
    review = writer.url
    expect_turns("", "1", "1")
    expect(reviewer.locator("main")).to_contain_text("bot v2 and rules v2 to staging Waiting for you")
    expect(writer.locator("main")).to_contain_text("Waiting for review")

    # The objection, on a line.
    with reviewer.expect_response("**/seen/*/"):
        reviewer.goto(review)
    click_number(reviewer.locator("[data-new] .line", has_text="Shout!"))
    reviewer.keyboard.type("Too loud")
    reviewer.reload()
    click_number(reviewer.locator("[data-new] .line", has_text="Shout!"))
    click(reviewer, "Side by side", "link")
    expect(reviewer.locator(".pair + form").get_by_label("Your comment")).to_have_value("Too loud")
    click(reviewer, "Ask for changes")
    expect(reviewer.locator("main")).to_contain_text("It is now up to sample-editor.")
    expect_turns("1", "", "")
    expect(lead.locator("main")).to_contain_text("Changes requested")
    writer.goto(review)
    expect(writer.locator(".line:has-text('Shout!') + .remark")).to_contain_text("Too loud")

    # The revision.
    bot.open()
    expect(writer.locator("#labels")).to_contain_text("Changes requested")
    bot.source.fill("Hello.\nSmile.\n{{ context.rules }}")
    bot.save()
    writer.goto(review)
    click(writer, "Update to v3…")
    click(writer, "Update the review")
    expect(writer.get_by_role("heading", level=1)).to_contain_text("bot v3 and rules v2 to staging")
    expect_turns("", "1", "1")

    # The approval.
    reviewer.goto(review)
    expect(reviewer.locator("#since .line.del")).to_have_text("Shout!")
    expect(reviewer.locator("#conversation")).to_contain_text("line 2 (changed since)")
    click(reviewer, "Approve and publish")
    expect(reviewer.get_by_role("heading", level=1)).to_contain_text("Live")
    assert (served("staging"), served()) == ("Hello.\nSmile.\nBe brief.", "Hello.\nBe kind.")
    expect_turns("", "", "")

    # The promotion, with a draft of the block that must stay behind.
    write("rules", "Half-written", by=editor)
    reviewer.goto(HISTORY)
    click(reviewer, "Promote staging…")
    expect(reviewer.get_by_role("dialog")).to_contain_text("This is the set that runs at staging.")
    click(reviewer, "Ask for review")
    expect(reviewer.locator("main")).to_contain_text(f"Waiting for {admin}.")
    expect_turns("", "", "1")
    click(lead, "bot v3 and rules v2 to production", "link")
    click(lead, "Approve and publish")
    expect(lead.get_by_role("heading", level=1)).to_contain_text("Live")
    assert served() == served("staging")
    writer.goto(HISTORY)
    expect(writer.locator("section li", has_text="bot v1 and rules v1 to production")).to_contain_text("Replaced")
    expect(writer.get_by_role("button", name="Roll back")).to_have_count(0)

    # The rollback.
    reviewer.goto(HISTORY)
    click(reviewer, "Roll back to bot v1, rules v1")
    expect(reviewer.locator("#toasts")).to_contain_text("Rolled back production to bot v1, rules v1.")
    assert served() == "Hello.\nBe kind."
    for page in (writer, lead):
        page.goto(HISTORY)
        expect(page.locator("main")).to_contain_text("Rolled back to bot v1, rules v1 by sample-publisher")
        expect(page.locator("section li", has_text="bot v1 and rules v1 to production").locator(".pill")).to_have_text(
            "Live"
        )
