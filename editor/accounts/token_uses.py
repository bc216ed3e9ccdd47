"""Records when each token was last used, from a timer's thread, so that no call waits for a writer."""

import logging
import threading
from datetime import datetime, timedelta

from django.db import DatabaseError
from django.utils import timezone

from editor.common.threads import run_later
from editor.models import Token

# A use this soon after the stored one is not recorded, so a busy token costs about one write a minute.
PRECISION = timedelta(minutes=1)
WAIT_SECONDS = 1

logger = logging.getLogger("django.galley")


class TokenUses:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        # By the token's id. While it holds any, one timer is on its way.
        self._unstored: dict[int, datetime] = {}

    def note(self, token: Token) -> None:
        now = timezone.now()
        if token.last_used_at and now - token.last_used_at < PRECISION:
            return
        with self._lock:
            if not self._unstored:
                self.write_soon()
            self._unstored[token.pk] = now

    def write_soon(self) -> None:
        run_later(WAIT_SECONDS, self.write)

    def write(self) -> None:
        """Store the uses. If the database is busy or away, keep them for another try."""
        with self._lock:
            uses = dict(self._unstored)
        stored = []
        try:
            for pk, time in uses.items():
                Token.objects.filter(pk=pk).exclude(last_used_at__gte=time).update(last_used_at=time)
                stored.append(pk)
        except DatabaseError as error:
            logger.warning("The last uses of tokens could not be stored yet: %s", error)
        with self._lock:
            for pk in stored:
                del self._unstored[pk]
            # A server that is stopping must not wait for a database that may never come back.
            if self._unstored and (stored or threading.main_thread().is_alive()):
                self.write_soon()


token_uses = TokenUses()
