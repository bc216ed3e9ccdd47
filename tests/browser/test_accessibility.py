from importlib.resources import files

import pytest
from playwright.sync_api import expect

from editor.accounts.actions.members import invite
from editor.models import Agent, Level, Project, Role, Scenario, Skill, Team, Template
from editor.publishing.actions import request_review
from editor.records.actions.changes import save_record
from tests.browser.editor_page import EditorPage
from tests.browser.tour import OF_THE_DEMO, OUTSIDE, WITHOUT_RECORDS

AXE = files("axe_playwright_python").joinpath("axe.min.js").read_text(encoding="utf-8")


def violations(page):
    page.wait_for_function("() => !document.querySelector('.htmx-request')")
    found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']}).then(result => result.violations)")
    return [f"{page.url} {each['id']}: {each['nodes'][0]['html'][:200]!r}" for each in found]


@pytest.fixture
def page(page):
    page.add_init_script(AXE)
    return page


def test_axe_finds_nothing_on_any_page(page, admin, editor, write):
    template = write("developer-chat", "New", by=editor)
    review = request_review(editor, "production", {template: template.latest})
    own = [*WITHOUT_RECORDS, *OF_THE_DEMO, f"releases/{review.pk}/", f"activity/{admin.team.activity.first().pk}/"]
    found = []
    for number, url in enumerate(
        [*(f"/t/demo/{path}" for path in own), *OUTSIDE, f"/join/{invite(admin, Level.VIEWER)}/"]
    ):
        page.emulate_media(color_scheme="dark" if number % 2 else "light")
        page.goto(url)
        found += violations(page)
    assert not found, "\n".join(found)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_the_editors_tabs_and_dialogs(page, scheme):
    page.emulate_media(color_scheme=scheme)
    editor = EditorPage(page, "developer-task")
    editor.type("{{ nope }} {{ chat.message }} {{ ")
    expect(page.get_by_role("listbox")).to_be_visible()
    found = violations(page)
    tabs = {"Variables": "task.title", "Use": "GALLEY_TOKEN", "Full prompt": "You are Builder", "Changes": "Rendered"}
    for tab, shows in (tabs | {"Coverage": "Empty variables", "Run": "Ollama"}).items():
        editor.click(tab, "tab")
        expect(page.get_by_role("tabpanel").filter(has_text=shows).last).to_be_visible()
        found += violations(page)
    for opener in ("Publish…", "Expect…", "Search Ctrl K"):
        editor.click(opener)
        expect(editor.dialog).to_be_visible()
        found += violations(page)
        editor.press("Escape")
    assert not found, "\n".join(found)


def test_axe_finds_nothing_in_a_prompts_inputs_and_messages(page, admin):
    save_record(admin, Template(name="helper", kind="prompt"))
    editor = EditorPage(page, "helper")
    editor.source.fill(editor.source.input_value().replace("{{ question }}", "{{ one }} {{ two }}"))
    editor.value_of("product").fill("a kettle")
    editor.click("Inputs", "tab")
    page.get_by_text("Whitespace").click()
    expect(editor.preview).to_contain_text("a kettle")
    found = []
    for scheme, width in (("light", 1280), ("dark", 390)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        found += violations(page)
        page.get_by_text("As JSON Schema").click()
    assert not found, "\n".join(found)


def test_the_question_mark_lists_the_shortcuts_except_while_typing(chat):
    chat.type("?")
    expect(chat.dialog).to_be_hidden()
    chat.source.blur()
    chat.press("?")
    expect(chat.dialog).to_contain_text("Save a version")


def test_a_problem_is_fixed_by_keyboard_alone(chat):
    chat.source.fill("{{ message }}")
    expect(chat.problems).to_contain_text("Use chat.message")
    chat.press("Tab", "Tab", "Enter")
    expect(chat.source).to_have_value("{{ chat.message }}")
    expect(chat.source).to_be_focused()


def test_no_page_is_wider_than_a_phone_even_with_long_names(page, team):
    for model in (Team, Project, Role, Agent, Scenario, Skill):
        model.objects.update(name="Unbroken" * 20)
    page.set_viewport_size({"width": 390, "height": 800})
    too_wide = []
    for path in ("", "activity/", "tasks/", "reference/", *OF_THE_DEMO):
        page.goto(f"/t/demo/{path}")
        too_wide += [path] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
    assert too_wide == []
    page.get_by_role("button", name="Menu").click()
    expect(page.get_by_role("link", name="Members")).to_be_visible()
