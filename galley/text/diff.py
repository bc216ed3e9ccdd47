"""What changed between two texts, line by line and then word by word."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, zip_longest
from typing import Any

from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix

CONTEXT_LINES = 3
# Past this many pairs of words, a changed stretch is marked whole: comparing them would take seconds.
_MAX_WORD_PAIRS = 20_000_000_000
_WORDS = re.compile(r"[^\W\u2e80-\u9fff]+|[^\S\n]+|.", re.DOTALL)

Span = tuple[str, bool]
Change = tuple[int, int, int, int]


@dataclass(frozen=True)
class Line:
    number: int
    spans: list[Span]
    """Its text in pieces, each with whether it changed."""


@dataclass(frozen=True)
class Stretch:
    """Lines that are the same, that changed, or that are the same and far enough from a change to fold away."""

    kind: str
    old: list[Line]
    new: list[Line]

    @property
    def pairs(self) -> Iterator[tuple[Line | None, Line | None]]:
        return zip_longest(self.old, self.new)


def changes(old: Sequence[str], new: Sequence[str], align: Callable[..., Any] = Indel.opcodes) -> list[Change]:
    """Return each (old start, old end, new start, new end) where the two differ."""
    # rapidfuzz compares hashes; numbering the items makes that exact.
    numbers: dict[str, int] = {}
    old_numbers, new_numbers = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (old, new))
    found, old_at, new_at = [], 0, 0
    for same in align(old_numbers, new_numbers).as_matching_blocks():
        if (same.a, same.b) != (old_at, new_at):
            found.append((old_at, same.a, new_at, same.b))
        old_at, new_at = same.a + same.size, same.b + same.size
    return found


def compare(old_text: str, new_text: str) -> list[Stretch]:
    """Return the stretches of both texts in order; none if they are the same."""
    if old_text == new_text:
        return []
    old, new = (text.split("\n") if text else [] for text in (old_text, new_text))
    stretches: list[Stretch] = []
    old_at = new_at = 0
    for old_start, old_end, new_start, new_end in changes(old, new):
        stretches += _same(old[old_at:old_start], old_at, new_at, first=not stretches)
        old_spans, new_spans = _word_spans(old[old_start:old_end], new[new_start:new_end])
        stretches.append(Stretch("changed", _numbered(old_spans, old_start), _numbered(new_spans, new_start)))
        old_at, new_at = old_end, new_end
    return stretches + _same(old[old_at:], old_at, new_at, last=True)


def _numbered(lines: Sequence[list[Span]], before: int) -> list[Line]:
    return [Line(number, spans) for number, spans in enumerate(lines, before + 1)]


def _same(lines: list[str], old_at: int, new_at: int, *, first: bool = False, last: bool = False) -> list[Stretch]:
    head = 0 if first else CONTEXT_LINES
    tail = len(lines) - (0 if last else CONTEXT_LINES)
    cuts = [("same", 0, head), ("folded", head, tail), ("same", tail, len(lines))]
    spans = [[(line, False)] for line in lines]
    return [
        Stretch(kind, _numbered(spans[start:end], old_at + start), _numbered(spans[start:end], new_at + start))
        for kind, start, end in (cuts if tail - head > CONTEXT_LINES else [("same", 0, len(lines))])
        if start < end
    ]


def _word_spans(old: list[str], new: list[str]) -> tuple[list[list[Span]], list[list[Span]]]:
    old_words, new_words = (_WORDS.findall("\n".join(lines)) for lines in (old, new))
    same = Prefix.similarity(old_words, new_words) + Postfix.similarity(old_words, new_words)
    if max(len(old_words) - same, 0) * max(len(new_words) - same, 0) > _MAX_WORD_PAIRS:
        found = [(0, len(old_words), 0, len(new_words))]
    else:
        # Indel needs memory for every pair of words. Levenshtein needs little, and is quick when few differ.
        found = changes(old_words, new_words, partial(Levenshtein.opcodes, score_hint=100))
    return (
        _split(old_words, [change[:2] for change in found]) if old else [],
        _split(new_words, [change[2:] for change in found]) if new else [],
    )


def _split(words: list[str], changed: list[tuple[int, int]]) -> list[list[Span]]:
    """Group words into lines of spans."""
    lines: list[list[Span]] = [[]]
    edges = [0, *(edge for change in changed for edge in change), len(words)]
    for index, (start, end) in enumerate(pairwise(edges)):
        first, *rest = "".join(words[start:end]).split("\n")
        lines[-1].append((first, index % 2 == 1))
        lines += [[(text, index % 2 == 1)] for text in rest]
    return [[span for span in line if span[0]] for line in lines]
