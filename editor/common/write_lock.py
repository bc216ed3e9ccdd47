"""The queue in which writers wait: for SQLite's one write lock, or on PostgreSQL for a team's row."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import partial
from typing import IO, Any

from django.core.files import locks
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from editor.common.data_folder import private_file
from editor.common.threads import TooManyWaiting, stepping_aside

LOCK_WAIT_SECONDS = 20
# A wait this short is cheaper than stepping aside, which costs a thread and a new database connection.
_BRIEF_SECONDS = 0.05
_POLL_SECONDS = 0.001
_WRITES = ("BEGIN", "INSERT", "UPDATE", "DELETE")

# Only one thread of a process waits at each lock. So processes take turns, and the other threads need no connection.
_first_in_line: defaultdict[int | None, threading.Lock] = defaultdict(threading.Lock)
_has_the_file_lock = ContextVar("has_the_file_lock", default=False)


@contextmanager
def queued_transaction(team_id: int | None = None) -> Iterator[None]:
    """Open a transaction once the writers that came earlier are done. Name the team whose row it will wait for."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    if connection.in_atomic_block:
        with transaction.atomic():
            yield
    elif connection.vendor == "sqlite":
        with _file_lock(deadline), transaction.atomic():
            yield
    else:
        with _in_line(team_id, deadline) if team_id else nullcontext(), transaction.atomic():
            _limit_waits(connection, lock_seconds=deadline - time.monotonic())
            yield


@contextmanager
def _in_line(team_id: int | None, deadline: float) -> Iterator[None]:
    line = _first_in_line[team_id]
    _wait(lambda seconds: line.acquire(timeout=seconds), deadline)
    try:
        yield
    finally:
        line.release()


@contextmanager
def _file_lock(deadline: float) -> Iterator[None]:
    """Queue for SQLite. In its own retry loop, writers sleep ever longer, so some starve while the lock stands idle."""
    with _in_line(None, deadline), _opened("write.lock") as writing:
        # Whoever is next holds next.lock, so the process that has just written cannot push in again.
        with _opened("next.lock") as next_up:
            _wait(partial(_lock_file, next_up), deadline)
            _wait(partial(_lock_file, writing), deadline)
        token = _has_the_file_lock.set(True)
        try:
            yield
        finally:
            _has_the_file_lock.reset(token)


def _queue_statement(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    """Make the writes that are no actions, such as a session's, wait in the same queue."""
    if not sql.startswith(_WRITES) or _has_the_file_lock.get() or context["connection"].connection.in_transaction:
        return execute(sql, params, many, context)
    with _file_lock(time.monotonic() + LOCK_WAIT_SECONDS):
        return execute(sql, params, many, context)


def _wait(acquire: Callable[[float], bool], deadline: float) -> None:
    if acquire(_BRIEF_SECONDS):
        return
    try:
        with stepping_aside():
            if not acquire(max(deadline - time.monotonic(), 0)):
                raise OperationalError(f"another write has taken over {LOCK_WAIT_SECONDS} seconds")
    except TooManyWaiting:
        raise OperationalError("too many writes are waiting") from None


def _opened(name: str) -> IO[bytes]:
    return private_file(name).open("rb", buffering=0)


def _lock_file(file: IO[bytes], seconds: float) -> bool:
    """Try for a file lock again and again, since a wait for one cannot have a timeout."""
    started = time.monotonic()
    while not locks.lock(file, locks.LOCK_EX | locks.LOCK_NB):
        if (waited := time.monotonic() - started) >= seconds:
            return False
        time.sleep(min(max(_POLL_SECONDS, waited / 10), _BRIEF_SECONDS))
    return True


def _limit_waits(database: Any, *, lock_seconds: float, is_local: bool = True) -> None:
    """Set PostgreSQL's timeouts. The idle one frees the locks of a node that vanished without closing its connections.

    A pooler refuses them as options of the connection, and may give each transaction another session.
    """
    with database.cursor() as cursor:
        cursor.execute(
            "SELECT set_config('lock_timeout', %s, %s), set_config('idle_in_transaction_session_timeout', '5min', %s)",
            [f"{max(round(lock_seconds * 1000), 1)}ms", is_local, is_local],
        )


@receiver(connection_created)
def _prepare_connection(connection: BaseDatabaseWrapper, **signal: object) -> None:
    if connection.vendor == "postgresql":
        _limit_waits(connection, lock_seconds=LOCK_WAIT_SECONDS, is_local=False)
    elif connection.alias == DEFAULT_DB_ALIAS and _queue_statement not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _queue_statement)
