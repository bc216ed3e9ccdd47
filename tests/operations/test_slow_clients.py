"""Clients that stall while they send or receive, and what lies between Granian and Django."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from urllib.parse import urlencode

import pytest

from galley.folders.files import MAX_BYTES
from tests.operations.people import Browser, save, sql
from tests.server import Server
from tests.upstream import Upstream, chat_stream

RENDER = b'{"template": "developer-chat"}'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), "--workers", "1") as server:
        yield server


def sent(server, request, *headers, body=b""):
    """A connection on which this much of a request was sent, and that takes in as little as it can."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
    client.settimeout(20)
    client.connect(("127.0.0.1", server.port))
    client.sendall("\r\n".join([f"{request} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode() + body)
    return client


def reply_on(client):
    with client, closing(HTTPResponse(client)) as response:
        response.begin()
        return response.status, response.read()


def test_stalled_clients_hold_up_neither_others_nor_a_stop(new_server):
    server = new_server().start()
    token = f"Authorization: Bearer {server.token}"
    assert save(server, "𝔾" * 1_000_000)[0] == 201  # More than the buffers on its way can hold.
    with ExitStack() as stack:
        senders = [
            stack.enter_context(sent(server, f"POST {path}", header, "Cookie: galley_csrf=" + "a" * 32, body=part))
            for path in ("/api/v1/render", "/sign-in/") * 150
            for header, part in [("Transfer-Encoding: chunked", b"5\r\nab"), ("Content-Length: 50", b"ab")]
        ]
        receivers = [
            stack.enter_context(sent(server, "GET /api/v1/templates/developer-cron", token)) for _ in range(18)
        ]
        assert {receiver.recv(12) for receiver in receivers} == {b"HTTP/1.1 200"}
        slow = sent(server, "POST /api/v1/render", token, f"Content-Length: {len(RENDER)}", body=RENDER[:5])
        assert server.call("POST", "render", RENDER)[0] == 200

        server.process.terminate()
        time.sleep(0.2)
        slow.sendall(RENDER[5:])
        assert reply_on(slow)[0] == 200
        assert server.process.wait(30) == 0
        assert {reply_on(sender)[0] for sender in senders} == {408}
    assert sql(server, "SELECT DISTINCT count FROM editor_hole") == [(2,)], "what was counted last is stored"


def test_a_stream_that_is_taken_late_is_read_to_its_end_and_arrives_whole(new_server):
    texts, all_sent = [f"{number:05}" * 4000 for number in range(400)], threading.Event()

    def chunks():
        yield from chat_stream(*texts)
        all_sent.set()

    with Upstream() as model:
        model.answer = lambda request: (200, chunks())
        server = new_server(GALLEY_OUTBOUND_ALLOW=model.address).start()
        server.call("POST", "endpoints", {"name": "Stand-in", "url": model.url, "model_names": ["small"]})
        browser = Browser(server)
        form = urlencode({"source": "Typed", "model": "stand-in/small", "csrfmiddlewaretoken": browser.csrf})
        headers = [
            f"Cookie: galley_session={browser.cookie('galley_session')}; galley_csrf={browser.csrf}",
            "Content-Type: application/x-www-form-urlencoded",
            f"Content-Length: {len(form)}",
        ]
        client = sent(server, "POST /t/demo/templates/developer-chat/run/", *headers, body=form.encode())
        assert client.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 200"
        assert all_sent.wait(30)
        events = [json.loads(line) for line in reply_on(client)[1].splitlines()]
    assert [event["text"] for event in events if "text" in event] == texts
    assert events[-1].keys() == {"seconds"}


@pytest.mark.skipif(sys.platform != "linux", reason="It watches for the workers in /proc.")
@pytest.mark.parametrize("seconds", [0, 0.005])
def test_sigterm_ends_a_server_whose_workers_are_just_starting(server, seconds):
    other = Server(server.env["GALLEY_DATA_DIR"])
    serve = [*other.command, "serve", "--no-browser", "--port", str(other.port), "--workers", "4"]
    other.process = subprocess.Popen(serve, env=other.env, stdout=subprocess.DEVNULL, start_new_session=True)
    try:
        while not Path(f"/proc/{other.process.pid}/task/{other.process.pid}/children").read_text():
            assert other.process.poll() is None
            time.sleep(0.001)
        time.sleep(seconds)
        other.process.terminate()
        assert other.process.wait(30) == 0
    finally:
        if other.process.poll() is None:
            other.kill()


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_long_body_arrives_whole(server, is_chunked):
    source = "".join(f"é{number}é\n" for number in range(100_000))
    body = json.dumps({"source": source}).encode()
    chunks = (body[start : start + 9999] for start in range(0, len(body), 9999))
    assert server.call("POST", "templates/developer-cron/versions", chunks if is_chunked else body)[0] in (200, 201)
    assert server.call("GET", "templates/developer-cron?label=latest")[1]["source"] == source


@pytest.mark.parametrize(
    ("header", "part"),
    [("Content-Length: 99", RENDER), ("Transfer-Encoding: chunked", b"%x\r\n%s\r\n" % (len(RENDER), RENDER))],
)
def test_a_body_that_breaks_off_is_not_taken_for_whole(server, header, part):
    source = b'{"source": "Broken off"}'.ljust(len(RENDER))
    path, token = "/api/v1/templates/developer-chat/versions", f"Authorization: Bearer {server.token}"
    with sent(server, f"POST {path}", token, header, body=part.replace(RENDER, source)) as client:
        time.sleep(0.1)
        client.shutdown(socket.SHUT_WR)
        assert client.recv(12) in (b"", b"HTTP/1.1 400")
    assert save(server, f"Later {header}")[0] == 201
    assert server.call("GET", "templates/developer-chat?label=latest")[1]["source"] != "Broken off"


def test_a_body_past_the_limit_is_refused_unread(server):
    assert reply_on(sent(server, "POST /api/v1/render", f"Content-Length: {MAX_BYTES + 1}"))[0] == 413


def test_odd_requests_reach_django_as_they_were_sent(server):
    cookie = f"Cookie: galley_session={Browser(server).cookie('galley_session')}"
    assert reply_on(sent(server, "GET /t/demo/", "Cookie: first=1", cookie, "Cookie: last=1"))[0] == 200
    assert reply_on(sent(server, "GET /healthz", "User-Agent: Zoë", "Cookie: name=Zoë"))[0] == 200
    assert reply_on(sent(server, "GET /t/demo/templates/%FF%2525/", cookie))[0] == 404
    for query in ("Zoë", "Zo%C3%AB"):
        assert "Zoë" in reply_on(sent(server, f"GET /t/demo/search/?q={query}", cookie))[1].decode()
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        for method, body in [("HEAD", b""), ("GET", b"ok")]:
            connection.request(method, "/healthz")
            assert connection.getresponse().read() == body
