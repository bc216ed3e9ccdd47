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
    expect(page.locator("#plan")).to_contain_text("Would publish")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#plan")).to_contain_text("Imported: 1 new")
    assert Template.objects.get(name="hello").latest.options == "trim_blocks"


def test_a_role_is_exported_with_what_is_galleys_own(page):
    page.goto("/t/demo/roles/support/")
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_role("dialog")).to_contain_text("loop")
    assert json.loads(download(page, "Download the JSON"))["system_prompt"].startswith("You are {{ agent.name }}")


def test_columns_and_words_are_mapped_in_view_and_a_corrected_file_is_read_again(page, tmp_path):
    page.set_viewport_size({"width": 1366, "height": 650})
    page.goto("/t/demo/transfer/?project=storefront")
    plan, file = page.locator("#plan"), tmp_path / "tasks.csv"
    for encoding, message in [("cp1252", "CSV UTF-8"), ("utf-8", "no column for a task's title")]:
        file.write_text("Titre;Statut;Points\nPayer;En cours;0,5\nLivrer le café;Done;3\n", encoding)
        page.get_by_label("File").set_input_files(file)
        expect(plan).to_contain_text(message)
    plan.get_by_label("Titre").select_option("Title")
    expect(plan).to_contain_text("Say what these words mean")
    plan.get_by_label("Statut").select_option("Status")
    plan.get_by_label("En cours").select_option("In progress")
    expect(plan.get_by_role("row", name="status En cours")).to_contain_text("You")
    plan.get_by_label("complexity 0,5").select_option("1")
    expect(plan.get_by_role("button", name="Import")).to_be_in_viewport()
    plan.get_by_role("button", name="Import").click()
    expect(plan).to_contain_text("Imported: 2 new")
    plan.get_by_label("En cours").select_option("Ready")
    expect(plan).to_contain_text("task payer: status “in_progress” → “ready”")
    expect(plan.get_by_role("row", name="0,5").first).to_contain_text("The team")
