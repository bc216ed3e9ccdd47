import subprocess
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from django.db import connection, connections

from tests.operations.people import Browser, save, sql, stored_versions

MESSAGE = "Galley cannot use its database"
EDITOR_DRAFT = (
    "/t/demo/templates/developer-chat/draft/",
    {"key": "tab", "source": "Typed", "base_version": 1, "typed_at": 1},
)
NEW_TEAM = "/teams/new/", {"name": "Typed", "slug": "typed"}


def assert_every_door_explains(server, browser):
    status, reply = save(server)
    assert (status, reply["error"]) == (503, "unavailable")
    assert reply["detail"].startswith(MESSAGE)
    status, sentence = browser.send(*EDITOR_DRAFT, **{"HX-Request": "true"})
    assert (status, sentence) == (503, reply["detail"])
    status, page = browser.send(*NEW_TEAM)
    assert status == 503
    assert f"<h1>{MESSAGE}</h1>" in page
    assert browser.send("/healthz")[0] == 503


def assert_recovered(server, browser):
    assert browser.send("/healthz") == (200, "ok")
    assert browser.send(*NEW_TEAM)[0] == 200
    status, reply = save(server, "After")
    assert status == 201
    assert (reply["version"], "After") in stored_versions(server)


def at_work(server):
    assert save(server, "Before")[0] == 201
    return Browser(server)


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("Filling a disk needs the right to mount a tmpfs.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab") as filler:
        filler.write(bytes(16 << 20))


def test_a_full_disk_stops_writers_only_until_there_is_room(small_disk, new_server):
    server = new_server(small_disk / "data").start()
    browser = at_work(server)
    sql(server, "PRAGMA wal_checkpoint(TRUNCATE)")  # Or the journal has room left.
    fill(small_disk)
    assert_every_door_explains(server, browser)
    assert server.call("POST", "render", {"template": "developer-chat"})[0] == 200
    status, reply = server.call("POST", "render", {"template": "developer-chat", "conversation_id": "new"})
    assert (status, reply["warnings"][-1]["code"]) == (200, "conversation-lost")
    (small_disk / "filler").unlink()
    assert_recovered(server, browser)
    assert sql(server, "PRAGMA integrity_check") == [("ok",)]


def test_galley_starts_on_a_full_disk_again_and_again(small_disk, new_server):
    server = new_server(small_disk / "data").start()
    browser = at_work(server)
    for round_number in range(2):
        server.stop()
        if not round_number:
            sql(server, "PRAGMA wal_checkpoint(TRUNCATE)")  # As the last connection, it deletes the journals too.
        fill(small_disk)
        server.start()
        fill(small_disk)
        assert server.call("GET", "templates/developer-chat")[0] == 200
        assert server.call("POST", "render", {"template": "developer-chat", "conversation_id": "new"})[0] == 200
        assert browser.send("/healthz")[0] == 503
    (small_disk / "filler").unlink()
    assert_recovered(server, browser)


def test_a_node_outlasts_its_database_and_logs_no_link(postgres, on_postgres, new_server, tmp_path):
    with (tmp_path / "log").open("w") as log:
        server = new_server(**on_postgres).start(log)
    browser, name = at_work(server), urlsplit(on_postgres["GALLEY_DATABASE_URL"]).path[1:]
    hang_up = "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = %s"

    postgres.execute(hang_up, [name])
    assert save(server, "Between")[0] == 201, "a connection that was lost while idle costs no request"

    postgres.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    postgres.execute(hang_up, [name])
    assert_every_door_explains(server, browser)
    for path in ("/sign-in/hush/", "/join/hush/", "/reset/MQ/hush/"):
        assert browser.send(path)[0] == 503
    postgres.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert_recovered(server, browser)

    logged = (tmp_path / "log").read_text()
    assert logged.count("/[hidden]") == 3
    for secret in ("hush", server.token, *on_postgres.values()):
        assert secret not in logged


@pytest.mark.django_db(transaction=True)
def test_a_writer_gives_up_on_a_lock_that_is_held_too_long(api):
    api.client.raise_request_exception = False
    impatience = {"sqlite": "PRAGMA busy_timeout = 10", "postgresql": "SET lock_timeout = 10"}
    connection.cursor().execute(impatience[connection.vendor])
    holder = connections.create_connection("default")
    try:
        holder.cursor().execute("BEGIN")
        holder.cursor().execute("UPDATE editor_team SET name = name")
        assert api("POST", "templates/developer-cron/versions", {"source": "Typed"}).status_code == 503
        assert api("GET", "templates/developer-cron").status_code == 200
        holder.cursor().execute("ROLLBACK")
        assert api("POST", "templates/developer-cron/versions", {"source": "Typed"}).status_code == 201
    finally:
        holder.close()
        connection.close()
