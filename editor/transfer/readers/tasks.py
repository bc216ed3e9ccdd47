"""Rows of named cells as tasks, whichever kind of file they came from."""

import re
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from editor.transfer.readers.entries import Unusable, slug_of
from editor.transfer.readers.task_words import BOARD_COLUMNS, CHOICES, COLUMNS, FIELD_OF, fold
from galley.errors import BadInput
from galley.folders.package import Package
from galley.records.fields import Number, Text, Words
from galley.records.projects import TASK
from galley.text.tidying import shorten, tidy_name, with_lf
from renderer import MAX_SOURCE_LENGTH

MAX_ROWS = 50_000
NO_TITLE = "it has no column for a task's title, such as Title, Summary or Name"
_TOTALS = ("total", "totals", "grandtotal", "sum")
_UUID = re.compile(r"\{?[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\}?", re.IGNORECASE)
# A row's number, as such or as Excel shortens a long one.
_NUMBER = re.compile(r"#?[\d.,\s]*(E\+\d+)?")


class Column(NamedTuple):
    name: str
    # As a message names it: "column C (Status)".
    place: str


class Row(NamedTuple):
    origin: str
    # By the position of their column. Blank ones are left out.
    cells: Mapping[int, str]


def add_tasks(package: Package, file: str, columns: Sequence[Column], rows: Sequence[Row]) -> None:
    if not rows:
        raise Unusable("it has no tasks")
    fields = _choose_columns(file, columns, rows)
    renamed: dict[str, None] = {}
    title_place = next(columns[position].place for position in fields if fields[position] == "title")
    for row in rows:
        task: dict[str, Any] = {}
        for position, field in fields.items():
            if position not in row.cells:
                continue
            text = row.cells[position]
            try:
                _fill(task, field, text)
            except ValueError as error:
                raise BadInput(f"{row.origin}, {columns[position].place}: {error}") from None
            if field in CHOICES and field in task and fold(text) != fold(task[field]):
                renamed[f"{field} {tidy_name(text)} as {task[field]}"] = None
        if "title" not in task:
            raise BadInput(f"{row.origin}, {title_place}: A task needs a title.")
        if row is rows[-1] and task.keys() == {"title", "complexity"} and fold(task["title"]) in _TOTALS:
            package.skipped.append((row.origin, "it is the total of the rows above"))
        else:
            package.add("tasks", task, row.origin)
    filled = {position for row in rows for position in row.cells}
    unused = [
        column.name or column.place
        for position, column in enumerate(columns)
        if position not in fields and (column.name or position in filled)
    ]
    if unused:
        package.notes.append(f"{file}: Columns that were not used: {', '.join(dict.fromkeys(unused))}.")
    if renamed:
        package.notes.append(f"{file}: Read {', '.join(renamed)}.")


def _choose_columns(file: str, columns: Sequence[Column], rows: Sequence[Row]) -> dict[int, str]:
    """Return the field that each used column fills."""
    positions: dict[str, list[int]] = {}
    for position, column in enumerate(columns):
        if fold(column.name) in FIELD_OF:
            positions.setdefault(fold(column.name), []).append(position)
    chosen: dict[int, str] = {}
    for field, names in COLUMNS.items():
        present = [name for name in names if name in positions]
        if field == "tags":  # Jira has a column for each label.
            chosen |= {position: field for name in present for position in positions[name]}
            continue
        for name in present:
            first, *others = positions[name]
            if others:
                raise BadInput(f"{file}, {columns[others[0]].place}: This repeats {columns[first].place}. Remove one.")
            cells = [row.cells[first] for row in rows if first in row.cells]
            if (cells or name == present[-1]) and _holds(field, name, cells):
                chosen[first] = field
                break
    if "title" not in chosen.values():
        raise Unusable(NO_TITLE)
    # If there is a slug column, use the id column only if it holds UUIDs.
    for position in [position for position in chosen if chosen[position] == "id" and "slug" in chosen.values()]:
        cells = [row.cells[position].strip() for row in rows if position in row.cells]
        if cells and not any(map(_UUID.fullmatch, cells)):
            del chosen[position]
    # Beside a UUID column, an ID column has the tracker's keys.
    if "slug" not in chosen.values() and "uuid" in positions and "id" in positions:
        first = positions["id"][0]
        if first not in chosen and _holds("id", "id", [row.cells.get(first, "") for row in rows]):
            chosen[first] = "slug"
    return chosen


def _holds(field: str, name: str, cells: list[str]) -> bool:
    if name in BOARD_COLUMNS:
        return all(fold(cell) in CHOICES["status"] for cell in cells)
    # Plain row numbers are not ids: task 1 of this sheet would overwrite task 1 of another.
    return field != "id" or not cells or not all(_NUMBER.fullmatch(cell) for cell in cells)


def _fill(task: dict[str, Any], field: str, text: str) -> None:
    if "\0" in text:
        raise ValueError("Text cannot hold a NUL character. Save the file as UTF-8.")
    declared = TASK.fields[field]
    is_list = isinstance(declared, Words)
    text = with_lf(text) if isinstance(declared, Text) else tidy_name(text.replace("\n", ",") if is_list else text)
    if field not in CHOICES and len(text) > (longest := getattr(declared, "max_length", MAX_SOURCE_LENGTH)):
        raise ValueError(f"This is over the limit of {longest:,} characters.")
    if not text:
        return
    if field in CHOICES:
        if fold(text) not in CHOICES[field]:
            choices = ", ".join(dict.fromkeys(CHOICES[field].values()))
            raise ValueError(f"“{shorten(text, 40)}” is not a {field}. Use one of {choices}.")
        task[field] = CHOICES[field][fold(text)]
    elif is_list:
        task[field] = list(dict.fromkeys(filter(None, [*task.get(field, ()), *map(str.strip, text.split(","))])))
    elif isinstance(declared, Number):
        task[field] = _number(field, declared, text)
    elif field == "id" and _UUID.fullmatch(text):
        task[field] = str(uuid.UUID(text))
    elif field == "id":
        task.setdefault("slug", _slug(text))
    else:
        task[field] = _slug(text) if field == "slug" else text


def _slug(text: str) -> str:
    if not any(map(str.isalnum, text)):
        raise ValueError("A key needs a letter or a digit.")
    return text if re.fullmatch(r"[-\w]{1,100}", text) else slug_of(text, text)


def _number(field: str, declared: Number, text: str) -> float:
    # Not 1.000, which is a thousand in some countries.
    is_number = re.fullmatch(r"\+?\d+([.,]\d\d?|(\.\d+)?[eE][+-]?\d+)?", text)
    number = float(text.replace(",", ".")) if is_number else None
    is_whole = declared.json_type == "integer"
    if number is None or number > declared.most or (is_whole and not number.is_integer()):
        wanted = f"a {'whole ' if is_whole else ''}number up to {declared.most}"
        raise ValueError(f"“{shorten(text, 40)}” is not a {TASK.label_of(field)}. Use {wanted}.")
    return int(number) if is_whole else number
