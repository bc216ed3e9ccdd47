import re

from playwright.sync_api import expect

from editor.models import Task


def import_chores(api):
    rows = (f"storefront,Chore {n},{'high' if n % 2 else 'low'},客服" for n in range(120))
    api.ok("POST", "import", {"files": {"chores.csv": "\n".join(["project,title,priority,tags", *rows])}})


def test_tasks_are_filtered_sorted_and_edited_without_losing_the_list(page, api):
    import_chores(api)
    page.goto("/t/demo/tasks/")
    page.locator("#filter-tags summary").click()
    page.get_by_label("Find a value of tags").fill("客")
    expect(page.locator("#filter-tags label")).to_have_text(["客服"])
    page.get_by_label("客服").check()
    page.locator("#filter-priority summary").click()
    page.get_by_label("High", exact=True).check()
    expect(page.get_by_role("link", name="Export 60")).to_be_visible()
    page.keyboard.press("Escape")
    page.locator("thead").get_by_role("link", name="Task").click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("tbody th").first).to_have_text("Chore 101")
    address = page.url
    page.get_by_role("link", name="Edit Chore 103").click()
    page.get_by_label("Status").select_option("done")
    page.get_by_role("button", name="Save").click()
    expect(page).to_have_url(re.compile(f"^{re.escape(address)}#"))
    expect(page.locator("tr:target")).to_contain_text("Done")
    expect(page.locator("#chosen-priority")).to_have_text("High")


def test_all_that_match_are_changed_and_a_range_is_deleted(page, api):
    import_chores(api)
    page.goto("/t/demo/tasks/?q=chore&priority=low&sort=name")
    page.get_by_label("All 60 that match").check()
    page.get_by_label("Tick Chore 0", exact=True).uncheck()
    expect(page.locator("output")).to_have_text("49 ticked")
    page.get_by_label("All 60 that match").check()
    page.get_by_role("button", name="Change or move…").click()
    page.locator("#dialog").get_by_label("Status").select_option("done")
    page.get_by_role("button", name="Change 60 tasks").click()
    expect(page.get_by_text("Changed 60 tasks.")).to_be_visible()

    page.get_by_label("Tick Chore 2", exact=True).click()
    page.get_by_label("Tick Chore 6", exact=True).click(modifiers=["Shift"])
    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("button", name="Delete 3 tasks").click()
    expect(page.locator("tbody th").nth(1)).to_have_text("Chore 8")
    assert Task.objects.filter(title__startswith="Chore", status="done").count() == 57
