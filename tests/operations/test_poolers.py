"""PostgreSQL behind the real PgBouncer, and as one of several hosts."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from tests.operations.people import Browser, save, saving, sql, stored_versions, succeeds
from tests.server import Server, free_port


def at(settings, hosts):
    url = urlsplit(settings["GALLEY_DATABASE_URL"])
    return settings | {"GALLEY_DATABASE_URL": url._replace(netloc=f"{url.netloc.rpartition('@')[0]}@{hosts}").geturl()}


@pytest.fixture(params=["session", "transaction"])
def behind_pgbouncer(request, on_postgres):
    if not (program := shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs PgBouncer.")
    url, port = urlsplit(on_postgres["GALLEY_DATABASE_URL"]), free_port()
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        (folder / "users").write_text(f'"{unquote(url.username)}" "{unquote(url.password or "")}"\n')
        (folder / "ini").write_text(
            f"[databases]\n* = host={url.hostname} port={url.port or 5432}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = md5\nauth_file = {folder}/users\npool_mode = {request.param}\ndefault_pool_size = 40\n"
            # Whatever relies on a session fails at once: each transaction gets another, wiped clean.
            "server_round_robin = 1\nserver_reset_query_always = 1\n"
        )
        as_user = ["--user", "nobody"] if os.geteuid() == 0 else []  # It refuses to run as root.
        with subprocess.Popen([program, "--quiet", *as_user, folder / "ini"]) as pooler:
            try:
                while not is_listening(port):
                    assert pooler.poll() is None
                    time.sleep(0.01)
                yield at(on_postgres, f"127.0.0.1:{port}")
            finally:
                pooler.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_galley_works_behind_pgbouncer(behind_pgbouncer, new_server, tmp_path):
    one, other = new_server(**behind_pgbouncer), new_server(**behind_pgbouncer)
    with ThreadPoolExecutor() as pool:
        list(pool.map(Server.start, [one, other]))
    assert sql(one, "SELECT slug FROM editor_team") == [("demo",)]
    other.token = one.token
    with saving(one, other, at_least=20) as acknowledged:
        assert one.call("POST", "render", {"template": "developer-chat", "conversation_id": "sample"})[0] == 200
    assert set(acknowledged) <= stored_versions(one)
    status, tasks = Browser(one).send("/t/demo/transfer/tasks.csv")
    assert (status, "storefront" in tasks) == (200, True)
    succeeds(one, "backup", str(tmp_path / "backup.zip"))
    assert "Galley is running" in one.run("restore", tmp_path / "backup.zip", "--force").stderr
    one.stop()
    other.stop()
    succeeds(one, "restore", tmp_path / "backup.zip", "--force")
    locks = "pg_locks JOIN pg_database ON oid = database AND datname = current_database()"
    assert sql(one, f"SELECT objid FROM {locks} WHERE locktype = 'advisory'") == []


def test_of_several_hosts_the_first_that_answers_is_used(on_postgres, new_server):
    real = urlsplit(on_postgres["GALLEY_DATABASE_URL"]).netloc.rpartition("@")[2]
    with socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        server = new_server(**at(on_postgres, f"127.0.0.1:{down.getsockname()[1]},{real}")).start()
        assert save(server)[0] == 201
