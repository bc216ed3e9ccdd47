"""Takes jobs from the queue and runs them. A job may run twice, since one whose worker was killed is taken up again."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import Error, close_old_connections, connection
from django.db.models import QuerySet
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from editor.common.write_lock import queued_transaction
from editor.site.jobs.clean_up import clean_up

POLL_SECONDS = 1
CLEAN_UP_SECONDS = 600
# A worker renews its job's `started_at` several times within this.
LEASE = timedelta(seconds=60)

logger = logging.getLogger("django.galley")


def work(is_wanted: Callable[[], bool] = lambda: True) -> None:
    """Run jobs for as long as `is_wanted`. The library's own loop would take SQLite's write lock for each poll."""
    next_clean_up = time.monotonic()
    while is_wanted():
        time.sleep(POLL_SECONDS)
        try:
            close_old_connections()
            if time.monotonic() >= next_clean_up:
                _enqueue_clean_up()
                next_clean_up = time.monotonic() + CLEAN_UP_SECONDS
            while is_wanted() and run_one():
                pass
        except (Error, OSError) as error:
            logger.warning("Jobs are waiting for the database: %s", error)


def _enqueue_clean_up() -> None:
    with queued_transaction():
        if not DBTaskResult.objects.filter(task_path=clean_up.module_path, finished_at=None).exists():
            clean_up.enqueue()


def _available() -> QuerySet[Any]:
    jobs = DBTaskResult.objects.all()
    available: QuerySet[Any] = jobs.ready() | jobs.running().filter(started_at__lt=timezone.now() - LEASE)
    return available


def run_one() -> bool:
    """Run the next job, and tell whether there was one."""
    if not _available().exists():
        return False
    with queued_transaction():
        if not (job := _available().select_for_update(skip_locked=True).first()):
            return False
        job.claim(f"{socket.gethostname()}:{os.getpid()}")
    try:
        with _keeping_the_lease(job.pk):
            result = job.task.call(*job.args_kwargs["args"], **job.args_kwargs["kwargs"])
    except Exception as error:
        logger.exception("The job %s failed.", job.task_path)
        job.set_failed(error)
    else:
        job.set_successful(result)
    return True


@contextmanager
def _keeping_the_lease(job_id: UUID) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(LEASE.total_seconds() / 6):
            with suppress(Error), queued_transaction():
                DBTaskResult.objects.filter(pk=job_id).update(started_at=timezone.now())
        connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()
