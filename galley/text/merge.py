"""Two people's edits of one text, put together line by line."""

from typing import NamedTuple

from galley.text.diff import changes


class Merged(NamedTuple):
    text: str
    clashes: int
    """In how many places both changed the same lines. The text has `mine` there."""


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]

    def overlaps(self, other: "_Edit") -> bool:
        same_place = (self.start, self.end) == (other.start, other.end)
        return same_place or (self.start < other.end and other.start < self.end)


def merge(base: str, mine: str, theirs: str) -> Merged:
    lines = base.split("\n")
    my_edits = _edits(lines, mine)
    their_edits = [edit for edit in _edits(lines, theirs) if edit not in my_edits]
    fitting = [edit for edit in their_edits if not any(map(edit.overlaps, my_edits))]
    for edit in sorted(my_edits + fitting, reverse=True):
        lines[edit.start : edit.end] = edit.lines
    return Merged("\n".join(lines), len(their_edits) - len(fitting))


def _edits(base: list[str], text: str) -> list[_Edit]:
    lines = text.split("\n")
    edits = []
    for start, end, new_start, new_end in changes(base, lines):
        new = lines[new_start:new_end]
        # Split an edit that keeps the line count into single lines, so that a clash on one spares its neighbours.
        line_for_line = [_Edit(at, at + 1, [line]) for at, line in enumerate(new, start)]
        edits += line_for_line if len(new) == end - start else [_Edit(start, end, new)]
    return edits
