import fcntl
import sqlite3
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from urllib.request import urlopen

import psycopg
import pytest
from django.db import OperationalError, connection

from editor.common import write_lock
from editor.common.data_folder import private_file
from editor.common.threads import MOST_ASIDE
from tests.operations.people import save, sql, sqlite_file, stored_versions


@contextmanager
def long_write(server):
    """Holds what an import into the demo team holds."""
    if url := server.env.get("GALLEY_DATABASE_URL"):
        with psycopg.connect(url) as database:
            database.execute("UPDATE editor_team SET name = name")
            yield
    else:
        path = sqlite_file(server)
        with path.with_name("write.lock").open() as lock, closing(sqlite3.connect(path)) as database:
            fcntl.flock(lock, fcntl.LOCK_EX)
            database.execute("BEGIN IMMEDIATE")
            yield


def test_writers_that_wait_leave_the_threads_to_others_and_then_all_have_their_turn(new_server, on_either):
    server = new_server(**on_either).start()
    assert save(server)[0] == 201
    with ThreadPoolExecutor(MOST_ASIDE + 10) as pool:
        with long_write(server):
            saves = [pool.submit(save, server, f"Save {number}") for number in range(MOST_ASIDE + 10)]
            assert next(as_completed(saves)).result()[0] == 503, "past the limit, a writer is refused"
            assert server.call("POST", "render", {"template": "developer-chat"})[0] == 200
            assert urlopen(f"{server.url}/healthz").status == 200
            if on_either:
                assert sql(server, "SELECT count(*) < 23 FROM pg_stat_activity WHERE datname = current_database()")[0][
                    0
                ]
        saved = [reply["version"] for status, reply in (each.result() for each in saves) if status == 201]
    assert len(set(saved)) >= MOST_ASIDE
    assert len(stored_versions(server)) == len(saved) + 2


@pytest.mark.django_db(transaction=True)
@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has no file lock.")
def test_every_write_queues_at_the_file_lock_and_gives_up_in_time(admin, monkeypatch):
    monkeypatch.setattr(write_lock, "LOCK_WAIT_SECONDS", 0.1)
    with private_file("write.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with pytest.raises(OperationalError, match="another write"), write_lock.queued_transaction():
            pass
        with pytest.raises(OperationalError, match="another write"):
            admin.user.save()
    admin.user.save()
