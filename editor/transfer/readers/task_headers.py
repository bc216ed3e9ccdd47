"""Finds the row of a sheet that names its columns."""

from collections.abc import Iterable, Sequence
from itertools import islice, takewhile

from editor.transfer.readers.task_columns import field_named
from editor.transfer.readers.task_words import CHOICES, fold
from editor.transfer.task_mapping import LONGEST_WORD, TaskMapping
from galley.errors import BadInput

HEADER_WITHIN = 50
Grid = list[list[str]]


class Headers:
    def __init__(self, mapping: TaskMapping) -> None:
        self.mapping = mapping

    def titles(self, cells: Sequence[str]) -> list[int]:
        """Return the positions of the cells that name a column of titles."""
        return [position for position, field in enumerate(self._fields(cells)) if field == "title"]

    def fit(self, rows: Iterable[list[str]]) -> tuple[bool, int, int]:
        """Return how much like a header the best of the first rows is, to compare separators by."""
        top = list(islice(rows, HEADER_WITHIN))
        best = max(map(self._score, top), default=(False, 0, 0))
        if best[0]:
            return best
        # With no title to go by, the right separator is the one that splits the most rows alike.
        widths = [len(cells) for cells in top if len(cells) > 1]
        return False, max(map(widths.count, widths), default=0), max(widths, default=0)

    def find(self, name: str, grid: Grid) -> int:
        """Return the header's position. If no row names a title, it is the likeliest one, for a person to map."""
        scores = [self._score(cells) for cells in grid[:HEADER_WITHIN]]
        top = scores.index(max(scores))
        has_title, _, width = scores[top]
        if not has_title:
            return max(range(len(scores)), key=lambda row: scores[row][2])
        as_wide = list(takewhile(lambda row: scores[row][2] >= width > 1, reversed(range(top))))
        if rival := next((row + 1 for row in as_wide if scores[row][0]), None):
            raise BadInput(f"{name}: Row {rival} or row {top + 1} could be the header. Remove or reword the other.")
        # Under a header in another language, a row whose type is Task or Issue looks like the header.
        is_type = all(fold(grid[top][position]) in CHOICES["type"] for position in self.titles(grid[top]))
        if as_wide and is_type and scores[top][1] <= 2:
            return as_wide[-1]
        return top

    def _fields(self, cells: Sequence[str]) -> list[str | None]:
        return [field_named(self.mapping, cell) if len(cell) <= LONGEST_WORD else None for cell in cells]

    def _score(self, cells: Sequence[str]) -> tuple[bool, int, int]:
        """Return whether a row names a title, how many fields it names if so, and how many cells it fills."""
        fields = set(self._fields(cells)) - {None}
        return "title" in fields, len(fields) if "title" in fields else 0, sum(map(bool, cells))
