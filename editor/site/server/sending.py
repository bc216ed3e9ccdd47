"""Sending a response, without waiting for the client to take it."""

import threading
from collections import deque
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from granian._granian import RSGIHTTPProtocol as HTTPProtocol

from editor.site.wsgi import application


def answer(protocol: HTTPProtocol, environ: dict[str, Any]) -> None:
    started: list[Any] = []

    def start_response(status: str, headers: list[tuple[str, str]]) -> None:
        started[:] = int(status[:3]), headers

    try:
        with environ["wsgi.input"], closing(application(environ, start_response)) as response:
            status, headers = started
            if response.streaming and not response.has_header("Content-Length"):
                _Stream(protocol.writer(status, headers)).send(response)
            else:
                protocol.write_bytes(status, headers, b"".join(response))
    finally:
        protocol.close()  # Answers 500, if nothing was sent.


class _Stream:
    """Keeps the chunks that the client has not taken yet. The response ends when Granian's writer is dropped."""

    def __init__(self, writer: Any) -> None:
        self._writer = writer
        self._unsent: deque[bytes] = deque()
        self._changing = threading.Lock()
        self._is_gone = False

    def send(self, chunks: Iterable[bytes]) -> None:
        try:
            for chunk in chunks:
                if self._is_gone:
                    break
                with self._changing:
                    self._unsent.append(chunk)
                    if len(self._unsent) == 1:
                        self._write()
        except Exception:
            self._writer.abort()  # Or the client would take a part for the whole.
            raise

    def _write(self) -> None:
        # Granian returns None, and does not call `_written`, if it could take the chunk at once.
        while self._unsent and self._writer.write_bytes(self._unsent[0], self._written, self._gone) is None:
            self._unsent.popleft()

    def _written(self) -> None:
        with self._changing:
            self._unsent.popleft()
            self._write()

    def _gone(self) -> None:
        self._is_gone = True
