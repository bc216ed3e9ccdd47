import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from galley import BadInput, Client, FolderClient, LocalClient, NotFound, Refused, Unauthorized, Unavailable
from galley.client import cache
from tests.folders import export
from tests.relay import relayed_api

CHAT = {"project": "storefront", "values": {"chat": {"message": "Hi"}}}
REFUSAL = {"error": "unauthorized", "detail": "Sample"}
OUTAGES = [
    (401, [b"<html>"]),
    (403, {"message": "Forbidden"}),
    (500, {}),
    (404, [b"<html>"]),
    (302, {}),
    (200, [b"<html>"]),
    (200, {"format": 1, "label": "production", "sections": {}}),
    (200, [b"{"], {"Content-Length": "100"}),
]


@pytest.fixture
def relay(api):
    api.publish("hello", "one")
    with relayed_api() as relay:
        yield relay


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(cache, "monotonic", lambda: clock.now)
    return clock


@pytest.fixture
def local(relay, api, clock):
    return lambda token=api.token, **options: LocalClient(relay.url, token, **options)


def hello(client):
    return client.render("hello").text


def outcome(call):
    try:
        return call()
    except Refused as error:
        return type(error), str(error)


def test_it_loads_no_django():
    subprocess.run([sys.executable, "-c", "import sys, galley; assert 'django' not in sys.modules"], check=True)


@pytest.mark.parametrize("label", ["production", "staging"])
def test_results_warnings_and_errors_are_the_same_both_ways(relay, api, local, label):
    api.publish("support-chat", "Staged {{ chat.message }}", label="staging")
    clients = Client(relay.url, api.token, label=label), local(label=label)
    calls = [
        lambda each: each.prompt("helpdesk", "chat_task", headers={"X-Locale": "de"}, conversation_id="a"),
        lambda each: each.prompt("helpdesk", "chat_task", conversation_id="b", parent_conversation_id="a2"),
        lambda each: each.prompt("builder", "chat_task", messages=[{"role": "user", "content": "Before"}], **CHAT),
        lambda each: each.prompt("helpdesk", "chat_task", headers={"x-customer-id": "wrong"}),
        lambda each: each.prompt("nobody", "chat_task"),
        lambda each: each.render("hello", values={"chta": {}}),
        lambda each: each.render("hello", values={"chat": {"message": "\0"}}),
        *(lambda each, name=name: each.render(name) for name in ("hello", "memory", "common-mistakes", "nothing")),
        lambda each: each.prompt("helpdesk", "chat_task", conversation_id="c", parent_conversation_id="default"),
    ]
    remote, here = ([outcome(lambda call=call, each=each: call(each)) for call in calls] for each in clients)
    assert here == remote
    assert "fetcher-skipped" in [warning.code for warning in here[0].warnings]
    assert (here[7] == (NotFound, "hello has no label staging.")) == (label == "staging")


def test_a_fetcher_falls_to_its_default_and_still_requires_its_headers(api, local, upstream):
    api.ok("PATCH", "headers/x-locale", {"required": True})
    fetcher = {"url": upstream.url + "/{{ headers.x-locale }}", "default": "calm"}
    api.ok("PUT", "context-variables/weather", fetcher)
    api.publish("hello", "{{ weather }}")
    client = local()
    result = client.render("hello", headers={"x-locale": "de"})
    assert (result.text, [each.code for each in result.warnings], upstream.requests) == ("calm", ["fetcher-failed"], [])
    assert client.render("hello", values={"contextVariable": {"weather": "wet"}}).text == "wet"
    with pytest.raises(Refused, match="x-locale is required"):
        hello(client)
    for wrong in ({"conversation_id": 12}, {"values": [1]}):
        with pytest.raises(Refused, match="must be"):
            client.render("hello", **wrong)
    with pytest.raises(Refused, match="Give the task in values"):
        client.render("hello", task="explain-refund-timing")


def test_the_bundle_holds_only_what_a_render_needs(api):
    text = api("GET", "bundle").text
    for kept_out in ("shop.example", "Bearer", "Sample Customer", "A double click", "Broken on purpose", "helpdesk-to"):
        assert kept_out not in text
    assert api("GET", "bundle?label=stagin").status_code == 404


def test_a_bundle_that_is_held_is_not_built_again(api):
    etag = api("GET", "bundle")["ETag"]
    with CaptureQueriesContext(connection) as queries:
        assert api("GET", "bundle", headers={"If-None-Match": etag}).status_code == 304
    assert not [query for query in queries if "editor_project" in query["sql"]]


