"""The highlighted copy stays under the textarea's own letters."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect

from editor.accounts.actions.people import make_sign_in_link
from tests.browser.editor_page import expect_painted
from tests.browser.firefox import firefox_tab
from tests.browser.network import held_back

LINES = [
    "You are {{ agent.name }} of {{ project.name }}. Be kind, ok.",
    "会議は{{ nope }}です。 שלום {{ git.branch }} עולם 🚀\tمرحبا {% if message %}नमस्ते{% endif %} e\u0301 " * 3,
    "{{agent.name}}" * 9 + "   ",
    "",
    # Only a line that just fits can drift, so there is one of each length.
    *(("{{nope}}" * (length // 8)).ljust(length, "x") for length in range(40, 85)),
]
# Once the text has its colours, try each width.
DRIFTING_WIDTHS = """async (textarea, text) => {
    textarea.value = text;
    textarea.dispatchEvent(new Event("input"));
    while (!CSS.highlights.get("unknown")?.size) await new Promise(requestAnimationFrame);
    textarea.parentElement.style.height = "60px";
    return Array.from({length: 350}, (_, step) => 375 + step).filter(width => {
        textarea.parentElement.style.width = `${width}px`;
        return textarea.scrollHeight !== textarea.previousElementSibling.scrollHeight;
    });
}"""


@pytest.fixture(params=["chromium", "firefox"])
def tab(request, visit, tmp_path):
    if request.param == "chromium":
        yield visit()
    elif path := shutil.which("firefox-esr") or shutil.which("firefox"):
        with firefox_tab(path, tmp_path) as tab:
            yield tab
    else:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs Firefox on PATH.")


def test_the_copy_wraps_like_the_textarea_at_every_width(tab, server, admin):
    tab.goto(f"{server.url}/sign-in/{make_sign_in_link(admin.user)}/")
    text = json.dumps("\n".join(LINES))
    for path, selector in (("templates/developer-chat", "#source"), ("new/context-variables", "[data-check]")):
        tab.goto(f"{server.url}/t/demo/{path}/")
        assert tab.evaluate(f"({DRIFTING_WIDTHS})(document.querySelector('{selector}'), {text})") == [], path


def test_colours_stay_on_their_tokens_until_the_reply_comes(chat):
    chat.source.fill("🚀 {{ nope }}\n{{ git.branch }}")
    expect_painted(chat.page, "unknown", "nope")
    with held_back(chat.page, "**/preview/"):
        chat.press("ControlOrMeta+Home", "a", "Enter", "b", "End", *["ArrowLeft"] * 5, "x")
        expect_painted(chat.page, "unknown", "noxpe")
        expect_painted(chat.page, "out-of-scope", "git.branch")


def test_a_long_text_is_coloured_and_numbered_wherever_it_is_scrolled_to(chat):
    chat.paste("{{ first }}\n" + "A line.\n" * 500 + "{{ last }}")
    expect_painted(chat.page, "unknown", "last")
    expect(chat.page.locator("#mirror > div").last).to_have_attribute("data-line", "502")
    chat.press("ControlOrMeta+Home")
    expect_painted(chat.page, "unknown", "first")
