import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.operations.people import saving, sql, stored_versions
from tests.upstream import Upstream


def test_every_acknowledged_save_outlives_a_kill(new_server, on_either):
    server, promised = new_server(**on_either), set()
    server.options = ("--workers", "2")
    for round_number in range(int(os.environ.get("KILL_ROUNDS", "3"))):
        with saving(server.start(), at_least=5 + round_number % 5 * 4) as acknowledged:
            server.kill()
        promised.update(acknowledged)
    server.start()
    assert promised <= stored_versions(server)
    if not on_either:
        assert sql(server, "PRAGMA integrity_check") == [("ok",)]
        assert sql(server, "PRAGMA foreign_key_check") == []


def test_a_request_in_flight_is_answered_after_sigterm(new_server):
    arrived, released = threading.Event(), threading.Event()

    def answer(request):
        arrived.set()
        released.wait(30)
        return 200, {"customer": {"name": "Fetched Customer", "plan": "free", "orders": []}}

    with Upstream() as shop, ThreadPoolExecutor() as pool:
        shop.answer = answer
        server = new_server(GALLEY_OUTBOUND_ALLOW=shop.address).start()
        server.call("PATCH", "context-variables/customer", {"url": shop.url, "timeout": 30})
        asked = {"agent": "helpdesk", "kind": "chat_task", "project": "help-centre"}
        asked["headers"] = {"X-Customer-Id": "c-7", "X-Shop-Token": "sample"}
        render = pool.submit(server.call, "POST", "render", asked)
        assert arrived.wait(30)
        server.process.terminate()
        time.sleep(1)  # Room for a server that does not wait to go.
        released.set()
        assert "Fetched Customer" in render.result()[1]["messages"][0]["content"]
    assert server.process.wait(30) == 0


def children(pid):
    return [child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()]


def has_grandchild(pid):
    return any(map(children, children(pid)))


def test_an_import_in_flight_is_answered_when_the_whole_group_is_told_to_stop(new_server):
    server = new_server().start()
    files = {f"p{number}.j2": "{{ a }}" for number in range(30)}
    with ThreadPoolExecutor(1) as pool:
        assert server.token
        importing = pool.submit(server.call, "POST", "import", {"files": files})
        while not (importing.done() or has_grandchild(server.process.pid)):
            time.sleep(0.01)
        os.killpg(server.process.pid, signal.SIGINT)
        status, plan = importing.result()
    assert (status, len(plan["new"])) == (200, 30)
