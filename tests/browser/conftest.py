"""Chromium against a real `galley serve`, which runs on the tests' own database."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from editor.accounts.actions.people import make_sign_in_link
from editor.common.data_folder import data_folder
from editor.models import User
from tests.browser.editor_page import EditorPage
from tests.server import Server, chromium_path
from tests.upstream import Upstream

# Playwright runs an event loop in this thread, and Django would take the tests for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
# In milliseconds. Only a failing test waits it out, and a busy machine can take 15 s to lay out 2 MB of text.
PATIENCE = int(os.environ.get("BROWSER_PATIENCE", "60000"))
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, no other test in this thread can start an event loop."""
    with sync_playwright() as playwright:
        path = chromium_path(playwright)
        if not path:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop("Browser tests need Chromium: put it on PATH, or run `playwright install chromium`.")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def server(browser, django_db_setup, django_db_blocker):
    database = {name: os.environ.get(name, "") for name in ("GALLEY_DATABASE_URL", "GALLEY_SECRET_KEY")}
    with (
        Upstream() as upstream,
        Server(data_folder(), "--no-demo", GALLEY_OUTBOUND_ALLOW=upstream.address, **database) as server,
    ):
        server.upstream = upstream
        with django_db_blocker.unblock():
            User.objects.all().delete()  # The owner that it made: each test brings its own.
        yield server


@pytest.fixture
def db(transactional_db):
    """The server sees only what is committed."""


@pytest.fixture
def visit(browser, server, db):
    """Open a new browser, signed in as a member. A script error or a breach of the content policy fails the test."""
    contexts, faults = [], []

    def visit(member=None):
        context = browser.new_context(base_url=server.url, permissions=["clipboard-read", "clipboard-write"])
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        if member:
            page.goto(f"/sign-in/{make_sign_in_link(member.user)}/")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visit, admin):
    return visit(admin)


@pytest.fixture
def chat(page):
    return EditorPage(page, "developer-chat")
