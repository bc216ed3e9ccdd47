"""Deletes what has expired, a little at a time, so that no writer waits long."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from editor.common.conversation_store import conversations_alias
from editor.common.write_lock import queued_transaction
from editor.models import Capture, Conversation, EarlierDraft, FetchedValue, Hole, ShapeCount
from editor.models.production import CAPTURES_LAST, HOLES_LAST, SHAPES_LAST
from editor.models.templates import EARLIER_DRAFTS_LAST

ROWS_AT_ONCE = 500
PAUSE_SECONDS = 0.02
FINISHED_JOBS_LAST = timedelta(days=1)


@task()
def clean_up() -> None:
    now = timezone.now()
    for rows in (
        Capture.objects.filter(seen_at__lt=now - CAPTURES_LAST),
        Hole.objects.filter(seen_at__lt=now - HOLES_LAST),
        ShapeCount.objects.filter(day__lte=now.date() - SHAPES_LAST),
        EarlierDraft.objects.filter(dropped_at__lt=now - EARLIER_DRAFTS_LAST),
        Session.objects.filter(expire_date__lt=now),
        DBTaskResult.objects.filter(finished_at__lt=now - FINISHED_JOBS_LAST),
    ):
        _delete(rows, queued_transaction)
    for model in (Conversation, FetchedValue):
        _delete(model.objects.using(conversations_alias()).filter(expires_at__lte=now), nullcontext)


def _delete(rows: QuerySet[Any], turn: Callable[[], AbstractContextManager[Any]]) -> None:
    while batch := list(rows.order_by().values_list("pk", flat=True)[:ROWS_AT_ONCE]):
        with turn():
            # Filtered again, since a render may have renewed one meanwhile.
            rows.filter(pk__in=batch).delete()
        time.sleep(PAUSE_SECONDS)
