"""Tasks come by the thousand and touch nothing that is published, so they are stored in bulk."""

from collections import Counter, defaultdict
from uuid import uuid4

from django.core.exceptions import ValidationError

from editor.common.activity import Verb, log, logging_together
from editor.models import Project, Task
from editor.models.base import column_name, first_free, raise_faults
from editor.models.field_texts import differences, field_texts
from editor.models.plain_sql import insert_all, update_all
from editor.models.serialization import deserialize_into
from editor.records.scenarios import follow_moved_tasks
from editor.transfer.importing.plan import Plan, blamed_on
from galley.folders.package import Item
from galley.records.projects import TASK
from galley.records.record_type import Fields
from galley.text.tidying import tidy_name

_COLUMNS = [field.attname for field in Task._meta.concrete_fields]


class _Matcher:
    """Finds the stored task that a row means: by id, else by slug, else by project and title."""

    def __init__(self, plan: Plan, items: list[Item]) -> None:
        self.team = plan.member.team
        self.projects = {project.slug: project for project in Project.of(self.team)}
        self.default_project = plan.options.project
        tasks = list(Task.of(self.team).prefetch_related("project").order_by("pk"))
        self.by_id = {task.value_of("id"): task for task in tasks}
        self.by_slug = {task.slug: task for task in tasks}
        self.taken = {*self.by_slug, *(str(item.fields["slug"]) for item in items if item.fields.get("slug"))}
        self.by_title = defaultdict(list)
        for task in tasks:
            self.by_title[task.project_id, task.title].append(task)
        self.titles = Counter(tidy_name(str(item.fields.get("title"))) for item in items)
        self.stand_ins: set[str] = set()
        self.origins: dict[str, str] = {}

    def project(self, named: object, task: Task | None) -> Project:
        if not named and task and not self.default_project:
            return task.project
        wanted = tidy_name(str(named or self.default_project))
        if wanted in self.projects:
            return self.projects[wanted]
        active = [project for project in self.projects.values() if not project.archived]
        found = [
            each for each in active if not wanted or wanted.casefold() in (each.name.casefold(), each.slug.casefold())
        ]
        if not found and self.default_project and wanted != self.default_project:
            self.stand_ins.add(wanted)
            return self.project(None, None)
        if len(found) != 1:
            which = f"No single project is called {wanted}." if wanted else "The file names no project."
            raise ValidationError(
                f"{which} Choose one for the import: {', '.join(map(str, active)) or 'create it first'}."
            )
        return found[0]

    def task(self, item: Item) -> tuple[Task | None, Project]:
        """Return the stored task if there is one, and the project that it is to be in."""
        fields = item.fields
        task = self.by_id.get(str(fields.get("id")).lower()) or self.by_slug.get(str(fields.get("slug")))
        project = self.project(fields.get("project"), task)
        title = tidy_name(str(fields.get("title")))
        if not fields.get("id") and not fields.get("slug"):
            namesakes = self.by_title[project.pk, title]
            if len(namesakes) > self.titles[title]:
                raise ValidationError(f"Several tasks have the title {title}. Add a Slug column to say which this is.")
            task = namesakes.pop(0) if namesakes else None
        elif task and not fields.get("id") and task.project != project and "title" in fields and task.title != title:
            raise ValidationError(f"The slug {task.slug} is that of another task, “{task}” in {task.project}.")
        return task, project

    def claim(self, task: Task, origin: str) -> None:
        task.slug = task.slug or first_free(task.natural_slug, self.taken)
        self.taken.add(task.slug)
        if self.by_slug.get(task.slug, task) is not task:
            raise ValidationError({"slug": f"Another task has the slug {task.slug}."})
        for key in (task.slug, task.value_of("id")):
            if self.origins.setdefault(key, origin) != origin:
                raise ValidationError(f"The task {key} is also at {self.origins[key]}.")


def _new_task(project: Project, fields: Fields) -> Task:
    row, errors = TASK.clean_whole({**fields, "project": project.slug})
    raise_faults((name, str(error)) for name, error in errors.items())
    row |= TASK.tidy(row)
    raise_faults(TASK.check(row))
    row["id"] = row["id"] or str(uuid4())
    columns = {column_name(name): TASK.fields[name].dump(value) for name, value in row.items()}
    columns["team_id"] = project.team_id
    return Task(*map(columns.get, _COLUMNS))  # By position, which takes a third of the time.


def _updated(task: Task, fields: Fields) -> Task:
    """Set a stored task's fields. It keeps its id, and its slug unless one is given."""
    kept = ("project", "id") if fields.get("slug") else ("project", "id", "slug")
    given = {name: value for name, value in fields.items() if name not in kept}
    deserialize_into(task, given)
    task.validate(just_set=given)
    return task


def import_tasks(plan: Plan, section: str) -> None:
    items = plan.package.sections[section]
    matcher = _Matcher(plan, items)
    new: list[Task] = []
    changed: list[Task] = []
    entries = []
    for item in (each for each in items if not plan.skip_if_orphaned(section, each)):
        with blamed_on(item.origin):
            stored, project = matcher.task(item)
            before = field_texts(stored) if stored else {}
            task = _updated(stored, plan.fields_for(Task, item)) if stored else _new_task(project, item.fields)
            task.project = project
            matcher.claim(task, item.origin)
        if project.archived:
            plan.skip(item, task, "its project is archived here")
            continue
        changes = differences(Task, before, field_texts(task))
        plan.report_changes(task, is_new=not task.pk, changed=[name for name, *_ in changes])
        if changes:
            (changed if task.pk else new).append(task)
            entries.append((Verb.CHANGED if task.pk else Verb.CREATED, task, changes))
    if matcher.stand_ins:
        plan.notes.append(f"Tasks of {', '.join(sorted(matcher.stand_ins))} go into {plan.options.project}.")
    if not plan.options.dry_run or len(plan.package.sections) > 1:  # Other records may name them.
        update_all(changed)
        insert_all(new)
        with logging_together():
            for entry in entries:
                log(plan.member, *entry)
        follow_moved_tasks(plan.member)
