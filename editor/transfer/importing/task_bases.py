"""Tells a row's edits from its outdated cells, so that a sheet or a tracker's file undoes no newer work."""

import json
import zlib
from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from editor.models import Entry, ImportedRows, Task, Team
from editor.transfer.importing.plan import Plan
from editor.transfer.task_rows import Marks, TaskRow, as_text, marks_of
from galley.folders.package import Item
from galley.records.projects import TASK
from galley.text.tidying import shorten, tidy_name

# By a row's key: the id of the task that it became, and the row's values at its last import.
Bases = dict[str, tuple[str, Marks]]
_EMPTIED_SHOWN = 10


def load_bases(team: Team) -> Bases:
    stored = ImportedRows.objects.filter(team=team).first()
    bases: Bases = json.loads(zlib.decompress(stored.packed)) if stored else {}
    return bases


def store_bases(team: Team, bases: Bases) -> None:
    packed = zlib.compress(json.dumps(bases, separators=(",", ":")).encode(), 1)
    ImportedRows.objects.update_or_create(team=team, defaults={"packed": packed})


class Merged(NamedTuple):
    changes: dict[str, Any]
    # The row's base for the next import.
    marks: Marks
    has_kept: bool = False


class RowMerge:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._emptied: list[str] = []

    def merge(self, item: Item, task: Task, wanted: dict[str, Any], base: Marks) -> Merged:
        marks, changes = marks_of(wanted), {}
        kept, is_edited, all_have_bases = [], False, True
        for name, value in wanted.items():
            here = task.project.slug if name == "project" else task.value_of(name)
            if here == value:
                continue
            has_base = name in base
            is_newer = marks_of({name: here})[name] != base[name] if has_base else self._was_edited(task, name)
            if self._plan.options.overwrite or not is_newer:
                changes[name] = value
                continue
            verb = "are" if isinstance(here, list) else "is"
            kept.append(f"its {TASK.label_of(name)} {verb} {quoted(here)}, not {quoted(value)}")
            # Its mark goes, so the old base stays, and the next import sees the same.
            is_edited |= marks.pop(name) != base.get(name)
            all_have_bases &= has_base
        if kept:
            what = f"task {task.slug}: {'; '.join(kept)}. It changed here"
            self._plan.keep(item, what, is_edited=is_edited, has_base=all_have_bases)
        for name in item.columns if isinstance(item, TaskRow) else ():
            is_empty = name not in item.fields and name not in ("id", "slug", "project")
            if is_empty and task.value_of(name) not in (TASK.fields[name].blank, TASK.fields[name].default):
                self._emptied.append(f"the {TASK.label_of(name)} of {task.slug}")
        return Merged(changes, base | marks, bool(kept))

    def note_emptied(self) -> None:
        if self._emptied:
            more = len(self._emptied) - _EMPTIED_SHOWN
            kept = ", ".join(sorted(self._emptied)[:_EMPTIED_SHOWN]) + (f", and {more:,} more" if more > 0 else "")
            self._plan.notes.append(f"An empty cell changes nothing, so these stay until cleared in Galley: {kept}.")

    def _was_edited(self, task: Task, name: str) -> bool:
        return TASK.label_of(name).casefold() in self._history[0].get(task.slug, ())

    def was_deleted(self, slug: str) -> bool:
        return slug in self._history[1]

    @cached_property
    def _history(self) -> tuple[dict[str, set[str]], set[str]]:
        """For rows with no base: by slug, the fields that a person was the last to change; and the deleted slugs."""
        edited, deleted = defaultdict[str, set[str]](set), set[str]()
        entries = self._plan.member.team.activity.filter(noun=Task.noun()).exclude(verb=Entry.Verb.CREATED)
        for verb, path, is_import, changes in entries.order_by("pk").values_list(
            "verb", "path", "is_import", "changes"
        ):
            labels = {label.casefold(): old for label, old, _ in changes}
            earlier = edited.pop(labels.get("slug", ""), set())
            if verb == Entry.Verb.DELETED:
                deleted.add(labels.get("slug", ""))
            else:
                slug = path.rstrip("/").rpartition("/")[2]
                fields = edited[slug] | earlier
                edited[slug] = fields - labels.keys() if is_import else fields | labels.keys()
        return edited, deleted


def quoted(value: object, start: int = 0) -> str:
    text = as_text(value)
    return f"“{'…' * bool(start)}{shorten(tidy_name(text[start : start + 200]), 60)}”" if text else "empty"
