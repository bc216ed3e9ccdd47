"""What changed between two texts, line by line and then word by word.

The detail is rationed, so that any two texts are compared quickly. Past a ration, all the text is still there.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise, zip_longest

from rapidfuzz.distance import Levenshtein

from galley.text.alignment import Change, changes

CONTEXT_LINES = 3
MAX_CHANGES = 2000
# How many lines get a `Line` each, among the changed and among the folded ones.
_MAX_LINES = 10_000
# How many characters are compared word by word, and how many changes are marked in them.
_MAX_CHARACTERS = 500_000
_MAX_MARKS = 10_000
_WORDS = re.compile(r"[^\W\u2e80-\u9fff]+|[^\S\n]+|.", re.DOTALL)

Span = tuple[str, bool]


@dataclass(frozen=True)
class Line:
    """One line, or in a very long comparison several, with the number of the first."""

    number: int
    spans: list[Span]
    """Its text in pieces, each with whether it changed."""


@dataclass(frozen=True)
class Stretch:
    """Lines that are the same, that changed, or that are the same and far enough from a change to fold away."""

    kind: str
    old: list[Line]
    new: list[Line]
    # Whether it is all that follows the last change that was looked for, and so may hold unchanged lines.
    is_rest: bool = False

    @property
    def pairs(self) -> Iterator[tuple[Line | None, Line | None]]:
        return zip_longest(self.old, self.new)

    @property
    def length(self) -> int:
        """How many lines of the new text it has."""
        return sum(1 + sum(text.count("\n") for text, _ in line.spans) for line in self.new)


def compare(old_text: str, new_text: str) -> list[Stretch]:
    """Return the stretches of both texts in order; none if they are the same."""
    return [] if old_text == new_text else list(_Comparison(old_text, new_text).stretches())


def changed_words(old: str, new: str, most: int) -> list[Change]:
    """Return the offsets between which words differ, or for very long texts lines. `most` is as for `changes`."""
    is_short = len(old) + len(new) <= _MAX_CHARACTERS
    old_parts, new_parts = (_WORDS.findall(text) if is_short else text.splitlines(True) for text in (old, new))
    old_at, new_at = (list(accumulate(map(len, parts), initial=0)) for parts in (old_parts, new_parts))
    found = changes(old_parts, new_parts, most, Levenshtein.opcodes)
    return [(old_at[a], old_at[b], new_at[c], new_at[d]) for a, b, c, d in found]


class _Comparison:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = (text.split("\n") if text else [] for text in (old, new))
        self._lines_left = {"changed": _MAX_LINES, "folded": _MAX_LINES}
        self._characters_left, self._marks_left = _MAX_CHARACTERS, _MAX_MARKS

    def stretches(self) -> Iterator[Stretch]:
        old_at = new_at = 0
        for index, change in enumerate(changes(self._old, self._new, MAX_CHANGES)):
            yield from self._same(self._old[old_at : change[0]], old_at, new_at, first=not index)
            yield self._changed(*change, is_rest=index == MAX_CHANGES)
            _, old_at, _, new_at = change
        yield from self._same(self._old[old_at:], old_at, new_at, last=True)

    def _can_number(self, kind: str, lines: int) -> bool:
        """Tell whether this many lines can have a `Line` each, and if so take them from the ration."""
        if fits := lines <= self._lines_left[kind]:
            self._lines_left[kind] -= lines
        return fits

    def _same(
        self, lines: list[str], old_at: int, new_at: int, *, first: bool = False, last: bool = False
    ) -> Iterator[Stretch]:
        head = 0 if first else CONTEXT_LINES
        tail = len(lines) - (0 if last else CONTEXT_LINES)
        cuts = [("same", 0, head), ("folded", head, tail), ("same", tail, len(lines))]
        for kind, start, end in cuts if tail - head > CONTEXT_LINES else [("same", 0, len(lines))]:
            if start < end:
                is_numbered = kind == "same" or self._can_number(kind, end - start)
                spans = [
                    [(text, False)] for text in (lines[start:end] if is_numbered else ["\n".join(lines[start:end])])
                ]
                yield Stretch(kind, _numbered(spans, old_at + start), _numbered(spans, new_at + start))

    def _changed(self, old_start: int, old_end: int, new_start: int, new_end: int, *, is_rest: bool) -> Stretch:
        old, new = "\n".join(self._old[old_start:old_end]), "\n".join(self._new[new_start:new_end])
        found = [(0, len(old), 0, len(new))]
        if old and new and len(old) + len(new) <= self._characters_left and self._marks_left > 0:
            found = changed_words(old, new, self._marks_left)
            self._characters_left -= len(old) + len(new)
            self._marks_left -= len(found)
        cut = _by_line if self._can_number("changed", max(old_end - old_start, new_end - new_start)) else _as_one
        return Stretch(
            "changed",
            _numbered(cut(_spans(old, [each[:2] for each in found])), old_start) if old_start < old_end else [],
            _numbered(cut(_spans(new, [each[2:] for each in found])), new_start) if new_start < new_end else [],
            is_rest,
        )


def _numbered(lines: list[list[Span]], before: int) -> list[Line]:
    return [Line(number, spans) for number, spans in enumerate(lines, before + 1)]


def _spans(text: str, changed: list[tuple[int, int]]) -> list[Span]:
    edges = [0, *(edge for change in changed for edge in change), len(text)]
    return [(text[start:end], index % 2 == 1) for index, (start, end) in enumerate(pairwise(edges)) if start < end]


def _as_one(spans: list[Span]) -> list[list[Span]]:
    return [spans]


def _by_line(spans: list[Span]) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    for text, is_changed in spans:
        first, *rest = text.split("\n")
        lines[-1].append((first, is_changed))
        lines += [[(each, is_changed)] for each in rest]
    return [[span for span in line if span[0]] for line in lines]
