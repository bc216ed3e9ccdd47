"""What trackers and people call a task's fields and choices. Case, spaces and punctuation do not count."""

import unicodedata
from functools import lru_cache

from galley.records.projects import PRIORITIES, STATUSES, TASK, TASK_TYPES


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _folded(names: str) -> list[str]:
    return [fold(name) for name in names.split(",")]


def _choices(own: list[str], **others: str) -> dict[str, str]:
    return {word: value for value in own for word in _folded(f"{value},{others.get(value, value)}")}


# A board's columns are statuses on some boards, and topics or weeks on others.
BOARD_COLUMNS = _folded("section/column, section, list name, list")
# The column names for each field. Where a file has several, the first is used.
COLUMNS = {
    "title": _folded("title, summary, task name, task title, card name, name, subject, task, issue"),
    "id": _folded("uuid, id, task id"),
    "slug": _folded("slug, issue key, key, identifier"),
    "project": _folded("project, project name, projects, board name, project key"),
    "description": _folded("description, card description, body, desc, details, notes"),
    "acceptance_criteria": _folded("acceptance criteria, custom field (acceptance criteria)"),
    "tags": _folded("tags, labels, tag, label"),
    "source": _folded("source"),
    "status": [*_folded("status, state"), *BOARD_COLUMNS],
    "priority": _folded("priority label, priority"),
    "type": _folded("type, issue type, task type, work type"),
    "complexity": _folded(
        "complexity, story points, custom field (story points), story point estimate,"
        "custom field (story point estimate), points, estimate"
    ),
}
# Any other field goes by its own name.
COLUMNS |= {name: [fold(name)] for name in TASK.fields if name not in COLUMNS}
FIELD_OF = {name: field for field, names in COLUMNS.items() for name in names}
CHOICES = {
    "status": _choices(
        list(STATUSES),
        open="to do, backlog, new, not started, triage, reopened",
        ready="selected for development, up next",
        in_progress="doing, started, in review, review",
        done="closed, resolved, complete, completed, canceled, cancelled, duplicate",
    ),
    "priority": _choices(
        list(PRIORITIES),
        low="lowest, minor, trivial",
        medium="normal, no priority",
        high="major",
        critical="highest, urgent, blocker",
    ),
    "type": _choices(
        list(TASK_TYPES),
        bug="defect, incident",
        feature="story, user story, epic, new feature, improvement, enhancement",
        task="sub-task, chore, spike",
    ),
}
