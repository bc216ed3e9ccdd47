"""The threads that answer a worker's requests."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue

from django.db import close_old_connections, connections

# For writers. Those that wait for an upstream have limits of their own, so that neither kind crowds out the other.
MOST_ASIDE = 128
# Upstreams may answer a crowd at once, and each thread that goes on opens a database connection.
MOST_RETURNED = 8

logger = logging.getLogger(__name__)
_this_thread = threading.local()


class TooManyWaiting(Exception):
    pass


class Threads:
    """Runs jobs in order, `size` at a time. A job that has stepped aside does not count."""

    def __init__(self, size: int) -> None:
        self.unfinished = 0
        self._size = size
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._counting = threading.Lock()
        self._started = self._aside = self._writers_aside = 0
        self._returned = threading.Semaphore(MOST_RETURNED)

    def run(self, job: Callable[[], None]) -> None:
        with self._counting:
            self.unfinished += 1
            self._start_if_needed()
        self._jobs.put(job)

    @contextmanager
    def aside(self, *, for_upstream: bool) -> Iterator[None]:
        with self._counting:
            if not for_upstream and self._writers_aside >= MOST_ASIDE:
                raise TooManyWaiting
            self._aside += 1
            self._writers_aside += not for_upstream
            self._start_if_needed()
        self._make_room_for_a_return()
        try:
            yield
        finally:
            if for_upstream:
                _this_thread.has_returned = self._returned.acquire()
            with self._counting:
                self._aside -= 1
                self._writers_aside -= not for_upstream

    def _make_room_for_a_return(self) -> None:
        if _this_thread.has_returned:
            _this_thread.has_returned = False
            self._returned.release()

    def _start_if_needed(self) -> None:
        if self._started < min(self.unfinished, self._size + self._aside):
            threading.Thread(target=self._work, daemon=True).start()
            self._started += 1

    def _work(self) -> None:
        _this_thread.threads, _this_thread.has_returned = self, False
        is_spare = False
        while not is_spare:
            try:
                self._jobs.get()()
            except Exception:
                logger.exception("A request could not be answered")
            self._make_room_for_a_return()
            with self._counting:
                self.unfinished -= 1
                if is_spare := self._started > self._size + self._aside:
                    self._started -= 1
        connections.close_all()


@contextmanager
def stepping_aside(*, for_upstream: bool = False) -> Iterator[None]:
    """Let another thread take this one's place during a long wait, or raise TooManyWaiting.

    Outside a transaction, the thread gives up its PostgreSQL connection too. In a command, nothing changes.
    """
    threads: Threads | None = getattr(_this_thread, "threads", None)
    if not threads:
        yield
        return
    for connection in connections.all(initialized_only=True):
        if connection.vendor == "postgresql" and not connection.in_atomic_block:
            connection.close()
    with threads.aside(for_upstream=for_upstream):
        yield


# One thread that stays, so that it keeps its connection: opening one to PostgreSQL costs as much as five renders.
_background = Threads(1)


def run_later(seconds: float, job: Callable[[], None]) -> None:
    """Run a job that uses the database in the background, after a wait."""
    done = threading.Event()

    def run() -> None:
        try:
            close_old_connections()
            job()
        finally:
            done.set()

    def hand_over() -> None:
        _background.run(run)
        done.wait()

    _background.run(lambda: None)  # Start its thread now, since none can be started while Python exits.
    timer = threading.Timer(seconds, hand_over)
    timer.daemon = False  # Unlike the other threads, so that a worker that is stopping waits for it.
    timer.start()
