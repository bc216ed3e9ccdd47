"""Which version brought each line of a text."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from galley.text.alignment import changes

# How far back the search goes: it stops once it has read this much.
MAX_VERSIONS = 2000
MAX_CHARACTERS = 50_000_000
MAX_LINES = 500_000


class Credit(NamedTuple):
    version: int
    # False if the search stopped at this version, so that the line may be older.
    is_certain: bool = True


def lines_of(text: str) -> list[str]:
    return text.split("\n") if text else []


def credit_lines(versions: Iterable[tuple[int, str]]) -> list[Credit]:
    """Credit each line of the first text. After it come the versions that it descends from, the newest first.

    Each version is its number and its text. They are read only as far as is needed.
    """
    older = iter(versions)
    number, text = next(older)
    lines = lines_of(text)
    count = len(lines)
    credited: dict[int, Credit] = {}
    # For each line of the version at hand, its place in the first text, if it lasts until then.
    places: list[int | None] = list(range(count))
    characters_read = lines_read = 0
    is_certain = True
    for versions_read, (older_number, older_text) in enumerate(older):
        if versions_read >= MAX_VERSIONS or characters_read >= MAX_CHARACTERS or lines_read >= MAX_LINES:
            is_certain = False
            break
        older_lines = lines_of(older_text)
        places, brought = _step_back(older_lines, lines, places)
        credited |= dict.fromkeys(brought, Credit(number))
        if len(credited) == count:
            break
        number, lines = older_number, older_lines
        characters_read += len(older_text)
        lines_read += len(older_lines)
    return [credited.get(place, Credit(number, is_certain)) for place in range(count)]


def _step_back(old: list[str], new: list[str], places: list[int | None]) -> tuple[list[int | None], list[int]]:
    """Carry the places of the new lines over to the old ones. Also return the places of the lines that were added."""
    old_places: list[int | None] = []
    removed: dict[str, list[int]] = defaultdict(list)
    added: list[int] = []
    new_at = 0
    for old_start, old_end, new_start, new_end in changes(old, new, most=len(new) + 1):
        old_places += places[new_at:new_start]
        old_places += [None] * (old_end - old_start)
        for at in range(old_start, old_end):
            removed[old[at]].append(at)
        added += range(new_start, new_end)
        new_at = new_end
    old_places += places[new_at:]
    brought = []
    for at in reversed(added):
        # A line that was only moved keeps its writer. Blank lines are all alike, so none counts as moved.
        if new[at].strip() and removed.get(new[at]):
            old_places[removed[new[at]].pop()] = places[at]
        elif (place := places[at]) is not None:
            brought.append(place)
    return old_places, brought
