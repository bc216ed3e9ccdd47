"""Counts the shapes and holes of real renders, and captures renders.

Notes wait in memory until a timer has stored them, so that no render waits for the database or fails with it.
"""

import logging
import math
import threading
from collections import Counter, deque
from dataclasses import dataclass, field

from django.db import DatabaseError
from django.utils import timezone

from editor.common.threads import run_later
from editor.common.write_lock import queued_transaction
from editor.models import Capture, Hole, ShapeCount, Team
from editor.serving.counts import add_counts
from editor.serving.shapes import Seen, shapes_seen
from editor.serving.sightings import Blamed, capture_of, holes_of, ids_of
from galley.records.record_type import Fields
from galley.serving.rendering import Served
from galley.serving.store import Store

WAIT_SECONDS = 1
MOST_WAITING_CAPTURES = 1000
MOST_SHAPES = 100_000

logger = logging.getLogger("django.galley")

# A team's id, a label, and what was empty.
HoleKey = tuple[int, str, Blamed]


@dataclass
class Notes:
    holes: Counter[HoleKey] = field(default_factory=Counter)
    # The time and ids of the last render with each hole.
    sightings: dict[HoleKey, Fields] = field(default_factory=dict)
    shapes: Counter[Seen] = field(default_factory=Counter)
    captures: deque[Capture] = field(default_factory=lambda: deque(maxlen=MOST_WAITING_CAPTURES))

    def add(self, later: "Notes") -> None:
        self.holes.update(later.holes)
        self.sightings |= later.sightings
        self.shapes.update(later.shapes if len(self.shapes) < MOST_SHAPES else ())
        self.captures += later.captures

    def store(self) -> None:
        shapes = [seen.as_row(count) for seen, count in self.shapes.items()]
        holes = [
            {"label": key[1], **key[2]._asdict(), **seen, "day": seen["seen_at"].date(), "count": self.holes[key]}
            for key, seen in self.sightings.items()
        ]
        with queued_transaction():
            add_counts(Hole, holes)
            add_counts(ShapeCount, shapes)
            if self.captures:
                teams = set(Team.objects.values_list("pk", flat=True))
                Capture.objects.bulk_create(each for each in self.captures if each.team_id in teams)


class Telemetry:
    def __init__(self) -> None:
        self._lock, self._writing = threading.Lock(), threading.Lock()
        self._notes = Notes()
        # The hashes of the shapes that this process has met. A new one is stored at once, so no release misses it.
        self._met: set[int] = set()
        self._due_in: float = math.inf

    def note(self, team: Team, store: Store, served: Served, headers: Fields) -> None:
        """`headers` are all that the caller brought, declared or not."""
        now, label, holes = timezone.now(), served.request.live_label, holes_of(store, served)
        is_capturing = team.capture_until is not None and team.capture_until > now
        shapes = list(shapes_seen(team, store, served, headers, now.date()))
        sighting = {"team_id": team.pk, "seen_at": now, **ids_of(served)} if holes or is_capturing else {}
        captures = [capture_of(store, served, holes, sighting)] if is_capturing else []
        keys = [(team.pk, label, hole) for hole in holes] if label else []
        if not (shapes or keys or captures):
            return
        with self._lock:
            self._notes.holes.update(keys)
            self._notes.sightings |= dict.fromkeys(keys, sighting)
            self._notes.shapes.update(shapes)
            self._notes.captures += captures
            self._write_within(0 if self._is_any_new(shapes) else WAIT_SECONDS)

    def _is_any_new(self, shapes: list[Seen]) -> bool:
        if self._met.issuperset(hashes := set(map(hash, shapes))):
            return False
        if len(self._met) > MOST_SHAPES:
            self._met.clear()
        self._met |= hashes
        return True

    def _write_within(self, seconds: float) -> None:
        if seconds < self._due_in:
            self._due_in = seconds
            self.write_soon(seconds)

    def write_soon(self, seconds: float) -> None:
        def write_in_turn() -> None:
            with self._writing:
                self.write()

        run_later(seconds, write_in_turn)

    def write(self) -> None:
        """Store the notes. If the database is busy or away, keep them for another try."""
        with self._lock:
            notes, self._notes, self._due_in = self._notes, Notes(), math.inf
        try:
            if notes != Notes():
                notes.store()
        except DatabaseError as error:
            logger.warning("The counts of the last renders could not be stored yet: %s", error)
            with self._lock:
                notes.add(self._notes)
                self._notes = notes
                # A server that is stopping must not wait for a database that may never come back.
                if threading.main_thread().is_alive():
                    self._write_within(WAIT_SECONDS)


telemetry = Telemetry()
