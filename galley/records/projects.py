"""Projects, documents, memories and tasks. They are data that changes all day, so no review covers them."""

from galley.records.fields import Chars, Choice, Identity, Line, Link, Slug, SmallCount, Text, Words
from galley.records.json_fields import JsonObject
from galley.records.levels import Level
from galley.records.record_type import Carrier, Faults, Fields, RecordType


def _options(*values: str) -> dict[str, str]:
    return {value: value.replace("_", " ").capitalize() for value in values}


STATUSES = _options("open", "ready", "in_progress", "done")
PRIORITIES = _options("low", "medium", "high", "critical")
TASK_TYPES = _options("bug", "feature", "task")


def _check_project(project: Fields) -> Faults:
    if project["repo_url"] and not project["target_branch"]:
        yield "target_branch", "A linked repository needs a target branch, such as main."


PROJECT = RecordType(
    noun="project",
    about="A project gives prompts its name, repository, documents and memories.",
    fields={
        "slug": Slug(),
        "id": Identity(),
        "name": Line(required=True),
        "description": Text(),
        "working_dir": Chars(label="working directory", max_length=500),
        "metadata": JsonObject(help='A JSON object, such as {"stack": "Django"}.'),
        "repo_url": Line(label="repository URL", max_length=500, help="Without one, git variables are empty."),
        "target_branch": Line(help="The branch that work is merged into."),
    },
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    is_instruction=False,
    feeds=("project", "git"),
    check=_check_project,
    columns=("description", "repo_url"),
    lists=("tasks", "scenarios", "documents", "memories"),
    form_order=("name", "description", "working_dir", "repo_url", "target_branch"),
)

DOCUMENT = RecordType(
    noun="document",
    about="A document goes into its project's block.",
    fields={
        "slug": Slug(in_form=False),
        "name": Line(required=True),
        "project": Link("projects", required=True),
        "content": Text(),
    },
    parent="project",
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    is_instruction=False,
    feeds=("project.documents",),
    searched=("name", "content"),
    columns=("project", "content"),
    group="projects",
)

MEMORY = RecordType(
    noun="memory",
    plural="memories",
    about="A memory is something that agents have learnt about a project.",
    fields={
        "slug": Slug(in_form=False),
        "project": Link("projects", required=True),
        "category": Line(required=True, help="One word that groups memories, such as style."),
        "content": Text(required=True),
    },
    parent="project",
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.ALL,
    is_instruction=False,
    feeds=("memories",),
    searched=("content", "category"),
    columns=("category", "project"),
    form_order=("content", "category"),
    group="projects",
)

TASK = RecordType(
    noun="task",
    about="A task fills the task variables of task, gate and cron templates.",
    fields={
        "slug": Slug(),
        "id": Identity(),
        "project": Link("projects", required=True),
        "title": Line(required=True, max_length=500),
        "description": Text(),
        "acceptance_criteria": Text(),
        "tags": Words(),
        "source": Line(required=True, default="user", help="user, or the role that routed the task from a gate."),
        "status": Choice(options=STATUSES, default="open"),
        "priority": Choice(options=PRIORITIES, default="medium"),
        "type": Choice(options=TASK_TYPES, default="task"),
        "complexity": SmallCount(help="A score, such as story points."),
    },
    parent="project",
    read_by=Level.VIEWER,
    changed_by=Level.EDITOR,
    carried_by=Carrier.API | Carrier.EXPORT,
    is_instruction=False,
    feeds=("task", "cron.task"),
    searched=("title", "slug", "description", "tags"),
    columns=("slug", "project", "status", "priority", "type", "tags"),
    lists=("scenarios",),
    form_order=("title", "project", "description", "acceptance_criteria", "status", "priority", "type", "complexity"),
)
