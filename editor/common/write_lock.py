"""A queue for SQLite's one write lock."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.core.files import locks
from django.db import OperationalError, connection, transaction

from editor.common.data_folder import private_file

# Only one thread of a process waits at the file lock, so that processes take turns.
_one_thread = threading.Lock()


@contextmanager
def queued_transaction() -> Iterator[None]:
    """Open a transaction once the writers that came earlier are done.

    In SQLite's own retry loop, writers sleep ever longer between tries, so some starve while the lock stands idle.
    """
    with ExitStack() as held:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            if not _one_thread.acquire(timeout=LOCK_WAIT_SECONDS):
                raise OperationalError("database is locked")
            held.callback(_one_thread.release)
            locks.lock(held.enter_context(private_file("write.lock").open("rb", buffering=0)), locks.LOCK_EX)
        with transaction.atomic():
            yield


LOCK_WAIT_SECONDS = 20
