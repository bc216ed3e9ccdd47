"""Tasks come by the thousand and touch nothing that is published, so they are stored in bulk."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from uuid import UUID, uuid4

from rapidfuzz.distance import Prefix

from editor.common.activity import Change, Verb, log, logging_together
from editor.models import Project, Task
from editor.models.base import raise_faults
from editor.models.field_texts import differences, field_texts
from editor.models.plain_sql import insert_all, update_all
from editor.models.serialization import deserialize_into
from editor.records.scenarios import follow_moved_tasks
from editor.transfer.importing.plan import Plan, blamed_on
from editor.transfer.importing.task_bases import Merged, RowMerge, load_bases, quoted, store_bases
from editor.transfer.importing.task_matching import Match, TaskMatcher
from editor.transfer.task_rows import Marks, TaskRow, marks_of
from galley.records.projects import TASK
from galley.records.record_type import Fields

_COLUMNS = [field.attname for field in Task._meta.concrete_fields]
_SHARED = ("project", "source", "status", "priority", "type")


def import_tasks(plan: Plan, section: str) -> None:
    importer = _Importer(plan, section)
    for match in importer.matcher.matches():
        with blamed_on(match.item.origin):
            importer.add(match)
    importer.merge.note_emptied()
    if stand_ins := importer.matcher.stand_ins:
        plan.notes.append(f"Tasks of {', '.join(sorted(stand_ins))} go into {plan.options.project}.")
    if not plan.options.dry_run or len(plan.package.sections) > 1:  # Other records may name them.
        importer.store()


class _Importer:
    def __init__(self, plan: Plan, section: str) -> None:
        # An exported folder has been merged already, with all its records.
        self._plan, self._is_folder = plan, plan.package.is_complete
        self._bases = {} if self._is_folder else load_bases(plan.member.team)
        items = [each for each in plan.package.sections[section] if not plan.skip_if_orphaned(section, each)]
        self.matcher, self.merge = TaskMatcher(plan, items, self._bases), RowMerge(plan)
        self._entries: list[tuple[Verb, Task, list[Change]]] = []

    def add(self, match: Match) -> None:
        plan, item, stored = self._plan, match.item, match.task
        if not stored and self._stays_deleted(match):
            return
        if match.project.archived or (stored and stored.project.archived and not self._is_folder):
            plan.skip(item, stored or self._with_slug(match), "its project is archived here")
            return
        if stored:
            fields, marks, has_kept = self._merged(stored, match)
            task, changes = stored, _update(stored, match.project, fields)
        else:
            task, has_kept = _new_task(match.project, item.fields), False
            marks = {} if self._is_folder else marks_of(item.fields | {"project": match.project.slug})
        self.matcher.claim(task, match)
        if not stored:
            changes = differences(Task, {}, field_texts(task))
        if not self._is_folder:
            self._bases[match.key] = task.value_of("id"), marks
        if changes or not has_kept:  # Or it is listed as skipped already.
            described = [_described(*each) for each in changes] if stored else []
            plan.report_changes(task, is_new=not stored, changed=described)
        if changes:
            self._entries.append((Verb.CHANGED if stored else Verb.CREATED, task, changes))

    def _with_slug(self, match: Match) -> Task:
        task = _new_task(match.project, match.item.fields)
        self.matcher.claim(task, match)
        return task

    def _stays_deleted(self, match: Match) -> bool:
        """Skip a row whose task was deleted here, and tell whether it was."""
        slug, base = match.item.fields.get("slug"), self._base(match)
        is_deleted = match.is_deleted or (base and self.merge.was_deleted(str(slug)))
        if not is_deleted or self._plan.options.overwrite:
            return False
        is_edited = any(
            base.get(name) != mark for name, mark in marks_of(match.item.fields).items() if name != "project"
        )
        self._plan.keep(match.item, f"task {slug or quoted(match.title)}: it was deleted here", is_edited=is_edited)
        return True

    def _base(self, match: Match) -> Marks:
        """Return a row's values when it last agreed with Galley, as far as they are known."""
        if known := self._bases.get(match.key):
            return known[1]
        return (match.item.exported if isinstance(match.item, TaskRow) else None) or {}

    def _merged(self, task: Task, match: Match) -> Merged:
        """Return what to set in a stored task. It keeps its id, and its slug unless the row has that id and another."""
        fields = self._plan.fields_for(Task, match.item) | {"project": match.project.slug}
        if not (fields.pop("id", None) and fields.get("slug")):
            fields.pop("slug", None)
        return Merged(fields, {}) if self._is_folder else self.merge.merge(match.item, task, fields, self._base(match))

    def store(self) -> None:
        member = self._plan.member
        update_all([task for verb, task, _ in self._entries if verb is Verb.CHANGED])
        insert_all([task for verb, task, _ in self._entries if verb is Verb.CREATED])
        with logging_together():
            for entry in self._entries:
                log(member, *entry)
        follow_moved_tasks(member)
        if not self._is_folder:
            store_bases(member.team, self._bases)


def _update(task: Task, project: Project, fields: dict[str, Any]) -> list[Change]:
    if not fields:
        return []
    before = field_texts(task)
    if fields.pop("project", None):
        task.project = project
    deserialize_into(task, fields)
    task.validate(just_set=fields)
    return differences(Task, before, field_texts(task))


def _new_task(project: Project, fields: Fields) -> Task:
    given = {**fields, "project": project.slug}
    shared = tuple((name, given.pop(name)) for name in _SHARED if type(given.get(name)) is str)
    own, errors = TASK.clean_fields({"title": None, **given})
    defaults, shared_errors = _with_defaults(shared)
    raise_faults((name, str(error)) for name, error in {**errors, **shared_errors}.items())
    row = defaults | own
    row |= TASK.tidy(row)
    raise_faults(TASK.check(row))
    identity = row.pop("id")
    columns = {name: TASK.fields[name].dump(value) for name, value in row.items()}
    columns |= {"uuid": UUID(identity) if identity else uuid4(), "team_id": project.team_id}
    task = Task(*map(columns.get, _COLUMNS))  # By position, which takes a third of the time.
    task.project = project
    return task


@lru_cache(maxsize=1024)
def _with_defaults(shared: tuple[tuple[str, str], ...]) -> tuple[dict[str, Any], Mapping[str, Exception]]:
    """Return a clean task that has only these values, which many rows have alike, and the errors in them."""
    return TASK.clean_whole({"title": "Untitled", **dict(shared)})


def _described(label: str, old: str, new: str) -> str:
    """Return a change in a few words. Long texts are shown from just before their first difference."""
    same = Prefix.similarity(old, new)
    start = same - 20 if same > 40 else 0
    return f"{label} {quoted(old, start)} → {quoted(new, start)}"
