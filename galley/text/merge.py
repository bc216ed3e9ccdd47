"""Two people's edits of one text, put together line by line."""

from collections.abc import Callable
from typing import NamedTuple

from galley.text.alignment import changes

# Past this many edits of a text, the rest are taken as larger ones. That can add a clash, and never hides one.
_MAX_EDITS = 20_000


class Merged(NamedTuple):
    text: str
    clashes: int
    """In how many places both changed the same lines."""


class Clash(NamedTuple):
    line: int
    """The number of its first line in the merged text."""
    mine: list[str]
    theirs: list[str]


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]
    is_mine: bool


class _Stretch(NamedTuple):
    """Some lines of the base, and what each side has in their place."""

    base: list[str]
    mine: list[str]
    theirs: list[str]

    def agreed(self) -> list[str] | None:
        """Return the lines that hold both sides' changes, or None if the sides clash."""
        if self.base in (self.mine, self.theirs) or self.mine == self.theirs:
            return self.theirs if self.mine == self.base else self.mine
        # One side may have made the other's change, and added whole lines to it.
        short, long = sorted((self.mine, self.theirs), key=len)
        return long if len(short) >= len(self.base) and short in (long[: len(short)], long[-len(short) :]) else None


def merge(base: str, mine: str, theirs: str, settle: Callable[[Clash], list[str]] = lambda clash: clash.mine) -> Merged:
    """Merge two edits of `base`. `settle` is called for each clash in order, and returns the lines for its place."""
    if base in (mine, theirs) or mine == theirs:
        return Merged(theirs if mine == base else mine, 0)
    lines = base.split("\n")
    merged: list[str] = []
    clashes = 0
    for stretch in _stretches(lines, _edits(lines, mine, is_mine=True) + _edits(lines, theirs, is_mine=False)):
        agreed = stretch.agreed()
        clashes += agreed is None
        merged += settle(Clash(len(merged) + 1, stretch.mine, stretch.theirs)) if agreed is None else agreed
    return Merged("\n".join(merged), clashes)


def _edits(base: list[str], text: str, *, is_mine: bool) -> list[_Edit]:
    lines = text.split("\n")
    edits: list[_Edit] = []
    for start, end, new_start, new_end in changes(base, lines, _MAX_EDITS):
        new = lines[new_start:new_end]
        # Split an edit that keeps the line count into single lines, so that a clash on one spares its neighbours.
        if len(new) == end - start <= _MAX_EDITS - len(edits):
            edits += (_Edit(at, at + 1, [line], is_mine) for at, line in enumerate(new, start))
        else:
            edits.append(_Edit(start, end, new, is_mine))
    return edits


def _stretches(base: list[str], edits: list[_Edit]) -> list[_Stretch]:
    """Cut the whole base into stretches. Clashes that touch become one, so that a paragraph is settled whole."""
    stretches: list[_Stretch] = []
    done, clash_end = 0, None
    for start, end, group in _overlapping(edits):
        sides = (_applied(base, start, end, [each for each in group if each.is_mine == side]) for side in (True, False))
        stretch = _Stretch(base[start:end], *sides)
        if start > done:
            stretches.append(_Stretch(*[base[done:start]] * 3))
        is_clash = stretch.agreed() is None
        if is_clash and start == clash_end:
            for so_far, more in zip(stretches[-1], stretch, strict=True):
                so_far.extend(more)
        else:
            stretches.append(stretch)
        done, clash_end = end, end if is_clash else None
    return [*stretches, _Stretch(*[base[done:]] * 3)]


def _overlapping(edits: list[_Edit]) -> list[tuple[int, int, list[_Edit]]]:
    """Group the edits that overlap or add lines at one place. Return each group after its start and end."""
    groups: list[tuple[int, int, list[_Edit]]] = []
    for edit in sorted(edits):
        if groups and (edit.start < groups[-1][1] or (edit.start, edit.end) == groups[-1][:2]):
            start, end, group = groups.pop()
        else:
            start, end, group = edit.start, edit.end, []
        group.append(edit)
        groups.append((start, max(end, edit.end), group))
    return groups


def _applied(base: list[str], start: int, end: int, edits: list[_Edit]) -> list[str]:
    lines, done = [], start
    for edit in edits:
        lines += base[done : edit.start] + edit.lines
        done = edit.end
    return lines + base[done:end]
