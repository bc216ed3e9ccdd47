"""Running a long job in a process of its own.

In a worker it would share the interpreter with renders, which stall for as long as one call into C lasts, such as
reading YAML or collecting garbage. The worker would also keep the memory.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

import django
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import DatabaseError

from galley.errors import BadInput, Refused

T = TypeVar("T")

# Not the lowest priority, since an import holds the write lock, and so must end even while renders take every core.
_NICENESS = 10

_one_at_a_time = threading.Lock()


def run_apart(job: Callable[[], T]) -> T:
    """Return the result of a job that can be pickled, or raise its refusal. Only committed rows are visible to it."""
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "editor.site.settings"}
    with _one_at_a_time, _deaf_to_stop_signals():
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps(job),
            stdout=subprocess.PIPE,
            env=environment,
            check=True,
        )
    if isinstance(outcome := pickle.loads(done.stdout), Exception):
        raise outcome
    return cast("T", outcome)


def give_way() -> None:
    """Lower this process's priority, so that a worker that shares a core with it keeps most of that core."""
    if sys.platform != "win32":
        os.nice(_NICENESS)


@contextmanager
def _deaf_to_stop_signals() -> Iterator[None]:
    """Block them in this thread, and so in the process that it starts, from that one's first instant.

    Ctrl-C and a service manager signal every process, and a server that is stopping still waits for the job's answer.
    """
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run_the_job() -> None:
    give_way()
    gc.disable()  # The process ends with the job.
    django.setup()
    try:
        outcome = pickle.load(sys.stdin.buffer)()
    except (BadInput, Refused, PermissionDenied, ValidationError, DatabaseError) as refusal:
        outcome = refusal
    pickle.dump(outcome, sys.stdout.buffer)
    gc.freeze()  # Or Python would go through every object as it exits.


if __name__ == "__main__":
    _run_the_job()
