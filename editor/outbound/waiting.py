"""Shares out the places in which a worker's requests wait for other servers.

No upstream has a fixed share. Each may take a place only while it leaves enough free, so the more of them hang, the
less each can take.
"""

import asyncio
import threading
from collections.abc import Hashable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from editor.common.threads import stepping_aside

PLACES = 128
# A server may hold this many places for each free one. It is over a fetcher's one, so that a path that hangs leaves
# some for the server's other paths.
_SERVER_SHARE = 3


class Upstream(NamedTuple):
    name: str
    # Tells this fetcher or endpoint from every other, of any team.
    record: Hashable
    # Its scheme, host and port.
    server: str


class Busy(Exception):
    def __init__(self, upstream: Upstream) -> None:
        super().__init__(f"Too many requests are waiting for {upstream.name}. Try again in a moment.")


_lock = threading.Lock()
# By thread, the upstreams that have yet to answer it.
_awaited: dict[int, list[Upstream]] = {}


@contextmanager
def waiting_for(upstreams: Sequence[Upstream]) -> Iterator[asyncio.AbstractEventLoop]:
    """Take a place, and open an event loop for this thread's calls. Raise Busy if an upstream has its share already."""
    with _lock:
        free = PLACES - len(_awaited)
        for upstream in upstreams:
            of_record = sum(any(each.record == upstream.record for each in place) for place in _awaited.values())
            of_server = sum(any(each.server == upstream.server for each in place) for place in _awaited.values())
            if of_record >= free or of_server >= free * _SERVER_SHARE:
                raise Busy(upstream)
        _awaited[thread := threading.get_ident()] = list(upstreams)
    try:
        # Not asyncio.run, which would wait past the deadline for a name look-up that hangs.
        with stepping_aside(for_upstream=True), closing(asyncio.new_event_loop()) as loop:
            yield loop
    finally:
        with _lock:
            del _awaited[thread]


def has_answered(upstream: Upstream) -> None:
    """Stop counting this thread's place against an upstream, while it goes on waiting for slower ones."""
    with _lock:
        _awaited[threading.get_ident()].remove(upstream)
