import json

from playwright.sync_api import expect

from editor.models import Task, Template


def upload(page, name, content):
    page.wait_for_load_state()  # Unlike a person, Playwright can give a file to a page that is not shown yet.
    page.locator("#plan").evaluate("plan => plan.replaceChildren()")
    page.get_by_label("File").set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def download(page, button):
    with page.expect_download() as started:
        page.get_by_text(button).click()
    return started.value.path().read_bytes()


def test_a_spreadsheet_is_planned_and_then_imported(page):
    page.goto("/t/demo/tasks/")
    page.get_by_role("link", name="Import", exact=True).click()
    page.wait_for_url("**/transfer/*")
    expect(page.locator("form[hx-post] option:checked")).to_have_text(["Not chosen"] * 3 + ["No"])
    upload(page, "tasks.csv", b"Title;Status;Owner\r\n=1+1;In Progress;x\r\n")
    expect(page.locator("#plan")).to_contain_text("names no project")
    page.get_by_label("Project").select_option("Storefront")
    expect(page.locator("#plan")).to_contain_text("The plan: 1 new")
    expect(page.locator("#plan")).to_contain_text("Owner")
    assert not Task.objects.filter(title="=1+1").exists()
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#plan")).to_contain_text("Imported: 1 new")
    assert Task.objects.get(title="=1+1").status == "in_progress"
    for button, name in [("Tasks as CSV", "tasks.csv"), ("Download the zip", "demo.zip")]:
        upload(page, name, download(page, button))
        expect(page.locator("#plan")).to_contain_text("The plan: 0 new, 0 changed")


def test_a_jinja_file_is_imported_with_its_options(page):
    page.goto("/t/demo/transfer/")
    page.get_by_label("trim_blocks").check()
    page.get_by_label("Publish the templates").select_option("To production")
    upload(page, "hello.j2", b"One\n{{ name | shout }}")
    expect(page.locator("#plan")).to_contain_text("hello.j2:2: ")
    upload(page, "hello.j2", b"{% if name %}\nHi {{ name }}{% endif %}")
    expect(page.locator("#plan")).to_contain_text("template hello: a prompt, from hello.j2")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#plan")).to_contain_text("Imported: 1 new")
    assert Template.objects.get(name="hello").latest.options == "trim_blocks"


def test_a_role_is_exported_with_what_is_galleys_own(page):
    page.goto("/t/demo/roles/support/")
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_role("dialog")).to_contain_text("loop")
    assert json.loads(download(page, "Download the JSON"))["system_prompt"].startswith("You are {{ agent.name }}")
