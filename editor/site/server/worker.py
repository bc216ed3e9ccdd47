"""One server process: it takes requests in, hands them to its threads, and stops."""

import json
import os
import signal
import threading
import time
from functools import partial
from typing import Any

from granian._granian import RSGIHTTPProtocol as HTTPProtocol
from granian.rsgi.impl import SyncRSGIApp
from granian.rsgi.types import Scope

from editor.common.threads import Threads
from editor.site.database.presence import keep_a_pulse
from editor.site.server.receiving import Upload, environ_of, has_body_to_read
from editor.site.server.sending import answer

THREADS_PER_WORKER = 16
MOST_REQUESTS = 1024
# How long a client may send nothing of its body.
SILENCE_SECONDS = 30
# How long a worker that is stopping waits for a silent client, and then for its last answers to be taken.
PARTING_SECONDS = 2
_TICK_SECONDS = 0.25
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

_REFUSALS = {
    400: ("bad_request", "The request's body broke off. Nothing was saved."),
    408: ("timeout", "The rest of the request's body did not arrive. Nothing was saved."),
    503: ("unavailable", "Galley is too busy, or has no disk space for this request. Try again in a moment."),
}


class Worker:
    def __init__(self) -> None:
        self._threads = Threads(THREADS_PER_WORKER)
        self._uploads: dict[Upload, bool] = {}
        self._is_stopping = self._is_done = False

    def __rsgi_init__(self) -> None:
        """Start up. Granian calls this in each worker, after it has set its own signal handlers."""
        for number in _STOP_SIGNALS:
            signal.signal(number, partial(self._stop, signal.getsignal(number)))
        threading.Thread(target=self._watch, daemon=True).start()
        keep_a_pulse()

    def __rsgi_del__(self) -> None:
        """Let nothing cut short what the process does at its exit."""
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)

    def __rsgi__(self, scope: Scope, protocol: HTTPProtocol) -> None:
        environ = environ_of(scope)
        if has_body_to_read(environ):
            upload = Upload(protocol, environ, self._uploaded)
            self._uploads[upload] = True
            upload.read()
        else:
            self._queue(protocol, environ)

    def _uploaded(self, upload: Upload, refusal: int | None) -> None:
        # The last bytes may arrive just as the worker gives up on them. Only the first of the two counts.
        if not self._uploads.pop(upload, False):
            return
        if refusal:
            _refuse(upload.protocol, refusal)
        else:
            self._queue(upload.protocol, upload.environ)

    def _queue(self, protocol: HTTPProtocol, environ: dict[str, Any]) -> None:
        if self._threads.unfinished >= MOST_REQUESTS:
            _refuse(protocol, 503)
        else:
            self._threads.run(partial(answer, protocol, environ))

    def _stop(self, stop_granian: Any, *signalled: object) -> None:
        if self._is_done:
            self.__rsgi_del__()
            raise SystemExit
        if not self._is_stopping:  # Told again and again, Granian's handler blocks.
            self._is_stopping = True
            stop_granian(*signalled)

    def _watch(self) -> None:
        """Give up on silent clients. Granian would wait for ever for them, and for those that take no answer."""
        needed_at = time.monotonic()
        while time.monotonic() - needed_at < PARTING_SECONDS:
            time.sleep(_TICK_SECONDS)
            self._drop_silent(PARTING_SECONDS if self._is_stopping else SILENCE_SECONDS)
            if not self._is_stopping or self._uploads or self._threads.unfinished:
                needed_at = time.monotonic()
        self._is_done = True
        os.kill(os.getpid(), signal.SIGTERM)

    def _drop_silent(self, seconds: float) -> None:
        for upload in self._uploads.copy():
            if time.monotonic() - upload.heard_at > seconds:
                upload.give_up()


def _refuse(protocol: HTTPProtocol, status: int) -> None:
    code, detail = _REFUSALS[status]
    protocol.write_str(status, [("Content-Type", "application/json")], json.dumps({"error": code, "detail": detail}))


def _pass_on(granian: Any, protocol: HTTPProtocol, scope: Scope) -> None:
    granian._inner(scope, protocol)


# Granian would wrap the protocol's callbacks in calls that block, and end the request when `__rsgi__` returns.
SyncRSGIApp.on_request = _pass_on  # type: ignore[method-assign, assignment]
worker = Worker()
