"""Why a button would be refused, found before the click by asking the rules that would refuse it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import uuid4

from django.core.exceptions import ValidationError

from editor.common.rehearsal import undone
from editor.common.write_lock import queued_transaction
from editor.models import Document, Member, Record, Role, Task, Template
from editor.models.projects import Memory
from editor.publishing.protection import NeedsReview
from editor.records.actions.changes import add_template, remove_record
from editor.records.rules import refuse_archived_project, refuse_if_in_use


def why_in_use(record: Record) -> str:
    return _said(_refusal(lambda: refuse_if_in_use(record)))


def why_read_only(member: Member, record: Record) -> str:
    """Return why a record cannot be saved where it is, whatever its form holds."""
    if not isinstance(record, Document | Memory | Task):
        return ""
    return _said(_refusal(lambda: refuse_archived_project(member, record, record)))


def refusal_to_remove(member: Member, record: Record) -> ValidationError | None:
    with _rehearsing(member):
        return _refusal(lambda: remove_record(member, record))


def why_slot_waits(member: Member, role: Role, kind: str) -> str:
    """Return why a new template could not go straight into this slot of the role."""
    try:
        with _rehearsing(member):
            has_joined = add_template(member, role, Template(name=f"new-{uuid4().hex}", kind=kind))
    except NeedsReview:
        return (
            f"{role} has published prompts, which you cannot change alone. Write the template with no role. "
            "Once it is published, pick it in the role, and ask for a review."
        )
    except ValidationError as refusal:
        return _said(refusal)
    if has_joined:
        return ""
    return f"{role} has live agents, so a new template cannot join it yet. Save and publish it, then pick it there."


@contextmanager
def _rehearsing(member: Member) -> Iterator[None]:
    with queued_transaction(member.team_id), undone():
        yield


def _refusal(attempt: Callable[[], object]) -> ValidationError | None:
    try:
        attempt()
    except ValidationError as refusal:
        return refusal
    return None


def _said(refusal: ValidationError | None) -> str:
    return " ".join(refusal.messages) if refusal else ""
