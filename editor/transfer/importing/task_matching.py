"""Finds the stored task that each row means, though it may have been renamed, moved or deleted since."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from rapidfuzz import fuzz

from editor.models import Project, Task
from editor.models.base import first_free
from editor.transfer.importing.plan import Plan, blamed_on
from editor.transfer.importing.task_bases import Bases
from editor.transfer.task_rows import TaskRow, marks_of
from galley.folders.package import Item
from galley.text.tidying import tidy_name

# An id that may be only the place of a row in its sheet.
_ROW_NUMBER = re.compile(r"[\d.]{1,6}")
# Titles that are less alike than this, of 100, are not one title corrected.
_ALIKE = 60


@dataclass
class Match:
    item: Item
    title: str
    own_id: str
    # The project that the row names, and the task that it means if there is one.
    project: Project
    task: Task | None
    # What the row is known by from one import to the next.
    key: str = ""
    is_deleted: bool = False

    @property
    def id_prefix(self) -> str:
        """What the keys of all rows with ids of this kind start with."""
        tracker = self.item.numbered_by if isinstance(self.item, TaskRow) else ""
        return _key(self.project, "own", f"{tracker}:" if tracker else "")


class TaskMatcher:
    """Goes by id, else by what the row became at an earlier import, else by slug, else by project and title."""

    def __init__(self, plan: Plan, items: list[Item], bases: Bases) -> None:
        self._plan, self._items, self._bases = plan, items, bases
        self.projects = {project.slug: project for project in Project.of(plan.member.team)}
        self._default_project = plan.options.project
        tasks = list(Task.of(plan.member.team).prefetch_related("project").order_by("pk"))
        self._by_id = {task.value_of("id"): task for task in tasks}
        self._by_slug = {task.slug: task for task in tasks}
        self._by_folded_slug, self._by_title = defaultdict(list), defaultdict(list)
        for task in tasks:
            self._by_folded_slug[task.slug.casefold()].append(task)
            self._by_title[task.project_id, task.title].append(task)
        self._taken = {*self._by_slug, *(str(item.fields["slug"]) for item in items if item.fields.get("slug"))}
        self.stand_ins: set[str] = set()
        self._origins: dict[str, str] = {}

    def matches(self) -> list[Match]:
        matches, found = [], dict[object, Project]()
        for item in self._items:
            task, named = self._named_by(item), item.fields.get("project")
            if not (project := found.get(key := (str(named), task and task.project_id))):
                with blamed_on(item.origin):
                    project = found[key] = self._project(named, task)
            own_id = item.own_id if isinstance(item, TaskRow) else ""
            matches.append(Match(item, tidy_name(str(item.fields.get("title"))), own_id, project, task))
        numbered = defaultdict(list)
        for match in matches:
            if match.own_id and not match.item.fields.get("slug"):
                numbered[match.id_prefix].append(match)
        for prefix, rows in numbered.items():
            self._check_numbers(rows[0].project, prefix, rows)
        self._follow_earlier_imports(matches)
        self._match_titles(matches)
        return matches

    def _named_by(self, item: Item) -> Task | None:
        slug = str(item.fields.get("slug"))
        task = self._by_id.get(str(item.fields.get("id")).lower()) or self._by_slug.get(slug)
        if task or item.fields.get("id") or not item.fields.get("slug") or self._plan.package.is_complete:
            return task
        return next(iter(self._by_folded_slug.get(slug.casefold(), ())), None)

    def _project(self, named: object, task: Task | None) -> Project:
        if not named and task and not self._default_project:
            return task.project
        wanted = tidy_name(str(named or self._default_project))
        if wanted in self.projects:
            return self.projects[wanted]
        active = [project for project in self.projects.values() if not project.archived]
        found = [
            each for each in active if not wanted or wanted.casefold() in (each.name.casefold(), each.slug.casefold())
        ]
        if not found and self._default_project and wanted != self._default_project:
            self.stand_ins.add(wanted)
            return self._project(None, None)
        if len(found) != 1:
            which = f"No single project is called {wanted}." if wanted else "The file names no project."
            raise ValidationError(
                f"{which} Choose one for the import: {', '.join(map(str, active)) or 'create it first'}."
            )
        return found[0]

    def _check_numbers(self, project: Project, prefix: str, rows: list[Match]) -> None:
        """Go by titles if the ids repeat, or are those of another sheet, or if the rows were numbered anew."""
        if len({row.own_id for row in rows}) < len(rows):
            self._plan.notes.append(f"Some ids stand twice for {project}, so its tasks are matched by title.")
            for row in rows:
                row.own_id = ""
            return
        known = {
            key.removeprefix(prefix): base
            for key, base in self._bases.items()
            if key.startswith(prefix) and _ROW_NUMBER.fullmatch(key, len(prefix))
        }
        if not (seen := [row for row in rows if row.own_id in known]):
            return
        titles = {row.own_id: marks_of({"title": row.title})["title"] for row in rows}
        # The earlier rows whose title is no longer at their number.
        displaced = defaultdict(list)
        for number, base in known.items():
            if base[1].get("title") != titles.get(number):
                displaced[base[1].get("title")].append(number)
        retitled = [row for row in seen if known[row.own_id][1].get("title") != titles[row.own_id]]
        tasks = ((row, self._by_id.get(known[row.own_id][0])) for row in retitled)
        unlike = sum(
            not task or fuzz.ratio(task.title.casefold(), row.title.casefold()) < _ALIKE for row, task in tasks
        )
        added = {title for number, title in titles.items() if number not in known}
        has_shifted = any(
            titles[row.own_id] in displaced or known[row.own_id][1].get("title") in added for row in retitled
        )
        if has_shifted or unlike > len(seen) / 2:
            self._plan.notes.append(
                f"The ids for {project} stood for other titles at the last import, so its tasks are matched by title."
            )
            for numbers in displaced.values():
                for number in numbers:
                    del self._bases[prefix + number]
            for row in rows:
                if prefix + row.own_id not in self._bases and (numbers := displaced.get(titles[row.own_id], [])):
                    self._bases[prefix + row.own_id] = known[numbers.pop(0)]

    def _follow_earlier_imports(self, matches: list[Match]) -> None:
        seen = Counter[str]()
        for match in matches:
            item, fields = match.item, match.item.fields
            if fields.get("id"):
                # Each export of a task is a row of its own, since its cells may be outdated in another way.
                exported = item.exported if isinstance(item, TaskRow) else None
                match.key = _key(match.project, "id", f"{fields['id']} {sum(exported.values()) if exported else ''}")
            elif slug := str(fields.get("slug") or ""):
                has_twin = len(self._by_folded_slug.get(slug.casefold(), ())) > 1
                match.key = _key(match.project, "slug", slug if has_twin else slug.casefold())
            elif match.own_id:
                match.key = match.id_prefix + match.own_id
            else:
                seen[key := _key(match.project, "title", match.title)] += 1
                match.key = f"{key} {seen[key]}"
            base = self._bases.get(match.key)
            if base and base[0] in self._by_id:
                match.task = self._by_id[base[0]]
            elif match.task and self._is_anothers_slug(match, match.task):
                match.task = None
                del fields["slug"]
            match.is_deleted = bool(base) and not match.task

    def _is_anothers_slug(self, match: Match, task: Task) -> bool:
        """Tell whether a row's own id is the slug of another project's task. Refuse that in a column of slugs."""
        fields = match.item.fields
        if fields.get("id") or task.project == match.project or "title" not in fields or task.title == match.title:
            return False
        if match.own_id:
            return True
        with blamed_on(match.item.origin):
            raise ValidationError(f"The slug {task.slug} is that of another task, “{task}” in {task.project}.")

    def _match_titles(self, matches: list[Match]) -> None:
        claimed = {match.task.pk for match in matches if match.task}
        with_own_id = {base[0] for key, base in self._bases.items() if key.split(" ", 2)[1] in ("own", "slug")}
        titles = Counter(match.title for match in matches)
        for match in matches:
            if match.item.fields.get("id") or match.item.fields.get("slug") or (match.task and match.own_id):
                continue
            namesakes = self._by_title.get((match.project.pk, match.title), [])
            if match.own_id:
                namesakes = [task for task in namesakes if task.value_of("id") not in with_own_id]
            if len(namesakes) > titles[match.title]:
                with blamed_on(match.item.origin):
                    raise ValidationError(
                        f"Several tasks have the title {match.title}. Add a Slug column to say which this is."
                    )
            if not match.task and (task := next((each for each in namesakes if each.pk not in claimed), None)):
                claimed.add(task.pk)
                if match.is_deleted:  # Its base is that of the deleted task.
                    del self._bases[match.key]
                match.task, match.is_deleted = task, False

    def claim(self, task: Task, match: Match) -> None:
        """Give a new task a free slug, and refuse a task that another row stands for too."""
        task.slug, origin = task.slug or first_free(task.natural_slug, self._taken), match.item.origin
        self._taken.add(task.slug)
        if self._by_slug.get(task.slug, task) is not task:
            raise ValidationError({"slug": f"Another task has the slug {task.slug}."})
        given_id = task.value_of("id") if match.item.fields.get("id") else task.slug
        for key in (task.slug, given_id, task.slug if self._plan.package.is_complete else match.key):
            if self._origins.setdefault(key, origin) != origin:
                raise ValidationError(f"The task {task.slug} is also at {self._origins[key]}.")


def _key(project: Project, kind: str, name: str) -> str:
    return f"{project.pk} {kind} {name}"
