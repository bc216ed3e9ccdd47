"""A team's two revisions, and the cache that they guard.

What a read depends on, and what an action changes, is told from the SQL that each runs, so neither can forget to say.
"""

import re
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, cast
from uuid import UUID
from weakref import WeakValueDictionary

from django.db import connection, transaction

from editor.models import Entry, ImportChoice, ImportedRows, MergeBase, Task, Team
from galley.serving.caches import MEGABYTE, SizedCache

T = TypeVar("T")

_TASKS = Task._meta.db_table
# An action that writes only to these has changed nothing that is cached.
_NEVER_CACHED = {model._meta.db_table for model in (Entry, MergeBase, ImportChoice, ImportedRows)}
_WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?(\w+)', re.IGNORECASE)


@contextmanager
def renewing_revisions(team: Team) -> Iterator[None]:
    """Give the team a new revision for whatever the `with` block writes, in the same transaction."""
    written: set[str] = set()

    def note(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
        result = execute(sql, params, many, context)
        # SQLite counts the rows of a statement with RETURNING only as they are fetched.
        if (write := _WRITE.match(sql)) and (context["cursor"].rowcount or "RETURNING" in sql):
            written.add(write[1])
        return result

    with connection.execute_wrapper(note):
        yield
    if (changed := written - _NEVER_CACHED) and not transaction.get_rollback():
        team.renew_revision(only_tasks=changed == {_TASKS})


class Revisions(NamedTuple):
    team: UUID
    # None for a read that touched no task.
    tasks: UUID | None


@dataclass
class _Reading:
    has_tasks: bool = False

    def __call__(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        self.has_tasks |= _TASKS in sql
        return execute(sql, *rest)


_reading: ContextVar[_Reading | None] = ContextVar("reading", default=None)
# For all teams together. A newer read takes the place of an outdated one, since revisions are no part of the key.
_cache = SizedCache(40 * MEGABYTE)
_turns: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()
_turns_lock = threading.Lock()


def read_once(key: Hashable, now: Revisions, read: Callable[[], T]) -> T:
    """Return what `read` gave at these revisions. Threads that want it at the same time wait for the first."""
    if not (entry := _current(key, now)):
        with _turns_lock:
            turn = _turns.setdefault((key, now.team), threading.Lock())
        with turn:
            entry = _current(key, now) or _fill(key, now, read)
    revisions, value = entry
    if revisions.tasks and (outer := _reading.get()):
        outer.has_tasks = True
    return cast("T", value)


def _current(key: Hashable, now: Revisions) -> tuple[Revisions, Any] | None:
    entry = _cache.get(key)
    return entry if entry and entry[0] in (now, (now.team, None)) else None


def _fill(key: Hashable, now: Revisions, read: Callable[[], Any]) -> tuple[Revisions, Any]:
    token = _reading.set(reading := _Reading())
    try:
        with connection.execute_wrapper(reading):
            value = read()
    finally:
        _reading.reset(token)
    entry = now if reading.has_tasks else Revisions(now.team, None), value
    _cache.put(key, entry)
    return entry
