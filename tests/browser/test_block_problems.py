from playwright.sync_api import expect

from tests.browser.editor_page import EditorPage


def test_a_blocks_problem_opens_it_at_its_place_even_in_a_draft(page, write):
    source = "😀 agent.nmae\n" * 80 + "😀 {{ agent.nmae }}\nEnd."
    write("house_style", source)
    for above in ("", "x\n"):
        if above:
            block = EditorPage(page, "house_style")
            block.source.fill(above + source)
            block.expect_draft_kept()
        editor = EditorPage(page, "developer-system")
        editor.problems.get_by_role("link", name="house_style 81:6").click()
        expect(page.get_by_role("heading", name="house_style")).to_be_visible()
        expect(editor.source).to_be_focused()
        assert editor.selected == "agent.nmae"
        assert editor.source.evaluate("box => box.value.slice(box.selectionEnd)") == " }}\nEnd."
        assert editor.source.evaluate("box => box.scrollTop") > 0
