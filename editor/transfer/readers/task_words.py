"""What trackers and people call a task's fields and choices. Case, spaces and punctuation do not count."""

import unicodedata
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

from editor.transfer.task_csv import CHECKSUMS
from editor.transfer.task_mapping import CATEGORY, COMPLETED
from galley.records.projects import PRIORITIES, STATUSES, TASK, TASK_TYPES

Words = Mapping[str, str]


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Return a text's letters and digits, in lower case. One that has none, such as #, stays as it is."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold())) or text.strip()


def _folded(names: str) -> list[str]:
    return [fold(name) for name in names.split(",")]


def _choices(own: Collection[str] = (), **others: str) -> Words:
    return {fold(value): value for value in own} | {word: value for value in others for word in _folded(others[value])}


# A board's columns are statuses on some boards, and topics or weeks on others.
BOARD_COLUMNS = _folded("section/column, section, list name, list")
# Azure DevOps exports a tree with a title column for each depth.
_TREE_TITLES = [f"title{depth}" for depth in range(1, 10)]
# Jira has one for each kind of project, and exports both.
_STORY_POINTS = _folded(
    "story points, custom field (story points), story point estimate, custom field (story point estimate)"
)
_ENDINGS = _folded("completed, completed at, done, due complete, closed, archived")
# The column names for each field. Where a file has several, the first is used.
COLUMNS = {
    "title": [*_folded("title, summary, task name, task title, card name, name, subject, task, issue"), *_TREE_TITLES],
    "id": _folded("uuid, iid, id, task id, issue id, card id, gid, number, #"),
    "slug": _folded("slug, issue key, key, identifier"),
    "project": _folded("project, project name, projects, board name, team project, project key"),
    "description": _folded("description, card description, body, desc, details, notes"),
    "acceptance_criteria": _folded("acceptance criteria, custom field (acceptance criteria)"),
    "tags": _folded("tags, labels, tag, label"),
    "source": _folded("source"),
    "status": [*_folded("status, state"), *BOARD_COLUMNS],
    "priority": _folded("priority label, priority"),
    "type": _folded("type, issue type, task type, work type, work item type"),
    "complexity": ["complexity", *_STORY_POINTS, *_folded("points, estimate")],
    CATEGORY: _folded("status category"),
    COMPLETED: _ENDINGS,
}
# Any other field goes by its own name.
COLUMNS |= {name: [fold(name)] for name in TASK.fields if name not in COLUMNS}
FIELD_OF = {name: field for field, names in COLUMNS.items() for name in names}
# Columns that are read together, since any one of them may hold a row's value.
TOGETHER = (
    COLUMNS["tags"],
    _TREE_TITLES,
    [*_STORY_POINTS, *_folded("effort, size")],
    _ENDINGS,
    _folded("description, repro steps"),
)
CHOICES = {
    "status": _choices(
        STATUSES,
        open="to do, backlog, new, not started, triage, reopened, opened, proposed",
        ready="selected for development, up next",
        in_progress="doing, started, in review, review, active",
        done="closed, resolved, complete, completed, canceled, cancelled, duplicate, removed",
    ),
    "priority": _choices(
        PRIORITIES,
        low="lowest, minor, trivial",
        medium="normal, no priority",
        high="major",
        critical="highest, urgent, blocker",
    ),
    "type": _choices(
        TASK_TYPES,
        bug="defect, incident",
        feature="story, user story, epic, new feature, improvement, enhancement, product backlog item, requirement",
        task="sub-task, chore, spike, issue, test case",
    ),
    COMPLETED: _choices(yes="yes, y, true, 1, x, done, ✓, ✔, ✅, ☑", no="no, n, false, 0, -, ☐"),
    # Jira's categories by name and by key, and the types of Linear's states.
    CATEGORY: _choices(
        open="to do, new, backlog, unstarted, triage",
        in_progress="in progress, indeterminate, started",
        done="done, complete, completed, canceled",
    ),
}


class Tracker(NamedTuple):
    """Where a tracker's file must be read otherwise than a plain sheet."""

    name: str = ""
    # The sets of columns of which its files have one.
    signs: Collection[Collection[str]] = ()
    # By field, the column names that come before and after the usual ones.
    first_columns: Mapping[str, list[str]] = {}
    last_columns: Mapping[str, list[str]] = {}
    choices: Mapping[str, Words] = {}


GALLEY = Tracker("", [[fold(CHECKSUMS)], _folded("slug, id, acceptance criteria, source")])
ASANA = Tracker("asana", [_folded("task id, completed at"), ["gid"]])
TRELLO = Tracker("trello", [_folded("card id, card name"), _folded("id list")])
AZURE = Tracker(
    "azure",
    [_folded("work item type")],
    last_columns={"description": _folded("repro steps"), "complexity": _folded("effort, size")},
    choices={
        # Resolved is not yet verified there, and its boards count it as in progress.
        "status": _choices(open="design", ready="approved", in_progress="committed, resolved, in planning"),
        "priority": _choices(critical="1", high="2", medium="3", low="4"),
        "type": _choices(task="impediment, review, risk, test plan, test suite", feature="change request"),
    },
)
_GITHUB = Tracker("github", [_folded("number, state")])
_GITLAB = Tracker(
    "gitlab",
    [["iid"], _folded("issue id, author username"), _folded("issue id, url")],
    first_columns={"id": _folded("web url, url")},
    last_columns={"complexity": ["weight"]},
)


def tracker_of(names: Collection[str]) -> Tracker:
    """Return the tracker whose files have these folded column names."""
    known = (GALLEY, ASANA, TRELLO, AZURE, _GITLAB, _GITHUB)
    return next((each for each in known if any(set(sign) <= set(names) for sign in each.signs)), Tracker())
