"""Replies never get in the way of typing."""

import random

from playwright.sync_api import expect

from editor.models import Document
from editor.records.actions.changes import save_record
from tests.browser.editor_page import EditorPage
from tests.browser.network import held_back


def test_the_caret_stays_put_when_the_preview_refreshes(chat):
    chat.source.fill("ad")
    chat.press("ArrowLeft", "b")
    chat.expect_preview("abd")
    chat.press("c")
    expect(chat.source).to_have_value("abcd")


def test_a_typed_space_is_kept(chat):
    chat.source.fill("")
    chat.type("to ")
    chat.expect_preview("to ")
    chat.type("do")
    expect(chat.source).to_have_value("to do")


def test_an_input_method_composes_while_replies_arrive(chat):
    chat.source.fill("")
    chat.type("{{ ")
    expect(chat.page.get_by_role("listbox")).to_be_visible()
    ime = chat.page.context.new_cdp_session(chat.page)
    for stage in ("k", "か", "かいぎ", "会議"):
        ime.send("Input.imeSetComposition", {"text": stage, "selectionStart": len(stage), "selectionEnd": len(stage)})
        chat.expect_preview("{{ " + stage)
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    ime.send("Input.insertText", {"text": "会議"})
    expect(chat.source).to_have_value("{{ 会議")
    assert chat.mirrored == "{{ 会議"


def test_keys_show_at_once_beside_a_long_preview_and_the_last_reply_wins(chat, admin):
    content = "A line of a long document, which the preview holds whole.\n" * 5300
    document = Document.objects.get(name="Architecture")
    document.content = content
    save_record(admin, document)
    chat.source.fill("{{ project.documents[0].content }}")
    chat.expect_preview(content)
    with held_back(chat.page, "**/preview/"):
        with chat.page.expect_request("**/preview/"):
            chat.type("a")
        chat.type("bc")
        assert chat.mirrored.endswith("}}abc"), "with no reply yet"
    chat.expect_preview(content + "abc")
    assert chat.mirrored == chat.source.input_value()


def test_a_reply_scrolls_neither_pane(chat):
    text = "".join(f"Line {number} {{{{ agent.name }}}}\n" for number in range(600))
    chat.paste(text)
    expect(chat.preview).to_contain_text("Line 599")
    chat.preview.evaluate("pane => pane.scrollTop = 5000")
    panes = "[source, mirror, preview].map(pane => pane.scrollTop)"
    before = chat.page.evaluate(panes)
    chat.type("end")
    expect(chat.preview).to_contain_text("end")
    assert chat.page.evaluate(panes) == before
    assert before[0] == before[1] > 0


def test_the_highlighted_copy_follows_any_edit_and_wraps_like_the_textarea(chat):
    chance = random.Random(1)
    pieces = [
        "{{ agent.name }}",
        "\n",
        "\t",
        "🚀",
        "会議",
        " שלום ",
        "word " * 30,
        "x" * 150,
        "<b>",
        "{% if a %}",
        "\n\n",
    ]
    chat.source.fill("")
    for _ in range(120):
        if chance.random() < 0.3:
            chat.press(*chance.choices(["ArrowUp", "ArrowLeft", "Shift+ArrowUp", "Backspace", "ControlOrMeta+z"], k=2))
        else:
            chat.page.keyboard.insert_text(chance.choice(pieces))
        assert chat.mirrored == chat.source.input_value()
    assert chat.page.evaluate(
        "source.scrollHeight > source.clientHeight && source.scrollHeight === mirror.scrollHeight"
    )


def test_markup_is_shown_as_typed_everywhere(page, write):
    markup = "<script>window.ran = 1</script></textarea><plan>"
    page.goto("/t/demo/tasks/discount-codes-ignore-their-end-date/edit/")
    page.get_by_label("Title").fill(markup)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_have_text(markup)
    source = markup + "Use <plan>{{ task.title }}</plan> if n < 3"
    write("developer-task", source)
    editor = EditorPage(page, "developer-task")
    expect(editor.source).to_have_value(source)
    editor.source.press("ControlOrMeta+End")
    editor.type("!")
    editor.expect_preview(f"{markup}Use <plan>{markup}</plan> if n < 3!")
    assert editor.mirrored == source + "!"
    expect(editor.chip("Task")).to_contain_text(markup)
    assert page.evaluate("window.ran") is None


def test_the_preview_shows_all_whitespace(chat):
    chat.source.fill("a\tb  c\n\n\n\nd")
    chat.expect_preview("a\tb  c\n\n\n\nd")
    assert chat.preview.inner_text() == "a\tb  c\n\n\n\nd"


def test_copy_gives_exactly_the_rendered_text(chat):
    chat.source.fill("\n {{ nope }}<{{ agent.name }}>\n{{ context.memory }}\n\t{{ git.branch }}end\n")
    expect(chat.preview.locator(".hole")).to_have_count(2)
    expected = (
        "\n <Builder>\n<memory>\n"
        '  <item category="style">The team prefers short answers with a link to the code.</item>\n'
        '  <item category="payments">Refunds settle nightly, at 02:00 UTC.</item>\n</memory>\n\tend\n'
    )
    chat.click("Copy")
    assert chat.clipboard == expected
    expect(chat.page.locator("#size")).to_contain_text(f"(estimate) {len(expected)} characters")
    chat.page.evaluate("navigator.clipboard.writeText('')")
    chat.preview.focus()
    chat.press("ControlOrMeta+a", "ControlOrMeta+c")
    assert chat.clipboard == expected
