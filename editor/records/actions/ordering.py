"""The order of a routine's steps, and of a project's memories."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from editor.common.actions import action
from editor.common.activity import Verb, log
from editor.models import Level, Member, Ordered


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
    """Put all of one parent's parts in this order. No review applies: only the order of memories reaches a prompt."""
    first = parts[0]
    before = ", ".join(map(str, first.siblings))
    for position, part in enumerate(parts, 1):
        part.position = position
    first.siblings.bulk_update(parts, ["position"])
    log(member, Verb.CHANGED, first.parent, [(first.plural(), before, ", ".join(map(str, parts)))])
