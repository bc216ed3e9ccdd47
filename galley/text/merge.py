"""Two people's edits of one text, put together line by line."""

from bisect import bisect_left
from typing import NamedTuple

from galley.text.alignment import changes

# Past this many edits of a text, the rest are taken as larger ones. That can add a clash, and never hides one.
_MAX_EDITS = 20_000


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
    if base in (mine, theirs) or mine == theirs:
        return Merged(theirs if mine == base else mine, 0)
    lines = base.split("\n")
    my_edits = _edits(lines, mine)
    my_ends = [edit.end for edit in my_edits]
    fitting, clashes = [], 0
    for edit in _edits(lines, theirs):
        # Mine are in order, so only the first few that end at its start or later can meet it.
        first = bisect_left(my_ends, edit.start)
        near = my_edits[first : first + 3]
        if not any(map(edit.overlaps, near)):
            fitting.append(edit)
        elif edit not in near:
            clashes += 1
    merged, at = [], 0
    for edit in sorted(my_edits + fitting):
        merged += [*lines[at : edit.start], *edit.lines]
        at = edit.end
    return Merged("\n".join([*merged, *lines[at:]]), clashes)


def _edits(base: list[str], text: str) -> list[_Edit]:
    lines = text.split("\n")
    edits: list[_Edit] = []
    for start, end, new_start, new_end in changes(base, lines, _MAX_EDITS):
        new = lines[new_start:new_end]
        # Split an edit that keeps the line count into single lines, so that a clash on one spares its neighbours.
        if len(new) == end - start <= _MAX_EDITS - len(edits):
            edits += (_Edit(at, at + 1, [line]) for at, line in enumerate(new, start))
        else:
            edits.append(_Edit(start, end, new))
    return edits