def test_it_revalidates_by_etag_once_the_bundle_is_old(relay, api, local, clock):
    client = local()
    assert [hello(client), hello(client)] == ["one", "one"]
    clock.now = 60
    hello(client)
    api.publish("hello", "two")
    assert hello(client) == "one"
    clock.now = 120
    assert (hello(client), [request.status for request in relay.requests]) == ("two", [200, 304, 200])


@pytest.mark.parametrize("outage", OUTAGES)
def test_the_last_good_bundle_outlives_an_outage(relay, api, local, clock, outage):
    client, working = local(max_age=0), relay.answer
    hello(client)
    relay.answer = lambda request: outage
    assert ([hello(client) for _ in range(3)], len(relay.requests)) == (["one"] * 3, 2)
    for call in (client.refresh, lambda: hello(local()), lambda: hello(Client(relay.url, api.token))):
        with pytest.raises(Unavailable):
            call()
    assert "/elsewhere" not in [request.path for request in relay.requests]
    api.publish("hello", "two")
    relay.answer, clock.now = working, cache.PAUSE
    assert hello(client) == "two"


def test_a_refused_token_is_not_hidden_even_by_a_later_outage(relay, local, clock):
    client, working = local(), relay.answer
    hello(client)
    for clock.now, status in [(60, 401), (60, 401), (120, 500)]:
        relay.answer = lambda request, status=status: (status, REFUSAL)
        with pytest.raises(Unauthorized):
            hello(client)
    relay.answer, clock.now = working, 180
    assert hello(client) == "one"
    with pytest.raises(Unauthorized, match="neither expired nor revoked"):
        hello(local("wrong"))


def test_what_the_server_withdrew_is_not_served_after_a_restart(relay, local, tmp_path):
    client = local(cache_dir=tmp_path)
    hello(client)
    relay.answer = lambda request: (401, REFUSAL)
    with pytest.raises(Unauthorized):
        client.refresh()
    relay.answer = lambda request: (500, {})
    with pytest.raises(Unavailable):
        hello(local(cache_dir=tmp_path))


@pytest.mark.parametrize(
    ("answer", "error"), [((401, [b"<html>"]), Unauthorized), ((400, REFUSAL | {"error": "bad_request"}), Refused)]
)
def test_only_galleys_word_on_the_token_or_label_deletes_the_cache(relay, local, tmp_path, answer, error):
    client = local(cache_dir=tmp_path)
    hello(client)
    relay.answer = lambda request: answer
    for call in (client.refresh, lambda: hello(local())):
        with pytest.raises(error):
            call()
    assert [hello(client), hello(local(cache_dir=tmp_path))] == ["one", "one"]


def test_the_cache_on_disk_is_private_and_outlives_the_server(relay, api, local, tmp_path):
    hello(local(cache_dir=tmp_path))
    (file,) = tmp_path.iterdir()
    assert (file.stat().st_mode & 0o777, api.token in file.read_text()) == (0o600, False)
    file.write_bytes(file.read_bytes()[:-9])
    assert [hello(local(cache_dir=folder)) for folder in (tmp_path, tmp_path, file / "unwritable")] == ["one"] * 3
    assert [request.status for request in relay.requests] == [200, 200, 304, 200]
    relay.answer = lambda request: (503, {})
    assert hello(local(cache_dir=tmp_path)) == "one"
    with pytest.raises(Unavailable):
        hello(local("another-teams", cache_dir=tmp_path))


def test_other_threads_render_while_one_waits_for_the_server(relay, local, clock):
    client, asked, done = local(timeout=60), threading.Event(), threading.Event()
    hello(client)

    def stall(request):
        asked.set()
        done.wait(60)
        return 500, {}

    relay.answer, clock.now = stall, 60
    with ThreadPoolExecutor(5) as pool:
        waiting = pool.submit(hello, client)
        assert asked.wait(60)
        assert (list(pool.map(hello, [client] * 20)), waiting.done()) == (["one"] * 20, False)
        done.set()
        assert (waiting.result(), len(relay.requests)) == ("one", 2)


def test_it_starts_from_a_folder_that_was_exported_at_its_label(relay, api, team, local, tmp_path):
    folder = export(team, tmp_path / "live")
    api.publish("hello", "two")
    assert hello(local(folder=folder)) == "two"
    relay.answer = lambda request: (503, {})
    assert hello(local(folder=folder)) == hello(FolderClient(folder)) == "one"
    with pytest.raises(BadInput, match="at production, not at staging"):
        local(folder=folder, label="staging")
    with pytest.raises(BadInput, match="without --label"):
        FolderClient(export(team, tmp_path / "latest", "latest"))
    (folder / "roles.yaml").write_text(json.dumps([{"slug": "a"}]))
    with pytest.raises(BadInput, match=r"roles\.yaml:1: name: This field cannot be blank"):
        local(folder=folder)
