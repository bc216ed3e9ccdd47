"""Rows of named cells as tasks, whichever kind of file they came from."""

import re
import uuid
from collections import Counter
from typing import Any

from editor.transfer.readers import task_words as words
from editor.transfer.readers.entries import Unusable, slug_of
from editor.transfer.readers.task_columns import NUMBER, UUID, Row, Table, whose
from editor.transfer.readers.task_words import fold
from editor.transfer.task_csv import read_checksums
from editor.transfer.task_mapping import CATEGORY, COMPLETED, IGNORE, SKIP, VALUES, Term
from editor.transfer.task_rows import TaskRow
from galley.errors import BadInput
from galley.folders.package import Package
from galley.records.fields import Number, Text, Words
from galley.records.projects import TASK
from galley.text.tidying import shorten, tidy_name, with_lf
from renderer import MAX_SOURCE_LENGTH

MAX_ROWS = 50_000
NO_TITLE = "it has no column for a task's title, such as Title, Summary or Name, and none is mapped to title"
_TOTALS = ("total", "totals", "grandtotal", "sum")
# An id that would make no readable slug: Trello's, or an address.
_OPAQUE_ID = re.compile(r"[0-9a-f]{24}|https?://\S+")
# The last form is a spreadsheet's count of days.
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[^\W\d]+)[-/. ]\d{2,4}|\w+ \d\d?, \d{4})(\D.*)?|[2-6]\d{4}([.,]\d+)?"
)
_TRELLO_COLOUR = re.compile(r" ?\((green|yellow|orange|red|purple|blue|sky|lime|pink|black|null)(_\w+)?\)(?=,|$)")
_HTML = re.compile(r"\s*<(div|p|span|ul|ol)\b")


def add_tasks(package: Package, table: Table, tag_separator: str = ",") -> None:
    if not table.rows:
        raise Unusable("it has no tasks")
    if "title" not in table.fields.values():
        raise Unusable(NO_TITLE)
    reader, tasks = _RowReader(table, tag_separator), []
    for row in table.rows:
        if row is table.rows[-1] and _is_total(row):
            package.skipped.append((row.origin, "it is the total of the rows above"))
        elif isinstance(task := reader.read(row), str):
            package.skipped.append((row.origin, task))
        else:
            tasks.append(task)
    if tasks:
        package.sections.setdefault("tasks", []).extend(tasks)
    package.notes += [*table.notes(), *reader.notes()]
    if marked_up := sum(bool(_HTML.match(task.fields.get("description", ""))) for task in tasks):
        package.notes.append(f"{table.file}: The description is HTML in {_rows(marked_up)}, and keeps its tags.")


def _is_total(row: Row) -> bool:
    """Tell whether a row has a word such as Total, and beside it only sums."""
    cells = list(row.cells.values())
    return len(cells) > 1 and fold(cells[0]) in _TOTALS and all(map(NUMBER.fullmatch, cells[1:]))


def _rows(count: int) -> str:
    return f"{count:,} {'row' if count == 1 else 'rows'}"


