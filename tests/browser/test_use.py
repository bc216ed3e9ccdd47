"""The Use tab's calls, copied and run against the server."""

import json
import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import EditorPage

AWKWARD = 'it\'s "so" $HOME `id` $(id) ${x} \\n \\ %s {} é😀\n</b>!'
SECRET = "a\"b\\c $d 'e"
RUNNERS = {"curl": (["sh"], "sh"), "Python": ([sys.executable], "py"), "TypeScript": (["node"], "mjs")}


@pytest.mark.parametrize(
    "sample",
    [{"a": [AWKWARD, True, None, 1.5, {}]}, {"b": 1.0, "2": 2**60 + 1, "__proto__": AWKWARD, "long": "x" * 140_000}],
    ids=["plain", "what JavaScript or an argument cannot hold"],
)
def test_each_language_gives_the_previewed_text_and_sends_the_secret(page, api, server, tmp_path, sample):
    api.ok("PUT", "context-variables/basket", {"sample": sample})
    # The API refuses any other value, so each call that works has sent it whole.
    api.ok("PATCH", "headers/x-shop-token", {"schema": {"type": "string", "enum": [SECRET]}})
    api.ok("PATCH", "context-variables/customer", {"url": server.upstream.url, "credential": "stored-secret"})
    api.publish("t", "{{ customer.name }} {{ headers.x-locale }} {{ basket }} {{ chat.message }}")
    editor = EditorPage(page, "t")
    editor.click("Use", "tab")
    editor.click("Python", "tab")
    editor.chip("Message").click()
    page.locator("[name=message]").fill(AWKWARD)
    expect(page.get_by_role("tabpanel", name="Python")).to_contain_text(""""message": "it's""")
    expect(editor.preview).to_contain_text("</b>!")
    shown = editor.preview.text_content()

    for language, (command, suffix) in RUNNERS.items():
        editor.click(language, "tab")
        editor.click("Copy the call")
        code, file = editor.clipboard, tmp_path / f"call.{suffix}"
        assert "stored-secret" not in code
        file.write_text(code)

        def run(secret, command=command, file=file):
            env = {"PATH": os.environ["PATH"], "GALLEY_TOKEN": api.token, "HEADER_X_SHOP_TOKEN": secret}
            return subprocess.run([*command, file], env=env, capture_output=True, encoding="utf-8")

        printed, refused = run(SECRET).stdout, run("wrong")
        assert (json.loads(printed)["text"] if language == "curl" else printed.removesuffix("\n")) == shown
        assert "x-shop-token" in refused.stdout + refused.stderr
    assert not server.upstream.requests
