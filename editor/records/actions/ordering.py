"""The order of a routine's steps, and of a project's memories."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max

from editor.common.activity import Verb, log
from editor.models import Level, Member, Ordered


def place(part: Ordered) -> None:
    """One that is new to its parent goes last."""
    if not part.siblings.filter(pk=part.pk).exists():
        part.position = part.siblings.aggregate(last=Max("position", default=0))["last"] + 1


@transaction.atomic
def move(member: Member, part: Ordered, *, up: bool) -> None:
    member.require(Level.EDITOR)
    member.team.lock()
    parts = list(part.siblings)
    index = parts.index(part)
    parts.insert(max(index - 1, 0) if up else index + 1, parts.pop(index))
    reorder(member, parts)


@transaction.atomic
def reorder(member: Member, parts: Sequence[Ordered]) -> None:
    """`parts` are all of one parent's."""
    member.require(Level.EDITOR)
    member.team.lock()
    first = parts[0]
    before = ", ".join(map(str, first.siblings))
    for position, part in enumerate(parts, 1):
        part.position = position
    first.siblings.bulk_update(parts, ["position"])
    log(member, Verb.CHANGED, first.parent, [(first.plural(), before, ", ".join(map(str, parts)))])
