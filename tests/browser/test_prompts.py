"""A prompt in the editor: its syntax, its inputs and its messages."""

import json

import pytest
from playwright.sync_api import expect

from editor.models import Scenario, Template
from editor.records.actions.changes import save_record
from tests.browser.editor_page import EditorPage


@pytest.fixture
def prompt(page, admin):
    """A new prompt, open on its example."""
    save_record(admin, Template(name="helper", kind="prompt"))
    return EditorPage(page, "helper")


def saved():
    return Template.objects.get(name="helper").latest


def test_a_new_team_publishes_the_example_without_meeting_a_record(visit, outsider, outside_api):
    page = visit(outsider)
    page.goto("/t/other/new/templates/")
    page.keyboard.type("helper\n")
    page.wait_for_url("**/templates/helper/")
    editor = EditorPage(page, "helper", team="other")
    assert page.locator("#choice summary:visible").all_inner_texts() == ["Scenario\nnone", "Save as scenario"]
    expect(editor.problems).to_contain_text("None")
    editor.value_of("product").fill("a kettle")
    expect(editor.preview.get_by_role("group", name="system message")).to_contain_text("about a kettle.")
    editor.click("Copy as JSON")
    editor.click("Use", "tab")
    editor.save()
    expect(page.locator("#use-curl")).to_contain_text('"product": "a kettle"')
    editor.click("Publish…")
    editor.click("Publish to production")
    expect(page.get_by_text("production: v1")).to_be_visible()
    values = {"product": "a kettle", "question": "Can I take it on a train?"}
    assert outside_api.render(template="helper", values=values)["messages"] == json.loads(editor.clipboard)


def test_a_pasted_prompt_gets_its_inputs_in_one_click_and_one_undo(prompt):
    prompt.source.fill("{{ task }} for {{ user.name }} in {{ project.name }}")
    prompt.click("Make them all inputs")
    expect(prompt.page.locator("#values code")).to_have_text(["task", "user"])
    expect(prompt.chip("Project")).to_be_visible()
    expect(prompt.chip("Agent")).to_be_hidden()
    prompt.press("ControlOrMeta+z")
    expect(prompt.page.locator("#values code")).to_have_count(0)
    prompt.press("ControlOrMeta+Shift+z")
    prompt.click("Remove them")
    prompt.value_of("user").fill('{"name": "Sam", "2": 1.0, "1": 12345678901234567890}')
    prompt.click("Keep as the example")
    prompt.expect_preview(" for Sam in ")
    prompt.click("Inputs", "tab")
    expect(prompt.input_row(0)).to_contain_text("It hides the variable task")
    prompt.save()
    user = {"examples": [{"name": "Sam", "2": 1.0, "1": 12345678901234567890}]}
    assert saved().inputs == json.dumps({"type": "object", "properties": {"task": {}, "user": user}}, indent=2)


def test_the_table_keeps_what_it_cannot_show_and_what_is_half_typed(page, write):
    tone = {"enum": ["calm", "keen"], "examples": ["calm", "keen"]}
    inputs = {"type": "object", "properties": {"tone": tone}, "additionalProperties": False}
    write("helper", "{{ tone }} {{ items }}", "prompt", syntax="jinja", inputs=json.dumps(inputs))
    editor = EditorPage(page, "helper")
    editor.click("Inputs", "tab")
    expect(editor.input_row(0)).to_contain_text("It also has enum")
    editor.click("Add an input")
    page.keyboard.type("items")
    row = editor.input_row(1)
    row.get_by_label("Type").select_option("List")
    row.get_by_label("Required").check()
    row.get_by_label("Example").fill("[1, ")
    expect(editor.problems).to_contain_text("An example does not fit the schema at $.items")
    editor.click("Save version")
    expect(page.get_by_role("alert")).to_contain_text("Not saved. Inputs: An example")

    editor.open()
    editor.click("Inputs", "tab")
    expect(row.get_by_label("Example")).to_have_value("[1, ")
    row.get_by_label("Example").fill("[1, true]")
    editor.expect_preview("calm [1, True]")
    editor.save()
    inputs["properties"]["items"] = {"type": "array", "examples": [[1, True]]}
    assert json.loads(saved().inputs) == inputs | {"required": ["items"]}


def test_settings_are_unsaved_work_like_the_text(chat):
    chat.source.fill("{% if true %}\nYes{% endif %}\n")
    chat.save()
    syntax = chat.page.get_by_role("combobox", name="Syntax")
    syntax.select_option("Jinja")
    chat.expect_preview("\nYes")
    chat.page.get_by_text("Whitespace").click()
    chat.page.get_by_label("trim_blocks").check()
    chat.expect_preview("Yes")
    chat.expect_draft_kept()
    chat.page.evaluate("sessionStorage.clear()")
    chat.open()
    chat.expect_preview("Yes")
    chat.click("Discard")
    expect(syntax).to_have_value("galley")
    chat.press("ControlOrMeta+z")
    chat.save("Saved version 3")
    latest = Template.objects.get(name="developer-chat").latest
    assert (latest.syntax, latest.options) == ("jinja", "trim_blocks")


@pytest.mark.parametrize(
    ("typed", "fix", "shown"),
    [
        ("{% set word = 'Yes' %}{{ word }}", "Use Jinja syntax", "Yes"),
        ("{{#if vip}}Dear {{name}}{{else}}Hello{{/if}}", "Convert", "Hello"),
    ],
)
def test_a_fix_that_switches_the_syntax_is_one_step_to_undo_and_redo(chat, typed, fix, shown):
    def work():
        return chat.page.evaluate("[source.value, syntax.value, inputs.value]")

    chat.source.fill(typed)
    chat.problems.get_by_role("button", name=fix, exact=True).first.click()
    chat.expect_preview(shown)
    fixed = work()
    chat.press("ControlOrMeta+z")
    assert work() == [typed, "galley", ""]
    chat.press("ControlOrMeta+Shift+z")
    assert (work(), fixed[1], "vip" in fixed[2]) == (fixed, "jinja", fix == "Convert")


def test_a_draft_that_an_older_release_kept_in_the_browser_opens(chat):
    chat.page.evaluate("""() => {
        const draft = {key: "old", source: "Kept", config: "", base_version: 1, typed_at: 5};
        localStorage[`${JSON.parse(state.textContent).storageKey}:old`] = JSON.stringify(draft);
    }""")
    chat.open()
    chat.expect_preview("Kept")
    chat.save("Saved version 2")
    latest = Template.objects.get(name="developer-chat").latest
    assert (latest.syntax, latest.inputs) == ("galley", "")


def test_values_are_left_out_saved_as_a_scenario_and_expected(prompt):
    prompt.page.get_by_label("Send question").uncheck()
    expect(prompt.page.locator("#notices")).to_contain_text("helper requires question")
    prompt.value_of("question").fill("Does it rust?")
    expect(prompt.page.locator("#notices")).to_be_empty()
    prompt.page.get_by_text("Save as scenario").click()
    prompt.page.get_by_label("Scenario name").fill("Rust")
    prompt.click("Save scenario")
    expect(prompt.toast).to_contain_text("Saved the scenario")
    assert json.loads(Scenario.objects.get(name="Rust").inputs) == {"question": "Does it rust?"}
    prompt.preview.get_by_text("Does it rust?").select_text()
    prompt.click("Expect…")
    prompt.click("Save")
    expect(prompt.page.get_by_role("region", name="Expectations")).to_contain_text("1 expectation met")
    prompt.click("Reset")
    expect(prompt.value_of("question")).to_have_value("Can I take it on a train?")
