"""A queue for SQLite's one write lock."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.core.files import locks
from django.db import OperationalError, connection, transaction

from editor.common.data_folder import private_file

# One thread of each process queues, so the turn goes to another process, while this one is busy with its reply.
_one_thread = threading.Lock()


@contextmanager
def queued_transaction() -> Iterator[None]:
    """A transaction for a short change that many may make at once.

    SQLite's own waiters sleep ever longer and try again, so the lock stands idle while some of them starve.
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