class _RowReader:
    def __init__(self, table: Table, tag_separator: str) -> None:
        self.table, self.tag_separator = table, tag_separator
        self.columns = frozenset(table.fields.values()) & TASK.fields.keys()
        self.category = next((position for position, field in table.fields.items() if field == CATEGORY), -1)
        self.has_ticks = COMPLETED in table.fields.values()
        # What each text was found to mean: a term, or a number that needs no explaining.
        self.meanings: dict[tuple[int, str, str], Term | float] = {}
        # By the positions of two columns of one field, the rows in which they differ.
        self.overruled: Counter[tuple[int, int]] = Counter()
        self.ticked = 0

    def read(self, row: Row) -> TaskRow | str:
        """Return a row's task, or why it is left out."""
        table, task, left_out = self.table, TaskRow({}, row.origin, columns=self.columns), ""
        fields, filled_by, is_ticked = task.fields, dict[str, int](), False
        for position, field in table.fields.items():
            if field == CATEGORY or (text := row.cells.get(position)) is None:
                continue
            try:
                if "\0" in text:
                    raise ValueError("Text cannot hold a NUL character. Save the file as UTF-8.")
                value = self._word(row, position, field) if field in VALUES else self._value(task, field, text)
            except ValueError as error:
                raise BadInput(f"{row.origin}, {table.columns[position].place}: {error}") from None
            if field in VALUES and value == SKIP:
                left_out = f"its {field} “{shorten(tidy_name(text), 40)}” is mapped to {SKIP}"
            elif field == COMPLETED:
                is_ticked |= value == "yes"
            elif field == "tags":
                fields[field] = list(dict.fromkeys([*fields.get(field, ()), *value]))
            elif value not in (None, ""):
                first = filled_by.setdefault(field, position)
                if fields.setdefault(field, value) != value:
                    self.overruled[first, position] += 1
        if left_out:
            return left_out
        if "title" not in fields:
            place = next(table.columns[position].place for position, field in table.fields.items() if field == "title")
            raise BadInput(f"{row.origin}, {place}: A task needs a title.")
        if is_ticked:
            self.ticked += fields.get("status") != "done"
            fields["status"] = "done"
        elif self.has_ticks:
            fields.setdefault("status", "open")
        if not fields.get("tags", True):
            del fields["tags"]
        if NUMBER.fullmatch(task.own_id):
            task.numbered_by = table.tracker.name
        elif task.own_id and not _OPAQUE_ID.fullmatch(task.own_id):
            fields.setdefault("slug", _slug(task.own_id))
        if table.checksums in row.cells and "id" in fields:
            task.exported = read_checksums(row.cells[table.checksums])
        return task

    def _value(self, task: TaskRow, field: str, text: str) -> Any:
        declared = TASK.fields[field]
        is_list = isinstance(declared, Words)
        text = with_lf(text) if isinstance(declared, Text) else tidy_name(text.replace("\n", ",") if is_list else text)
        if len(text) > (longest := getattr(declared, "max_length", MAX_SOURCE_LENGTH)):
            raise ValueError(f"This is over the limit of {longest:,} characters.")
        if is_list:
            text = _TRELLO_COLOUR.sub("", text) if self.table.tracker is words.TRELLO else text
            return list(filter(None, map(str.strip, text.replace(self.tag_separator, ",").split(","))))
        if field == "id" and UUID.fullmatch(text):
            return str(uuid.UUID(text))
        if field == "id":
            # A dash stands for no id. GitLab has two addresses for one issue.
            own_id = text.removeprefix("#").removesuffix(".0").replace("/-/work_items/", "/-/issues/")
            task.own_id = task.own_id or (own_id if any(map(str.isalnum, own_id)) else "")
            return None
        return _slug(text) if field == "slug" and text else text

    def _word(self, row: Row, position: int, field: str) -> Any:
        """Return what a cell of a status, a number or the like means. None is for an empty or unknown one."""
        text, category = row.cells[position], row.cells.get(self.category, "") if field == "status" else ""
        if field == COMPLETED and _DATE.fullmatch(text):
            return "yes"
        if (found := self.meanings.get(key := (position, text, category))) is None:
            if not (word := tidy_name(text)):
                return None
            found = self.meanings[key] = self._look_up(row, position, word, category)
        if not isinstance(found, Term):
            return found
        found.count += 1
        if found.meaning in (None, IGNORE):
            return None
        return int(found.meaning) if VALUES[field] is None and found.meaning != SKIP else found.meaning

    def _look_up(self, row: Row, position: int, word: str, category: str) -> Term | float:
        table, field = self.table, self.table.fields[position]
        number = _number(declared, word) if isinstance(declared := TASK.fields.get(field), Number) else None
        usual = {**words.CHOICES.get(field, {}), **table.tracker.choices.get(field, {})}.get(fold(word))
        meaning, by = usual, "galley" if usual else ""
        # The category is the tracker's own word on it. Galley's ready is a kind of to do.
        in_file = words.CHOICES[CATEGORY].get(fold(category))
        if in_file and in_file != usual and (usual, in_file) != ("ready", "open"):
            meaning, by = in_file, "file"
        elif not usual and table.names[position] in words.BOARD_COLUMNS:
            meaning, by = IGNORE, "galley"
        is_known = bool(usual) or number is not None
        answer = table.answer(field, word, is_known=is_known)
        if number is not None and not answer:
            return number
        place = f"{row.origin}, {table.columns[position].place}"
        return table.mapping.add(Term(field, word, *(answer or (meaning, by)), not is_known, place))

    def notes(self) -> list[str]:
        file, columns = self.table.file, self.table.columns
        terms = (each for each in self.meanings.values() if isinstance(each, Term))
        read = dict.fromkeys(
            f"{term.kind} {shorten(term.word, 60)} as {'empty' if term.meaning == IGNORE else term.meaning}"
            + whose(term.by)
            for term in terms
            if term.meaning not in (None, SKIP)
            and fold(term.word) != fold(term.meaning)
            and (term.kind != COMPLETED or term.is_chosen)
        )
        notes = [f"{file}: Read {shorten(', '.join(read), 4000)}."] if read else []
        if self.ticked:
            ticks = " or ".join(columns[at].name for at, field in self.table.fields.items() if field == COMPLETED)
            notes.append(f"{file}: The status is done in {_rows(self.ticked)}, because of {ticks}.")
        return notes + [
            f"{file}: {columns[first].name} and {columns[other].name} differ in {_rows(count)}. The first was used."
            for (first, other), count in self.overruled.items()
        ]


def _slug(text: str) -> str:
    if not any(map(str.isalnum, text)):
        raise ValueError("A key needs a letter or a digit.")
    return text if re.fullmatch(r"[-\w]{1,100}", text) else slug_of(text, text)


def _number(declared: Number, text: str) -> float | None:
    """Return the number that a text stands for, if the field can hold it."""
    # Not 1.000, which is a thousand in some countries.
    if not re.fullmatch(r"\+?\d+([.,]\d\d?|(\.\d+)?[eE][+-]?\d+)?", text):
        return None
    number, is_whole = float(text.replace(",", ".")), declared.json_type == "integer"
    if number > declared.most or (is_whole and not number.is_integer()):
        return None
    return int(number) if is_whole else number
