"""Counting the shapes, empty variables and failed fetches of real renders, and capturing renders.

Notes wait in memory for a moment and are written by a timer, so that no render waits for the database or fails with it.
"""

import logging
import math
import threading
from collections import Counter, deque
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

from editor.models import Capture, Hole, ShapeCount, Team, Template
from editor.models.production import SHAPES_LAST, hole_key
from editor.models.sealing import seal
from editor.serving.shapes import Seen, add_counts, shapes_seen
from galley.records.record_type import Fields
from galley.serving.captures import without_secrets
from galley.serving.context_variables import Notice
from galley.serving.rendering import Served
from galley.serving.store import Store

CAPTURES_LAST = timedelta(days=7)
HOLES_LAST = timedelta(days=30)
WAIT_SECONDS = 1
MOST_WAITING_CAPTURES = 1000
MOST_SHAPES_MET = 100_000

logger = logging.getLogger("django.galley")


class Blamed(NamedTuple):
    template: str
    version: int
    variable: str
    is_failed_fetch: bool


class Telemetry:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holes: dict[tuple[int, str, Blamed], tuple[int, dict[str, Any]]] = {}
        self._shapes: Counter[Seen] = Counter()
        self._captures: deque[Capture] = deque(maxlen=MOST_WAITING_CAPTURES)
        # The hashes of the shapes that this process has met. A new one is stored at once, so no release misses it.
        self._met: set[int] = set()
        self._due_in: float = math.inf
        self._writing = threading.Lock()

    def note(self, team: Team, store: Store, served: Served, headers: Fields) -> None:
        """`headers` are all that the caller brought, declared or not."""
        now = timezone.now()
        faults = {
            _blamed(store, served, each) for each in served.notices if each.code in ("empty-value", "fetcher-failed")
        }
        label = served.request.live_label
        is_capturing = team.capture_until is not None and team.capture_until > now
        shapes = list(shapes_seen(team, store, served, headers, now.date()))
        sighting = {"team_id": team.pk, "seen_at": now, **_ids(served)} if faults or is_capturing else {}
        capture = is_capturing and _capture(store, served, faults, sighting)
        with self._lock:
            self._shapes.update(shapes)
            for key in ((team.pk, label, fault) for fault in faults) if label else ():
                self._holes[key] = self._holes.get(key, (0,))[0] + 1, sighting
            if capture:
                self._captures.append(capture)
            if (wait := self._wait_for(shapes)) < self._due_in:
                self._due_in = wait
                self.write_soon(wait)

    def _wait_for(self, shapes: list[Seen]) -> float:
        if self._met.issuperset(hashes := set(map(hash, shapes))):
            return WAIT_SECONDS
        if len(self._met) > MOST_SHAPES_MET:
            self._met.clear()
        self._met |= hashes
        return 0

    def write_soon(self, seconds: float) -> None:
        def write_and_close() -> None:
            try:
                with self._writing:
                    self.write()
            except DatabaseError:
                logger.exception("The counts of the last second's renders could not be stored.")
            finally:
                connection.close()

        threading.Timer(seconds, write_and_close).start()

    def write(self) -> None:
        with self._lock:
            holes, shapes, captures = self._holes, self._shapes, list(self._captures)
            self._holes, self._shapes, self._due_in = {}, Counter(), math.inf
            self._captures.clear()
        with transaction.atomic():
            # Update rows in sorted order, so that two nodes never wait for each other's rows.
            for (team_id, label, (name, version, variable, is_failed_fetch)), (count, sighting) in sorted(
                holes.items()
            ):
                for template in Template.objects.filter(team=team_id, name=name):
                    where = {
                        "template": template,
                        "label": label,
                        "version": version,
                        "variable": variable,
                        "is_failed_fetch": is_failed_fetch,
                    }
                    hole, _ = Hole.objects.get_or_create(**where, day=sighting["seen_at"].date(), defaults=sighting)
                    Hole.objects.filter(pk=hole.pk).update(count=F("count") + count, **sighting)
            add_counts(shapes)
            Capture.objects.bulk_create(captures)
            forget_the_old()


telemetry = Telemetry()


def forget_the_old() -> None:
    now = timezone.now()
    Capture.objects.filter(seen_at__lt=now - CAPTURES_LAST).delete()
    Hole.objects.filter(seen_at__lt=now - HOLES_LAST).delete()
    ShapeCount.objects.filter(day__lte=now.date() - SHAPES_LAST).delete()


def _capture(store: Store, served: Served, faults: set[Blamed], sighting: Fields) -> Capture:
    content = without_secrets(store, served)
    return Capture(
        title=served.title,
        content=seal(content),
        task_slug=str(_task(served).get("slug") or "")[:200],
        holes="".join(f"\n{hole_key(fault.template, fault.variable)}\n" for fault in sorted(faults)),
        **{**sighting, "run_id": str(content["values"]["global"]["run_id"])[:200]},
    )


def _task(served: Served) -> Fields:
    return served.values.get("task") or served.values.get("cron", {}).get("task") or {}


def _ids(served: Served) -> dict[str, str]:
    task = _task(served)
    ids = {
        "conversation_id": served.reply["conversation_id"],
        "run_id": served.values.get("global", {}).get("run_id"),
        "task_id": task.get("id") or task.get("slug"),
    }
    return {name: str(value or "")[:200] for name, value in ids.items()}


def _blamed(store: Store, served: Served, notice: Notice) -> Blamed:
    """Return the template version that holds the hole, or the first that uses the fetcher that failed."""
    snapshots = served.selection.snapshots
    fetched = notice.variable.removeprefix("contextVariable.")
    holders = (
        each
        for each in snapshots
        if each.name == notice.template
        or (not notice.template and fetched in store.declarations.context_variables_in(each.parsed.uses))
    )
    snapshot = next(holders, snapshots[0])
    return Blamed(snapshot.name, snapshot.version, notice.variable[:200], notice.code == "fetcher-failed")
