"""Whether Galley is running on a database, which a restore must not replace under it.

On SQLite, a running Galley shares a file lock. On PostgreSQL, a pooler would keep neither a lock nor a connection in
step with its client, so each server asks something every second, and a restore watches for that.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from django.core.files import locks
from django.db import Error, close_old_connections, connection, transaction

from editor.common.data_folder import private_file
from galley.errors import Refused

_PULSE_SECONDS = 1
_RUNNING = "Galley is running on this data. Stop every server and worker, then restore. Nothing was changed."
_held_until_exit = ExitStack()


def hold_the_data_folder() -> None:
    """Keep restores out while this process or a fork of it lives, after waiting for one that is under way."""
    with suppress(OSError):  # A full disk may have no room for the file.
        locks.lock(_held_until_exit.enter_context(private_file("running.lock").open("rb")), locks.LOCK_SH)


def keep_a_pulse() -> None:
    """Keep a connection in use. On SQLite it keeps the journal's index too, for which a full disk has no room."""

    def beat() -> None:
        while True:
            with suppress(Error):
                close_old_connections()
                with connection.cursor() as cursor:
                    cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
            time.sleep(_PULSE_SECONDS)

    threading.Thread(target=beat, daemon=True).start()


@contextmanager
def while_stopped() -> Iterator[None]:
    """Refuse if Galley is running. On SQLite, none starts until the block ends."""
    if connection.vendor == "sqlite":
        with private_file("running.lock").open("rb") as file:
            if not locks.lock(file, locks.LOCK_EX | locks.LOCK_NB):
                raise Refused(_RUNNING)
            yield
        return
    if "editor_user" in connection.introspection.table_names() and _has_a_pulse():
        raise Refused(f"{_RUNNING} Any other program that queries it as the same database user counts too.")
    yield


def _has_a_pulse() -> bool:
    # In a transaction, so that a pooler gives this session to no server meanwhile. It may hide a client's name.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_sleep(%s)", [2.5 * _PULSE_SECONDS])
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
            " AND usename = session_user AND backend_type = 'client backend' AND query_start > now()"
        )
        return cursor.fetchone() is not None
