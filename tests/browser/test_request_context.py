import json
import os
import subprocess

import pytest
from playwright.sync_api import expect

from editor.models import ContextVariable
from tests.browser.editor_page import EditorPage, expect_painted


def test_a_fetcher_is_written_tried_and_then_checked_in_the_editor(page, server):
    upstream = server.upstream
    upstream.answer = lambda request: (200, {"name": "Sample User", "orders": [{"id": 1}]})
    page.goto("/t/demo/new/context-variables/")
    page.get_by_label("Name", exact=True).fill("user")
    page.get_by_label("URL").fill(upstream.url + "/{{ $conversation.id }}")
    expect_painted(page, "out-of-scope", "$conversation.id")
    page.get_by_label("URL").fill(upstream.url + "/{{ headers.x-locale }}")
    page.get_by_label("Request headers").fill("Authorization: Bearer {{ headers.x-shop-token }}")
    expect(page.get_by_text("Authorization: Bearer ••••••")).to_be_visible()
    page.get_by_role("button", name="Save").click()

    page.get_by_role("button", name="Fetch now").click()
    page.get_by_label("x-shop-token").fill("typed-once")
    page.get_by_role("button", name="Fetch", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("Status 200")
    page.get_by_role("button", name="Keep, and infer the schema").click()
    expect(page.locator("#toasts")).to_contain_text("Kept it")

    chat = EditorPage(page, "developer-chat")
    chat.source.fill("{{ contextVariable.user.nmae }}")
    chat.click("Use contextVariable.user.name")
    chat.expect_preview("Sample User")
    assert [request.path for request in upstream.requests] == ["/en-GB"], "typing never fetches"


def test_inferring_a_schema_first_shows_what_it_replaces(page, server, api):
    written = {"type": "object", "required": ["name"]}
    server.upstream.answer = lambda request: (200, {"data": {"name": "New"}})
    api.ok("PUT", "context-variables/user", {"url": server.upstream.url, "transform": "data", "schema": written})
    for choice, is_kept in (("Keep only the sample", True), ("Replace", False)):
        page.goto("/t/demo/context-variables/user/")
        page.get_by_role("button", name="Fetch now").click()
        page.get_by_role("button", name="Fetch", exact=True).click()
        page.get_by_role("button", name="Keep, and infer the schema").click()
        expect(page.get_by_role("dialog")).to_contain_text('"required"')
        page.get_by_role("button", name=choice).click()
        expect(page.locator("#toasts")).to_contain_text("Kept it")
        stored = api.ok("GET", "context-variables/user")
        assert (stored["sample"], stored["schema"] == written) == ({"name": "New"}, is_kept)


def test_a_credential_is_kept_through_an_edit(page):
    for credential in ("stored-key", ""):
        page.goto("/t/demo/context-variables/customer/edit/")
        page.get_by_label("Credential", exact=True).fill(credential)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Stored, and never shown again")).to_be_visible()
    assert ContextVariable.objects.get().opened_credential() == "stored-key"


def test_a_header_that_looks_like_a_credential_starts_as_secret(page):
    page.goto("/t/demo/new/headers/")
    page.get_by_label("Name").fill("X-Api-Key")
    expect(page.get_by_label("Secret")).to_be_checked()


@pytest.mark.parametrize("name", ["developer-task", "reviewer-gate", "common-mistakes"])
def test_the_use_panels_call_runs_as_copied(page, api, name):
    editor = EditorPage(page, name)
    editor.click("Use", "tab")
    editor.click("Copy the call")
    reply = subprocess.check_output(["sh", "-c", editor.clipboard], env={"GALLEY_TOKEN": api.token, "PATH": os.defpath})
    assert json.loads(reply)["text"] == editor.preview.text_content()


def test_the_api_reference_loads_from_this_server(page):
    page.goto("/api/v1/docs")
    expect(page.get_by_role("link", name="tasks", exact=True)).to_be_visible()
