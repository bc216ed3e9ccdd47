import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from editor.models import Agent, Skill, Template
from tests.browser.network import held_back


def test_a_list_is_searched_while_typing(page):
    page.goto("/t/demo/tasks/")
    page.get_by_role("searchbox").press_sequentially("double click")
    expect(page.locator("tbody th")).to_have_text(["A double click on Pay charges twice"])
    page.reload()
    expect(page.locator("tbody th")).to_have_count(1)


def test_a_tag_in_a_skill_is_warned_of_while_typing(page):
    page.goto("/t/demo/new/skills/")
    page.get_by_label("Instructions").fill("Read {{ task.title }}")
    expect(page.get_by_text("never expanded")).to_be_visible()


def test_a_scenario_is_made_with_the_pickers(page):
    page.goto("/t/demo/projects/help-centre/")
    page.get_by_role("link", name="New scenario").click()
    page.get_by_label("Name", exact=True).fill("Timing")
    page.locator("#id_task").click()
    page.get_by_role("button", name="Explain refund timing").click()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".facts")).to_contain_text("ProjectHelp centreTaskExplain refund timing")


def test_long_lists_in_a_form_are_searched(page, team):
    Agent.objects.filter(slug="checker").update(role=None)  # A role in use takes only published templates.
    for number in range(20):
        Skill.objects.create(team=team, slug=f"s{number}", name=f"Skill {number}")
        Template.objects.create(team=team, name=f"chat-{number}", kind="chat_task")
    for url, field, search in [("agents/builder", "skills", "skill 17"), ("roles/reviewer", "chat_task", "17")]:
        page.goto(f"/t/demo/{url}/edit/")
        page.locator(f"#id_{field}").click()
        page.get_by_role("searchbox").fill(search)
        page.keyboard.press("Enter")
        expect(page.get_by_role("searchbox")).to_be_hidden()
        page.get_by_role("button", name="Save").click()
        page.wait_for_url(f"**/{url}/")
    expect(page.get_by_role("link", name="chat-17")).to_be_visible()
    assert [skill.name for skill in Agent.objects.get(slug="builder").skills.all()] == ["Commit messages", "Skill 17"]


def test_a_page_takes_no_click_before_its_scripts_can_hear_it(page):
    with held_back(page, "**/common/overlays.js"):
        page.goto("/t/demo/roles/support/", wait_until="commit")
        with pytest.raises(PlaywrightTimeout):
            page.get_by_role("button", name="Export").click(timeout=1500)
    page.get_by_role("button", name="Export").click()
    expect(page.get_by_role("dialog")).to_be_visible()
