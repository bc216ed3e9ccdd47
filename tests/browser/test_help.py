"""Highlighting, problems, completion and the pickers."""

import json

import pytest
from playwright.sync_api import expect

from editor.models import Project, Task
from tests.browser.editor_page import EditorPage, expect_painted


def test_a_newcomer_sees_why_a_branch_is_out_of_scope(page):
    page.get_by_role("link", name="developer-chat").first.click()
    page.get_by_label("Template").press("ControlOrMeta+End")
    page.keyboard.type("{{ git.branch }}")
    expect_painted(page, "out-of-scope", "git.branch")
    expect(page.get_by_role("region", name="Problems")).to_contain_text("It works in task and gate templates.")
    expect(page.get_by_role("region", name="Preview")).to_contain_text("You are Builder, helping on Storefront.")


def test_four_kinds_of_variable_differ_by_more_than_colour(chat):
    chat.source.fill("{{ agent.name }} {{ nope }} {{ git.branch }} {{ message }}")
    names = {"variable": "agent.name", "unknown": "nope", "out-of-scope": "git.branch", "legacy": "message"}
    for look, name in names.items():
        expect_painted(chat.page, look, name)
    lines = chat.page.evaluate(
        """looks => looks.map(look => getComputedStyle(mirror.firstChild, `::highlight(${look})`))
            .map(style => style.textDecorationLine + style.textDecorationStyle)""",
        list(names),
    )
    assert len(set(lines)) == 4


def test_the_pointer_or_a_resting_caret_explains_a_variable(chat):
    chat.source.fill("🚀\n🚀 {{ project.name }} {{ git.branch }}")
    tip = chat.page.get_by_role("tooltip")
    expect_painted(chat.page, "variable", "project.name")
    box = chat.page.locator("#mirror > div").last.bounding_box()
    chat.page.mouse.move(box["x"] + 90, box["y"] + 10)
    expect(tip).to_contain_text("Storefront")
    chat.press(*["ArrowLeft"] * 5)
    expect(tip).to_contain_text("always empty in a chat template")


def test_a_problem_is_jumped_to_fixed_and_undone(chat):
    chat.source.fill("🚀🚀 {{ project.descripton }}")
    chat.problems.get_by_text("There is no variable").click()
    assert chat.selected == "project.descripton"
    chat.click("Use project.description")
    expect(chat.source).to_have_value("🚀🚀 {{ project.description }}")
    expect(chat.problems).to_contain_text("None")
    chat.press("ControlOrMeta+z")
    expect(chat.source).to_have_value("🚀🚀 {{ project.descripton }}")


def test_a_fix_from_an_older_reply_lands_in_the_right_place(chat):
    chat.source.fill("{{ message }}")
    expect(chat.problems).to_contain_text("Use chat.message")
    chat.page.route("**/preview/", lambda route: route.abort())
    chat.press("Home")
    chat.type("Asked: ")
    chat.click("Use chat.message")
    expect(chat.source).to_have_value("Asked: {{ chat.message }}")


def test_an_unknown_name_is_declared_without_leaving_the_page(chat):
    chat.source.fill("Ticket {{ ticket_number }}")
    chat.click("Declare it as a team variable")
    chat.dialog.get_by_label("Schema").fill("{")
    chat.dialog.get_by_label("Sample").fill("T-1")
    chat.click("Save")
    expect(chat.dialog).to_contain_text("This is not JSON")
    chat.dialog.get_by_label("Schema").fill("")
    chat.click("Save")
    chat.expect_preview("Ticket T-1")
    expect(chat.problems).to_contain_text("None")
    chat.chip("More").click()
    expect(chat.page.get_by_label("ticket_number", exact=True)).to_be_visible()


def test_completion_by_keyboard_and_mouse(chat):
    options = chat.page.get_by_role("listbox").get_by_role("option")
    chat.source.fill("🚀")
    chat.type("{{role")
    expect(options).to_have_text(
        ["role_local.nameDeveloper", "role_local.descriptionWrites and tests the code, and answers questions about it."]
    )
    chat.press("ArrowDown", "ArrowUp", "Enter")
    expect(chat.source).to_have_value("🚀{{ role_local.name }}")

    chat.source.fill("")
    chat.type("{% fo")
    expect(options.first).to_contain_text("for")
    chat.press("Tab")
    chat.type("doc in project.doc")
    options.filter(has_text="project.documents").click()
    chat.type("{{ doc.")
    expect(options.filter(has_text="doc.name")).to_be_visible()
    chat.type("name |up")
    options.filter(has_text="upper").click()
    chat.type("{%")
    options.filter(has_text="endfor").click()
    expect(chat.source).to_have_value("{% for doc in project.documents %}{{ doc.name | upper }}{% endfor %}")
    chat.expect_preview("ARCHITECTURECONVENTIONS")


