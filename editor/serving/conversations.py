"""What Galley remembers of a conversation: its root, its headers, and the values fetched for it.

Each write is one SQL statement with no transaction around it, so that no thread holds a lock while it waits for the
interpreter's. Nothing here may fail a render: with no database, a conversation is new, and the reply says so.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, connections
from django.utils import timezone

from editor.common.conversation_store import conversations_alias, report
from editor.models import FetchedValue, Team
from editor.models.sealing import seal, unseal
from galley.errors import Refused
from galley.serving.rendering import NO_CONVERSATION

LIFETIME = timedelta(days=30)
# A conversation's lifetime is renewed at most this often, so that most renders write nothing.
_RENEWAL = timedelta(hours=12)

_FIND = """
    SELECT key, parent_key, root_key, headers, expires_at > %(fresh)s FROM editor_conversation
    WHERE team_id = %(team)s AND key IN (%(key)s, %(parent)s) AND expires_at > %(now)s
"""
_INSERT = """
    INSERT INTO editor_conversation AS stored (team_id, key, parent_key, root_key, headers, expires_at)
    VALUES (%(team)s, %(key)s, %(parent)s, %(root)s, %(headers)s, %(expiry)s)
    ON CONFLICT (team_id, key) DO UPDATE SET headers = excluded.headers, expires_at = excluded.expires_at,
        parent_key = CASE WHEN stored.expires_at > %(now)s THEN stored.parent_key ELSE excluded.parent_key END,
        root_key = CASE WHEN stored.expires_at > %(now)s THEN stored.root_key ELSE excluded.root_key END
"""
_ADD_IF_NEW = f"{_INSERT} WHERE stored.expires_at <= %(now)s"
_STORE = f"{_ADD_IF_NEW} OR excluded.parent_key IN ('', stored.parent_key)"
# So that a render does not wait for the disk, as it does not on SQLite. It holds for this statement alone.
_WITHOUT_SYNC = " RETURNING set_config('synchronous_commit', 'off', true)"


@dataclass
class Conversation:
    team: Team
    # Blank for a render with no id, which is never stored.
    key: str
    parent_key: str
    root_key: str
    sealed_headers: str = ""
    is_fresh: bool = False
    has_stored_parent: bool = True
    # Why what it remembers could not be read or stored.
    failure: str = ""

    @property
    def headers(self) -> dict[str, Any]:
        return unseal(self.sealed_headers) if self.sealed_headers else {}

    def remember(self, headers: Mapping[str, Any]) -> None:
        """Store it with these headers, none of which may be secret."""
        if not self.key or self.failure or (self.is_fresh and self.headers == headers):
            return
        try:
            if not self.has_stored_parent:
                # A parent that was never seen counts as the root, and must stay so.
                _run(_ADD_IF_NEW, self.team, key=self.parent_key, parent="", root=self.root_key, headers="")
            sealed = seal(dict(headers)) if headers else ""
            _, stored = _run(
                _STORE, self.team, key=self.key, parent=self.parent_key, root=self.root_key, headers=sealed
            )
        except DatabaseError as error:
            self.failure = _logged(error)
            return
        if not stored:
            raise Refused(f"The conversation {self.key} has just been given another parent.")


def find_conversation(team: Team, key: str | None, parent_key: str | None) -> Conversation:
    """Return the stored conversation, or a new one."""
    conversation = _find(team, *("" if each in NO_CONVERSATION else str(each) for each in (key, parent_key)))
    if parent_key and parent_key in NO_CONVERSATION:
        # It is a sub-agent's, in a run that has no conversation. Its own id is not the user's.
        conversation.root_key = ""
    return conversation


def _find(team: Team, key: str, parent_key: str) -> Conversation:
    if key and key == parent_key:
        raise Refused("A conversation cannot be its own parent.")
    new = Conversation(team, key, parent_key, parent_key or key, has_stored_parent=not parent_key)
    try:
        rows, _ = _run(_FIND, team, key=key, parent=parent_key) if key or parent_key else ([], 0)
    except DatabaseError as error:
        return replace(new, failure=_logged(error))
    known = {row[0]: Conversation(team, *row) for row in rows}
    if stored := known.get(key):
        if parent_key not in ("", stored.parent_key):
            had = f"the parent {stored.parent_key}" if stored.parent_key else "no parent"
            raise Refused(f"The conversation {key} has {had}, and that cannot change.")
        return replace(stored, has_stored_parent=not stored.parent_key or stored.parent_key in known)
    if parent := known.get(parent_key):
        return Conversation(team, key, parent_key, parent.root_key, parent.sealed_headers)
    return new


def _run(statement: str, team: Team, **given: str) -> tuple[Sequence[Any], int]:
    """Return the rows that a statement gives, and the number that it changed."""
    database, now = connections[conversations_alias()], timezone.now()
    times = {"now": now, "fresh": now + LIFETIME - _RENEWAL, "expiry": now + LIFETIME}
    adapted = {name: database.ops.adapt_datetimefield_value(time) for name, time in times.items()}
    if database.vendor == "postgresql" and statement is not _FIND:
        statement += _WITHOUT_SYNC
    with database.cursor() as cursor:
        cursor.execute(statement, {"team": team.pk, **given, **adapted})
        return cursor.fetchall() if cursor.description else [], cursor.rowcount


def _logged(error: DatabaseError) -> str:
    report(error)
    return "Galley cannot use its database just now, so this conversation's root and headers are not remembered."


def cached_values(keys: list[str]) -> dict[str, Any]:
    try:
        rows = FetchedValue.objects.using(conversations_alias()).filter(key__in=keys, expires_at__gt=timezone.now())
        return {row.key: opened["value"] for row in rows if (opened := unseal(row.value))}
    except DatabaseError as error:
        report(error)
        return {}


def cache_values(team: Team, values: Mapping[str, Any]) -> None:
    expires_at = timezone.now() + LIFETIME
    rows = [
        FetchedValue(team_id=team.pk, key=key, value=seal({"value": value}), expires_at=expires_at)
        for key, value in values.items()
    ]
    try:
        FetchedValue.objects.using(conversations_alias()).bulk_create(
            rows, update_conflicts=True, unique_fields=["key"], update_fields=["value", "expires_at"]
        )
    except DatabaseError as error:
        report(error)
