"""Where two sequences differ, in a time that grows only with their length.

Short ones are aligned exactly. Long ones are aligned piece by piece, which may report more as changed than it must, but
never calls two different items the same.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from rapidfuzz.distance import Indel, Postfix, Prefix

# An exact alignment takes time and memory for every pair of items.
_MAX_PAIRS = 30_000_000
_WINDOW = 600
_MAX_ANCHORS = 2000

# Old start, old end, new start, new end.
Change = tuple[int, int, int, int]
# Old start, new start, length.
_Match = tuple[int, int, int]
Align = Callable[..., Any]


def changes(old: Sequence[str], new: Sequence[str], most: int, align: Align = Indel.opcodes) -> list[Change]:
    """Return the places where the two differ. After `most` of them, one more covers all that is left."""
    # rapidfuzz compares hashes; numbering the items makes that exact.
    numbers = dict(zip(dict.fromkeys([*old, *new]), count()))
    ours, theirs = (list(map(numbers.__getitem__, side)) for side in (old, new))
    if len(ours) * len(theirs) <= _MAX_PAIRS:
        end, matches = 0, _exactly(ours, theirs, 0, 0, align)
    else:
        start = Prefix.similarity(ours, theirs)
        end = min(Postfix.similarity(ours, theirs), len(ours) - start, len(theirs) - start)
        matches = _in_pieces(ours[: len(ours) - end], theirs[: len(theirs) - end], start, align)
    found: list[Change] = []
    old_at = new_at = 0
    for old_start, new_start, size in (each for each in matches if each[2]):
        if (old_start, new_start) != (old_at, new_at):
            if len(found) >= most:
                break
            found.append((old_at, old_start, new_at, new_start))
        old_at, new_at = old_start + size, new_start + size
    if (old_at, new_at) != (len(old) - end, len(new) - end):
        found.append((old_at, len(old) - end, new_at, len(new) - end))
    return found


def _exactly(old: list[int], new: list[int], old_at: int, new_at: int, align: Align) -> Iterator[_Match]:
    if old == new:
        yield old_at, new_at, len(old)
    elif not set(old).isdisjoint(new):
        yield from ((old_at + same.a, new_at + same.b, same.size) for same in align(old, new).as_matching_blocks())


def _in_pieces(old: list[int], new: list[int], start: int, align: Align) -> Iterator[_Match]:
    """Align what follows a common beginning of `start` items."""
    yield 0, 0, start
    old, new = old[start:], new[start:]
    if len(old) * len(new) <= _MAX_PAIRS:
        yield from _exactly(old, new, start, start, align)
        return
    old_at = new_at = 0
    for old_end, new_end in [*_anchors(old, new), (len(old), len(new))]:
        yield from _by_windows(old[old_at:old_end], new[new_at:new_end], start + old_at, start + new_at, align)
        if old_end < len(old):
            yield start + old_end, start + new_end, 1
        old_at, new_at = old_end + 1, new_end + 1


def _anchors(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """Return the places of some items that each side has once, and that come in the same order in both."""
    in_old, in_new = Counter(old), Counter(new)
    single = [item for item, times in in_old.items() if times == 1 and in_new.get(item) == 1]
    chosen = set(single[:: len(single) // _MAX_ANCHORS + 1])
    old_places, new_places = (
        {item: at for at, item in enumerate(side) if item in chosen} if chosen else {} for side in (old, new)
    )
    # The longest rising run of new places: for each length, the run that ends lowest, as a linked list.
    ends: list[int] = []
    runs: list[Any] = []
    for item, old_place in old_places.items():
        length = bisect_left(ends, new_places[item])
        ends[length : length + 1] = [new_places[item]]
        runs[length : length + 1] = [((old_place, new_places[item]), runs[length - 1] if length else None)]
    anchors, run = [], runs[-1] if runs else None
    while run:
        anchor, run = run
        anchors.append(anchor)
    return anchors[::-1]


def _by_windows(old: list[int], new: list[int], old_offset: int, new_offset: int, align: Align) -> Iterator[_Match]:
    """Align a window of each side at a time. A window's last quarter lacks what follows, so it is aligned again."""
    old_at = new_at = 0
    while old_at < len(old) and new_at < len(new):
        is_last = max(len(old) - old_at, len(new) - new_at) <= _WINDOW
        trusted = _WINDOW if is_last else _WINDOW * 3 // 4
        old_end = new_end = trusted
        for old_start, new_start, size in _exactly(
            old[old_at : old_at + _WINDOW], new[new_at : new_at + _WINDOW], 0, 0, align
        ):
            yield old_offset + old_at + old_start, new_offset + new_at + new_start, size
            if size and max(old_start, new_start) + size >= trusted:
                old_end, new_end = old_start + size, new_start + size
                break
        old_at, new_at = old_at + old_end, new_at + new_end