def test_completion_leaves_a_condition_and_a_bracket_open(chat):
    chat.source.fill("")
    for typed in ("{% if agent.mo", '!= "" %}{{ nope | defa', "agent.na"):
        chat.type(typed)
        expect(chat.page.get_by_role("listbox").get_by_role("option", selected=True)).to_contain_text(
            typed.rpartition(" ")[2]
        )
        chat.press("Enter")
    chat.type(") }}{% endif %}")
    chat.expect_preview("Builder")


def test_escape_closes_completion_and_enter_is_a_line_end_again(chat):
    chat.source.fill("")
    chat.type("{{ ")
    expect(chat.page.get_by_role("listbox")).to_be_visible()
    chat.press("Escape", "Enter")
    expect(chat.source).to_have_value("{{ \n")


def test_the_variables_panel_inserts_at_the_caret(chat):
    chat.source.fill("ab")
    chat.press("ArrowLeft")
    chat.click("Variables", "tab")
    chat.page.get_by_label("Filter the variables").fill("agent.model")
    expect(chat.page.locator("#variables button:visible")).to_contain_text(["sample-large"])
    chat.page.locator("#variables button:visible").click()
    chat.expect_preview("asample-largeb")


def test_a_click_in_the_preview_selects_its_tag(chat):
    chat.source.fill("🚀 {{ agent.name }} {{ nope }}")
    chat.expect_preview("🚀 Builder ")
    chat.preview.locator(".value").click()
    assert chat.selected == "{{ agent.name }}"
    chat.preview.locator(".hole").click()
    assert chat.selected == "{{ nope }}"


def test_one_task_of_ten_thousand_is_picked_remembered_and_saved(page, team):
    project = Project.objects.get(slug="storefront")
    Task.objects.bulk_create(Task(team=team, project=project, title=f"Chore {n}", slug=f"c{n}") for n in range(10_000))
    editor = EditorPage(page, "developer-task")
    editor.chip("Task").click()
    page.get_by_role("searchbox").press_sequentially("chore 7351")
    editor.press("Enter")
    expect(editor.preview).to_contain_text("Storefront: Chore 7351")
    editor.open()
    expect(editor.preview).to_contain_text("Storefront: Chore 7351")
    page.get_by_text("Save as scenario").click()
    page.get_by_label("Scenario name").fill("A chore")
    editor.press("Enter")
    expect(editor.chip("Scenario")).to_contain_text("A chore")
    editor.chip("Scenario").click()
    editor.click("Discount bug")
    expect(editor.preview).to_contain_text("Discount codes")


def test_the_message_is_live_and_the_full_prompt_copies_as_messages(chat):
    chat.source.fill("Q: {{ chat.message }}")
    chat.chip("Message").click()
    chat.page.get_by_label("Message").fill("Is it live?")
    chat.expect_preview("Q: Is it live?")
    chat.click("Full prompt", "tab")
    expect(chat.page.get_by_role("region", name="Full prompt")).to_contain_text("Q: Is it live?")
    chat.click("Copy as JSON")
    messages = json.loads(chat.clipboard)
    assert [message["role"] for message in messages] == ["system", "developer", "user"]
    assert messages[-1]["content"] == "Q: Is it live?"


def test_the_page_loads_little_script_and_none_from_elsewhere(chat, server):
    loaded = chat.page.evaluate("performance.getEntriesByType('resource').map(r => [r.name, r.decodedBodySize])")
    assert all(url.startswith(server.url) for url, _ in loaded)
    # The target in docs/performance.md: a thirtieth of the lighter peer's.
    assert 50_000 < sum(size for url, size in loaded if url.endswith(".js")) < 5_482_000 / 30


@pytest.mark.parametrize(
    ("before", "typed", "after", "result"),
    [
        ("{{ pro", "j", "ect.name }}", "{{ project.name }}"),
        ("{{ ag", "e", ".model }}", "{{ agent.model }}"),
        ("{{ headers.", "x", "-locale }}", "{{ headers.x-locale }}"),
        ("{{ agent.name | ", "trun", "(5) }}", "{{ agent.name | truncate(5) }}"),
        ("{{ ", "agent.mo", "del of mine", "{{ agent.model }}del of mine"),
    ],
)
def test_completion_inside_a_tag_replaces_the_whole_name(chat, before, typed, after, result):
    chat.source.fill(before + after)
    chat.press(*["ArrowLeft"] * len(after))
    chat.page.keyboard.type(typed)
    expect(chat.page.get_by_role("listbox")).to_be_visible()
    chat.press("Enter")
    expect(chat.source).to_have_value(result)
