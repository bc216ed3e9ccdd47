"""Tasks from JSON: a list of objects, alone or as a tracker wraps it."""

import re
from datetime import UTC, datetime
from typing import Any

from editor.transfer.readers.entries import BLANKS, Unusable
from editor.transfer.readers.task_columns import Column, Row, Table, field_named
from editor.transfer.readers.task_trackers import Flattener, is_pull_request, with_subtasks
from editor.transfer.readers.task_words import AZURE, fold
from editor.transfer.readers.tasks import MAX_ROWS, add_tasks
from editor.transfer.task_mapping import TaskMapping
from galley.errors import BadInput
from galley.folders.package import Package

_WRAPPERS = ("tasks", "issues", "cards", "items", "data", "nodes", "results", "records", "rows", "value")
_LINES = ("paragraph", "heading", "codeBlock", "hardBreak", "taskItem", "decisionItem", "blockCard", "embedCard")


def read_json(package: Package, name: str, value: Any, mapping: TaskMapping) -> None:
    listed = enumerate(_unwrapped(package, name, value), 1)
    records = [each for number, record in listed for each in with_subtasks(record, f"{name}, item {number}")]
    if len(records) > MAX_ROWS:
        raise BadInput(f"{name}: This is over the limit of {MAX_ROWS:,} tasks.")
    if not any(isinstance(record, dict) for record, _ in records):
        raise Unusable("it has no tasks")
    columns: list[Column] = []
    positions: dict[str, int] = {}
    flattener, rows = Flattener(value), []
    for record, origin in records:
        if not isinstance(record, dict):
            raise BadInput(f'{origin}: A task is an object, such as {{"title": "Fix the cart"}}.')
        if is_pull_request(record):
            package.skipped.append((origin, "it is a pull request"))
            continue
        cells: dict[int, str] = {}
        for key, each in flattener.flat(record).items():
            position = positions.setdefault(fold(key), len(columns))
            if position == len(columns):
                columns.append(Column(key, f"key {key}"))
            text = _text(each)
            if text is None and field_named(mapping, key):
                raise BadInput(f"{origin}, key {key}: This must be text, or an object with a name.")
            text = "{…}" if text is None else text
            if text.strip() and cells.setdefault(position, text) != text and field_named(mapping, key):
                raise BadInput(f"{origin}, key {key}: This is here twice, spelled in two ways.")
        if any(each not in BLANKS for each in record.values()):
            rows.append(Row(origin, cells))
    table = Table(name, columns, rows, mapping)
    add_tasks(package, table, ";" if table.tracker is AZURE else ",")


def _unwrapped(package: Package, name: str, value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    for key, inner in value.items() if isinstance(value, dict) else ():
        if fold(key) in _WRAPPERS and isinstance(inner, list | dict):
            records = _unwrapped(package, name, inner)
            if others := [other for other in value if other != key and other not in ("lists", "names")]:
                package.notes.append(f"{name}: The tasks are under {key}. Not used: {', '.join(others)}.")
            return records
    if isinstance(value, dict) and "title" in map(fold, value):
        return [value]
    raise Unusable("it is not a list of tasks, nor a file of Langfuse's, Nenjo's or Inkeep's")


def _text(value: Any) -> str | None:
    """Return a value as a cell would have it, or None for an object that has no name."""
    if isinstance(value, list):
        texts = [text for text in map(_text, value) if text is not None]
        return "\n".join(texts) if len(texts) == len(value) else None
    if not isinstance(value, dict):
        return "" if value is None else str(value)
    if value.get("type") == "doc":
        return _document_text(value).strip()
    # A status, a label or a project is often an object, and GraphQL puts a list under "nodes".
    for key in ("name", "title", "value", "nodes"):
        if key in value:
            return _text(value[key])
    return None if value else ""


def _document_text(node: Any) -> str:
    """Return the words of Jira's rich text, a line to each paragraph."""
    if isinstance(node, list):
        return "".join(map(_document_text, node))
    if not isinstance(node, dict):
        return ""
    words = f"{node.get('text') or _shown_for(node.get('attrs'))}{_document_text(node.get('content'))}"
    marks = node.get("marks")
    for link in marks if isinstance(marks, list) else ():
        address = _shown_for(link.get("attrs")) if isinstance(link, dict) else ""
        words += f" ({address})" if address and address != words else ""
    return words + "\n" * (node.get("type") in _LINES and not words.endswith("\n"))


def _shown_for(attributes: Any) -> str:
    """Return the text of a mention, status, emoji, link or date, which Jira keeps in the node's attributes."""
    if not isinstance(attributes, dict):
        return ""
    if re.fullmatch(r"[0-9]{1,13}", milliseconds := str(attributes.get("timestamp"))):
        return f"{datetime.fromtimestamp(int(milliseconds) / 1000, UTC):%Y-%m-%d}"
    return str(next(filter(None, map(attributes.get, ("text", "shortName", "url", "href", "title"))), ""))
