"""Taking in a request, without a thread."""

import io
import sys
import time
from collections.abc import Callable
from tempfile import SpooledTemporaryFile
from typing import Any

from granian._granian import RSGIHTTPProtocol as HTTPProtocol
from granian.rsgi.types import Scope

from galley.folders.files import MAX_BYTES

BYTES_IN_MEMORY = 1 << 20
_UNPREFIXED = {"content-type": "CONTENT_TYPE", "content-length": "CONTENT_LENGTH"}


def environ_of(scope: Scope) -> dict[str, Any]:
    """Return a request's WSGI environment, with an empty body."""
    host, _, port = scope.server.rpartition(":")
    environ: dict[str, Any] = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "wsgi.url_scheme": scope.scheme,
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope.headers.items():
        if "_" in name:  # X_Forwarded_For would pass for the proxy's X-Forwarded-For.
            continue
        key = _UNPREFIXED.get(name) or f"HTTP_{name.upper().replace('-', '_')}"
        if key in environ and name not in _UNPREFIXED:
            value = f"{environ[key]}{';' if name == 'cookie' else ','}{value}"
        environ[key] = value
    if "HTTP_HOST" not in environ:
        environ["HTTP_HOST"] = scope.authority or ""
    return environ


def has_body_to_read(environ: dict[str, Any]) -> bool:
    """Tell whether a body follows. One that is declared too large stays unread, and Django refuses it."""
    if length := environ.get("CONTENT_LENGTH"):
        return 0 < int(length) <= MAX_BYTES
    return "HTTP_TRANSFER_ENCODING" in environ or environ["SERVER_PROTOCOL"] == "HTTP/2"


class Upload:
    """A body on its way into an environment. `done` gets the upload, and if it failed, the status to answer with."""

    def __init__(
        self, protocol: HTTPProtocol, environ: dict[str, Any], done: Callable[["Upload", int | None], None]
    ) -> None:
        self.protocol, self.environ, self._done = protocol, environ, done
        self.heard_at = time.monotonic()
        self._length = int(environ.get("CONTENT_LENGTH") or 0)
        self._body = SpooledTemporaryFile(BYTES_IN_MEMORY)  # noqa: SIM115
        self._reader = protocol.reader()

    def read(self) -> None:
        self._abort = self._reader.read(self._take, lambda: self._done(self, 400))

    def give_up(self) -> None:
        self._done(self, 408)
        self._abort()

    def _take(self, data: bytes, is_last: bool) -> None:
        self.heard_at = time.monotonic()
        try:
            self._body.write(data)
            self._body.flush()
        except OSError:
            self._done(self, 503)
            return
        size = self._body.tell()
        if is_last or size > MAX_BYTES or 0 < self._length <= size:
            self._body.seek(0)
            # Without a Content-Length, Django would read a chunked body as empty.
            self.environ |= {"wsgi.input": self._body, "CONTENT_LENGTH": str(size)}
            self._done(self, 400 if size < self._length else None)
        else:
            self.read()
