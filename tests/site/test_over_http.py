"""A real `galley serve`, a real upstream, and real HTTP between them."""

import json
import os
import subprocess
import sys
import time
from itertools import repeat
from pathlib import Path

import pytest

from tests.server import Server
from tests.upstream import Upstream

CUSTOMER = {"name": "Fetched Customer", "plan": "free", "orders": []}
SUPPORT = {"agent": "helpdesk", "kind": "chat_task", "project": "help-centre", "values": {"chat": {"message": "Hi"}}}
SUPPORT["headers"] = {"X-Customer-Id": "c-7", "X-Shop-Token": "hush-hush", "X-Locale": "de"}


@pytest.fixture(scope="module")
def shop():
    with Upstream() as upstream:
        yield upstream


@pytest.fixture(scope="module")
def server(tmp_path_factory, shop):
    with Server(tmp_path_factory.mktemp("data"), GALLEY_OUTBOUND_ALLOW=shop.address) as server:
        fetcher = {"url": shop.url + "/customers/{{ headers.x-customer-id }}", "default": {"name": "Default"}}
        assert server.call("PATCH", "context-variables/customer", fetcher)[0] == 200
        yield server


def dripping():
    for _ in range(100):
        time.sleep(0.05)
        yield b" "


def test_the_support_agent_is_rendered_through_two_levels_of_delegation(server, shop):
    shop.answer, shop.requests = lambda request: (200, {"customer": CUSTOMER}), []
    for conversation, parent in [("user", None), ("delegate", "user"), ("its-delegate", "delegate")]:
        body = SUPPORT | {"conversation_id": conversation, "parent_conversation_id": parent}
        _, reply = server.call("POST", "render", body)
        system, user = (message["content"] for message in reply["messages"])
        assert "locale de." in system
        assert "Fetched Customer" in system
        assert 'id="builder"' in system
        assert "quote the reference user." in user
        assert (reply["conversation_id"], reply["warnings"]) == ("user", [])
    assert [(each.path, each.headers["Authorization"]) for each in shop.requests] == [
        ("/customers/c-7", "Bearer hush-hush")
    ]


@pytest.mark.parametrize(
    ("status", "body", "why"),
    [
        (200, dripping, "no whole reply within 1 s"),
        (500, dict, "status 500"),
        (302, dict, "redirects are not followed"),
        (200, lambda: [b"<html>"], "not JSON"),
        (200, lambda: {"errors": [{"message": "No"}], "customer": CUSTOMER}, "GraphQL errors"),
        (200, lambda: {"customer": {"plan": "gold"}}, "does not fit the schema at $.plan"),
        (200, lambda: repeat(b" " * 65536, 100), "over 5 MB"),
    ],
)
def test_each_failure_gives_the_default_and_says_why(server, shop, status, body, why):
    server.call("PATCH", "context-variables/customer", {"timeout": 1 if body is dripping else 10})
    shop.answer, shop.requests = lambda request: (status, body()), []
    _, reply = server.call("POST", "render", SUPPORT)
    assert "The customer is Default" in reply["messages"][0]["content"]
    assert why in reply["warnings"][0]["message"]
    assert len(shop.requests) == 1


def test_every_worker_serves_the_new_text_once_a_label_moves(server):
    for text in ("First", "Second", "Third"):
        version = server.call("POST", "templates/developer-cron/versions", {"source": text})[1]["version"]
        server.call("PUT", "templates/developer-cron/labels/production", {"version": version})
        for _ in range(10):
            assert server.call("GET", "templates/developer-cron")[1]["source"] == text
            assert server.call("POST", "render", {"template": "developer-cron"})[1]["text"] == text


def test_a_body_sent_in_chunks_is_read(server):
    body = json.dumps({"template": "developer-chat", "values": {"chat": {"message": "x" * 300_000}}}).encode()
    assert len(server.call("POST", "render", iter([body[:9], body[9:]]))[1]["text"]) > 300_000


def test_schemathesis_finds_no_server_error(tmp_path):
    with Server(tmp_path / "data") as server:
        # So that no render can set a fetcher going, wherever a made-up URL may point.
        server.call("PATCH", "context-variables/customer", {"url": ""})
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/v1/openapi.json"]
        command += ["--checks", "not_a_server_error", "--header", f"Authorization: Bearer {server.token}"]
        command += ["--phases", "fuzzing", "--seed", "1", "--max-examples", os.environ.get("FUZZ_EXAMPLES", "5")]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-5000:]
    assert " passed" in result.stdout
