"""The order of a routine's steps, and of a project's memories."""

from collections.abc import Sequence
from contextlib import nullcontext

from django.core.exceptions import ValidationError

from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.models import Level, Member, Ordered
from editor.publishing.protection import protecting_reviewed_labels


@action(Level.EDITOR)
def move(member: Member, part: Ordered, *, up: bool) -> None:
    parts = list(part.siblings)
    if part not in parts:
        raise ValidationError(f"This {part.noun()} has just been moved or deleted.")
    index = parts.index(part)
    parts.insert(max(index - 1, 0) if up else index + 1, parts.pop(index))
    reorder(member, parts)


@action(Level.EDITOR)
def reorder(member: Member, parts: Sequence[Ordered]) -> None:
    """Put all of one parent's parts in this order. That of steps is an instruction, and that of memories is data."""
    first = parts[0]
    before = ", ".join(map(str, first.siblings))
    moved = [(part, position) for position, part in enumerate(parts, 1) if part.position != position]
    for part, position in moved:
        part.position = position
    # A review holds a record's fields, and an order is none of them.
    guard = protecting_reviewed_labels(member, offers_review=False)
    with guard if first.declaration.is_instruction else nullcontext():
        first.siblings.bulk_update([part for part, _ in moved], ["position"])
    log(member, Verb.CHANGED, first.parent, [(first.plural(), before, ", ".join(map(str, parts)))])
