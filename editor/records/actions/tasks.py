"""Changing or deleting many tasks at once. It is done in bulk, since every other writer waits meanwhile."""

from collections.abc import Collection, Sequence

from editor.common.actions import action
from editor.common.activity import Verb, log, logging_together
from editor.models import Level, Member, Task
from editor.models.field_texts import differences, field_texts
from editor.models.plain_sql import update_all
from editor.models.serialization import deserialize_into
from editor.records.queries import tasks_among
from editor.records.rules import refuse_archived_project
from editor.records.scenarios import follow_moved_tasks
from galley.records.record_type import Fields
from galley.text.tidying import fold


@action(Level.EDITOR)
def change_tasks(
    member: Member, pks: Collection[int], fields: Fields, add_tags: Sequence[str] = (), remove_tags: Sequence[str] = ()
) -> tuple[int, int]:
    """Give these tasks the same value in each of `fields`. Return how many are still there, and how many changed."""
    wanted = Task(team=member.team)
    deserialize_into(wanted, {**fields, "tags": list(add_tags)})
    if "project" in fields:
        refuse_archived_project(member, None, wanted)
    tasks, changed = list(tasks_among(member.team, pks).prefetch_related("project").order_by("pk")), []
    with logging_together():
        for task in tasks:
            before = field_texts(task)
            for name in fields:
                setattr(task, name, getattr(wanted, name))
            task.set_value("tags", _retagged(task.value_of("tags"), wanted.value_of("tags"), remove_tags))
            if changes := differences(Task, before, field_texts(task)):
                changed.append(task)
                log(member, Verb.CHANGED, task, changes)
    update_all(changed)
    follow_moved_tasks(member)
    return len(tasks), len(changed)


def _retagged(tags: list[str], added: Sequence[str], removed: Sequence[str]) -> list[str]:
    """Remove tags, then add some. As in a filter, Café and cafe are one tag."""
    unwanted = set(map(fold, removed))
    kept = [tag for tag in tags if fold(tag) not in unwanted]
    held = set(map(fold, kept))
    return [*kept, *(tag for tag in added if fold(tag) not in held)]


@action(Level.EDITOR)
def delete_tasks(member: Member, pks: Collection[int]) -> int:
    """Delete these tasks, and return how many were still there."""
    rows = tasks_among(member.team, pks)
    with logging_together():
        for task in (tasks := list(rows.prefetch_related("project").order_by("pk"))):
            log(member, Verb.DELETED, task, differences(Task, field_texts(task), {}))
    rows.delete()
    return len(tasks)
