"""What Galley remembers of a conversation: its root, its headers, and the values fetched for it."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from editor.models import Conversation, FetchedValue, Team
from editor.models.sealing import seal, unseal
from galley.errors import Refused
from galley.serving.rendering import NO_CONVERSATION

LIFETIME = timedelta(days=30)
# A conversation's lifetime is renewed at most this often, so that most renders write nothing.
_RENEWAL = timedelta(hours=12)


def find_conversation(team: Team, key: str | None, parent_key: str | None) -> Conversation:
    """Return the stored conversation, or a new unsaved one. With no id, its key is blank and it is never stored."""
    conversation = _find(team, *("" if each in NO_CONVERSATION else str(each) for each in (key, parent_key)))
    if parent_key and parent_key in NO_CONVERSATION:
        # It is a sub-agent's, in a run that has no conversation. Its own id is not the user's.
        conversation.root_key = ""
    return conversation


def _find(team: Team, key: str, parent_key: str) -> Conversation:
    if key and key == parent_key:
        raise Refused("A conversation cannot be its own parent.")
    alive = team.conversations.filter(key__in=[key, parent_key], expires_at__gt=timezone.now())
    known = {row.key: row for row in alive} if key or parent_key else {}
    if stored := known.get(key):
        if parent_key not in ("", stored.parent_key):
            had = f"the parent {stored.parent_key}" if stored.parent_key else "no parent"
            raise Refused(f"The conversation {key} has {had}, and that cannot change.")
        return stored
    if parent := known.get(parent_key):
        return Conversation(team=team, key=key, parent_key=parent_key, root_key=parent.root_key, headers=parent.headers)
    return Conversation(team=team, key=key, parent_key=parent_key, root_key=parent_key or key)


def remembered_headers(conversation: Conversation) -> dict[str, Any]:
    return unseal(conversation.headers) if conversation.headers else {}


def remember(conversation: Conversation, headers: Mapping[str, Any]) -> None:
    """Store a conversation with its headers, none of which may be secret."""
    now = timezone.now()
    is_current = conversation.pk and conversation.expires_at > now + LIFETIME - _RENEWAL
    if not conversation.key or (is_current and remembered_headers(conversation) == headers):
        return
    team, kept = conversation.team, {"expires_at": now + LIFETIME, "headers": seal(dict(headers)) if headers else ""}
    with transaction.atomic():
        for model in (Conversation, FetchedValue):
            model.objects.filter(expires_at__lte=now).delete()
        if conversation.parent_key:
            # A parent that was never seen counts as the root, and must stay so.
            root = {"root_key": conversation.root_key, "expires_at": now + LIFETIME}
            team.conversations.get_or_create(key=conversation.parent_key, defaults=root)
        lineage = {"parent_key": conversation.parent_key, "root_key": conversation.root_key}
        stored, _ = team.conversations.update_or_create(
            key=conversation.key, defaults=kept, create_defaults=kept | lineage
        )
        if conversation.parent_key not in ("", stored.parent_key):
            raise Refused(f"The conversation {conversation.key} has just been given another parent.")


def cached_values(keys: list[str]) -> dict[str, Any]:
    rows = FetchedValue.objects.filter(key__in=keys, expires_at__gt=timezone.now())
    return {row.key: opened["value"] for row in rows if (opened := unseal(row.value))}


def cache_values(team: Team, values: Mapping[str, Any]) -> None:
    expires_at = timezone.now() + LIFETIME
    rows = [
        FetchedValue(team=team, key=key, value=seal({"value": value}), expires_at=expires_at)
        for key, value in values.items()
    ]
    FetchedValue.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["key"], update_fields=["value", "expires_at"]
    )
