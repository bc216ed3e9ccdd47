"""Which column of a file fills which field of a task."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from editor.transfer.readers import task_words as words
from editor.transfer.readers.task_words import fold
from editor.transfer.task_csv import CHECKSUMS
from editor.transfer.task_mapping import COLUMN, COMPLETED, IGNORE, TaskMapping, Term
from galley.errors import BadInput
from galley.text.tidying import shorten, tidy_name

UUID = re.compile(r"\{?[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\}?", re.IGNORECASE)
NUMBER = re.compile(r"#?[\d.,\s]+")
# A long number as Excel saves it, without the digits that told it from the next.
_ROUNDED = re.compile(r"[\d.,]+E\+\d+", re.IGNORECASE)


class Column(NamedTuple):
    name: str
    # As a message names it: "column C (Status)".
    place: str


class Row(NamedTuple):
    origin: str
    # By the position of their column. Blank ones are left out.
    cells: Mapping[int, str]


def field_named(mapping: TaskMapping, name: str) -> str | None:
    """Return the field that a column of this name can fill."""
    if answer := mapping.answer(COLUMN, name):
        return None if answer[0] == IGNORE else answer[0]
    return words.FIELD_OF.get(fold(name))


class Table:
    """A file's rows, with the field that each used column fills."""

    def __init__(self, file: str, columns: Sequence[Column], rows: Sequence[Row], mapping: TaskMapping) -> None:
        self.file, self.columns, self.rows, self.mapping = file, columns, rows, mapping
        self.names = [fold(column.name) for column in columns]
        self.tracker = words.tracker_of(self.names)
        self.checksums = self.names.index(fold(CHECKSUMS)) if fold(CHECKSUMS) in self.names else -1
        self.counts = Counter(position for row in rows for position in row.cells)
        self._answers = {
            position: answer
            for position, column in enumerate(columns)
            if (answer := self.answer(COLUMN, column.name, is_known=self.names[position] in words.FIELD_OF))
        }
        # In the order in which they count: where two columns of one field are filled, the first wins.
        self.fields: dict[int, str] = {}
        try:
            self._choose()
        finally:
            self._note_columns()

    def answer(self, kind: str, word: str, *, is_known: bool) -> tuple[str, str] | None:
        # What the team chose for a tracker's words must not change what Galley itself wrote.
        return self.mapping.answer(kind, word, ask_team=not (is_known and self.tracker is words.GALLEY))

    def cells(self, position: int) -> list[str]:
        return [row.cells[position] for row in self.rows if position in row.cells]

    def _choose(self) -> None:
        for position, (meaning, _) in sorted(self._answers.items(), key=lambda each: each[1][1] != "you"):
            if meaning != IGNORE:
                self.fields[position] = meaning
        positions = defaultdict(list)
        for position, name in enumerate(self.names):
            if position not in self._answers:
                positions[name].append(position)
        for field, usual in words.COLUMNS.items():
            names = [*self.tracker.first_columns.get(field, ()), *usual, *self.tracker.last_columns.get(field, ())]
            if field == "tags" or (field not in self.fields.values() and self._is_wanted(field)):
                present = {name: positions[name] for name in names if name in positions}
                self.fields |= dict.fromkeys(self._first_of(field, present), field)
        self._settle_keys(positions)

    def _is_wanted(self, field: str) -> bool:
        """Tell whether to look for a field's column. A status says more than a tick, but in Asana the tick counts."""
        statuses = (self.names[position] for position, each in self.fields.items() if each == "status")
        return field != COMPLETED or self.tracker is words.ASANA or set(statuses) <= set(words.BOARD_COLUMNS)

    def _first_of(self, field: str, present: Mapping[str, list[int]]) -> list[int]:
        """Return the first column that fits a field and is not empty, with those that are read together with it."""
        for name in sorted(present, key=lambda name: not any(self.counts[each] for each in present[name])):
            first, *others = present[name]
            together = next((group for group in words.TOGETHER if name in group), ())
            if others and (not together or field == "description"):
                repeated = self.columns[first].place
                raise BadInput(f"{self.file}, {self.columns[others[0]].place}: This repeats {repeated}. Remove one.")
            if self._fits(field, first):
                return [position for each in present if each in together for position in present[each]] or [first]
        return []

    def _fits(self, field: str, position: int) -> bool:
        if self.names[position] in words.BOARD_COLUMNS:
            lists = set(self.cells(position))
            return any(fold(each) in words.CHOICES[field] or self.mapping.answer(field, each) for each in lists)
        return field != "id" or not any(map(_ROUNDED.fullmatch, self.cells(position)))

    def _settle_keys(self, positions: Mapping[str, list[int]]) -> None:
        ids = [position for position, field in self.fields.items() if field == "id" and position not in self._answers]
        if "slug" in self.fields.values():
            # Beside a slug, an id adds something only if it is a UUID.
            for position in ids:
                if (cells := self.cells(position)) and not any(UUID.fullmatch(cell.strip()) for cell in cells):
                    del self.fields[position]
        elif "uuid" in positions and "id" in positions and (first := positions["id"][0]) not in self.fields:
            # Beside a UUID, an ID column may have the tracker's keys.
            has_keys = self._fits("id", first) and not all(map(NUMBER.fullmatch, self.cells(first)))
            if has_keys:
                self.fields[first] = "slug"

    def _note_columns(self) -> None:
        for position, column in enumerate(self.columns):
            is_shown = self.counts[position] or position in self._answers
            if column.name and is_shown and position != self.checksums:
                by = self._answers[position][1] if position in self._answers else "galley"
                example = next((row.cells[position] for row in self.rows if position in row.cells), "")
                meaning, place = self.fields.get(position, IGNORE), f"{self.file}, {column.place}"
                term = Term(COLUMN, column.name, meaning, by, False, place, shorten(tidy_name(example[:200]), 60))
                self.mapping.add(term).count += self.counts[position]

    def notes(self) -> list[str]:
        read = (
            f"{self.columns[position].name} as {field}{whose(self._answers.get(position, ('', ''))[1])}"
            for position, field in sorted(self.fields.items())
            if self.names[position] != fold(field)
        )
        unused = (
            (column.name or column.place) + whose(self._answers.get(position, ("", ""))[1])
            for position, column in enumerate(self.columns)
            if position not in self.fields and position != self.checksums and self.counts[position]
        )
        lists = {"Read the columns": dict.fromkeys(read), "Columns that were not used:": dict.fromkeys(unused)}
        return [f"{self.file}: {lead} {', '.join(names)}." for lead, names in lists.items() if names]


def whose(by: str) -> str:
    """Return what a note adds to a meaning, to say where it came from."""
    return {"team": " (as the team chose before)", "file": " (by its category)"}.get(by, "")
