import threading
import time

from playwright.sync_api import expect

from tests.browser.editor_page import EditorPage
from tests.upstream import chat_stream


def test_a_hole_is_found_fixed_expected_and_published(page, write):
    write("house_style", "Be brief.")
    write(
        "developer-task",
        "{{ context.house_style }}\nDone when: {{ task.acceptance_criteria }}",
    )
    editor = EditorPage(page, "developer-task")
    editor.click("Coverage", "tab")
    hole = page.get_by_role("listitem").filter(has_text="task.acceptance_criteria is empty for 5 of 12 tasks")
    hole.get_by_role("button", name="Preview").click()
    expect(editor.preview.locator(".hole")).to_be_visible()

    editor.source.fill(editor.source.input_value().replace("criteria }}", 'criteria | default("you say so") }}'))
    expect(editor.preview).to_contain_text("Done when: you say so")
    editor.click("Coverage", "tab")
    expect(page.get_by_role("region", name="Coverage")).to_contain_text("None, in any case.")

    editor.click("Preview", "tab")
    editor.preview.get_by_text("Be brief.").select_text()
    editor.click("Expect…")
    expect(editor.dialog.get_by_label("Text", exact=True)).to_have_value("Be brief.")
    editor.click("Save")
    expect(page.get_by_role("region", name="Expectations")).to_contain_text("1 expectation met")

    editor.click("Publish…")
    expect(editor.dialog).to_contain_text("1 of 1 expectation fails")
    editor.dialog.get_by_label("Move it from v1 to v2").check()
    expect(editor.dialog).to_contain_text("developer-system (Developer): 3 of 3 scenarios render differently")
    expect(editor.dialog).to_contain_text("2 expectations are met")
    editor.click("Publish to production")
    expect(page.get_by_text("production: v3")).to_be_visible()


def test_a_run_streams_beside_production_and_stops(chat, api, server):
    upstream, hung_up = server.upstream, threading.Event()
    api.ok("POST", "endpoints", {"name": "Stand-in", "url": upstream.url, "model_names": ["small"]})

    def endless():
        try:
            for _ in range(600):
                yield chat_stream("more ")[0]
                time.sleep(0.05)
        except GeneratorExit:
            hung_up.set()

    def answer(request):
        return 200, endless() if request.json["messages"][-1]["content"] == "Typed" else chat_stream(
            "From ", "production"
        )

    upstream.answer = answer
    chat.source.fill("Typed")
    chat.click("Run", "tab")
    chat.page.get_by_label("Beside production").check()
    assert not upstream.requests
    chat.click("Run")
    expect(chat.page.get_by_role("region", name="Production")).to_contain_text("From production")
    expect(chat.page.get_by_role("region", name="Production")).to_contain_text("7 tokens in, 2 out")
    expect(chat.page.get_by_role("region", name="Your text")).to_contain_text("more more")
    chat.source.fill("{{ nope }}")
    expect(chat.problems).to_contain_text("1 error")
    chat.click("Stop")
    expect(chat.page.get_by_role("region", name="Your text")).to_contain_text("Stopped")
    assert hung_up.wait(10)


def test_a_real_renders_hole_reaches_the_overview(page, api, server):
    server.token = api.token
    server.call("POST", "render", {"template": "developer-chat"})
    for _ in range(50):
        page.reload()
        if page.get_by_text("Holes in production").count():
            break
        page.wait_for_timeout(200)
    expect(page.get_by_text("was empty in 1 render since yesterday").first).to_be_visible()


def test_a_holes_cases_are_listed_and_any_can_be_previewed(page, write):
    write("developer-task", "{{ task.title }}: {{ task.acceptance_criteria }}")
    editor = EditorPage(page, "developer-task")
    editor.click("Coverage", "tab")
    page.get_by_text("All 5 tasks").click()
    cases = page.locator(".cases li")
    expect(cases).to_have_count(5)
    title = cases.last.locator(".grow").text_content()
    cases.last.get_by_role("button", name="Preview").click()
    editor.expect_preview(f"{title}: ")


def test_an_expectation_that_the_saved_scenario_fails_is_not_saved_unseen(chat):
    chat.chip("Message").click()
    chat.page.locator("[name=message]").fill("Only in this preview")
    chat.press("Escape")
    chat.preview.get_by_text("Only in this preview").select_text()
    chat.click("Expect…")
    expect(chat.dialog).to_contain_text("The preview has changes that this scenario lacks")
    chat.click("Save")
    expect(chat.dialog).to_contain_text("must contain “Only in this preview”, but it does not")
    chat.dialog.get_by_label("Save it although it fails").check()
    chat.click("Save")
    expect(chat.page.get_by_role("region", name="Expectations")).to_contain_text("1 of 1 expectation fails")


def test_text_in_the_full_prompt_is_expected_of_its_own_template(chat, api):
    chat.click("Full prompt", "tab")
    full = chat.page.get_by_role("region", name="Full prompt")
    full.get_by_text("Write plainly").wait_for()
    full.press("ControlOrMeta+a")
    chat.click("Expect…")
    expect(chat.toast).to_contain_text("Select within one message")
    full.get_by_text("Write plainly").select_text()
    chat.click("Expect…")
    expect(chat.dialog).to_contain_text("New expectation of developer-system")
    chat.click("Save")
    expect(chat.dialog).to_be_hidden()

    block = EditorPage(chat.page, "house_style")
    block.source.fill("Ramble.")
    expect(chat.page.get_by_role("region", name="Expectations")).to_contain_text("developer-system must contain “Write")
