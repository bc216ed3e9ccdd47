"""One worker of a real `galley serve`, while an upstream hangs."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest

from tests.installations import new_database
from tests.server import Server
from tests.upstream import Upstream

SOURCES = {"stuck": "{{ hangs }}{{ near }}", "near": "{{ near }}", "far": "{{ far }}", "plain": "Plain"}


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    with ExitStack() as stack:
        is_sqlite = request.param == "sqlite"
        yield {} if is_sqlite else stack.enter_context(new_database(request.getfixturevalue("postgres")))


def test_an_upstream_that_hangs_leaves_room_for_the_others(tmp_path, database):
    released, together = threading.Event(), threading.Barrier(30, timeout=30)
    one, other = Upstream(), Upstream()
    server = Server(tmp_path, "--workers", "1", GALLEY_OUTBOUND_ALLOW=f"{one.address},{other.address}", **database)
    with one, other, server, ThreadPoolExecutor(100) as pool:
        for name, upstream in (("hangs", one), ("near", one), ("far", other)):
            server.call("PUT", f"context-variables/{name}", {"url": f"{upstream.url}/{name}", "timeout": 60})
        for name, source in SOURCES.items():
            server.call("POST", "templates", {"name": name, "kind": "chat_task"})
            server.call("POST", f"templates/{name}/versions", {"source": source})

        def render(name):
            status, reply = server.call("POST", "render", {"template": name, "label": "latest"})
            return status, reply.get("text") or reply["detail"]

        one.answer = lambda request: ((request.path == "/near" or released.wait(60)) and 200, [b"a"])
        stuck = [pool.submit(render, "stuck") for _ in range(70)]
        while len(one.requests) / 2 + sum(each.done() for each in stuck) < 70:
            time.sleep(0.02)

        # These are answered only once all thirty are waiting.
        one.answer = other.answer = lambda request: (together.wait() >= 0 and 200, [b"b"])
        for name, text in (("plain", "Plain"), ("far", "b"), ("near", "b")):
            assert set(pool.map(render, [name] * 30)) == {(200, text)}
        if database:
            with psycopg.connect(database["GALLEY_DATABASE_URL"]) as own:
                others = "datname = current_database() AND pid <> pg_backend_pid()"
                # Those that wait hold none.
                assert own.execute(f"SELECT count(*) FROM pg_stat_activity WHERE {others}").fetchone()[0] < 32

        released.set()
        busy = "Too many requests are waiting for hangs. Try again in a moment."
        assert Counter(each.result() for each in stuck) == {(200, "aa"): 64, (503, busy): 6}
        one.answer = lambda request: (200, [b"c"])
        assert render("stuck") == (200, "cc")
