"""The last good bundle, kept fresh."""

import logging
import tempfile
import threading
from contextlib import suppress
from copy import copy
from pathlib import Path
from time import monotonic
from urllib.parse import urlencode

from galley.client.http import Barred, Connection, Unauthorized, Unavailable
from galley.errors import BadInput, NotFound, Refused
from galley.folders.bundle import read_bundle
from galley.folders.package import PackageStore

log = logging.getLogger("galley.client")
# Seconds before a failed call is retried: PAUSE while there is a bundle to render from, else SHORT_PAUSE.
PAUSE, SHORT_PAUSE = 30, 1


class BundleCache:
    def __init__(
        self, connection: Connection, label: str, max_age: float, file: Path | None, fallback: PackageStore | None
    ) -> None:
        self._connection, self._label, self._max_age, self._file = connection, label, max_age, file
        self._etag, self._due, self._lock = "", monotonic(), threading.Lock()
        # What a render gets, as one value, so that it can be read without the lock.
        self._outcome: PackageStore | Exception = fallback or Unavailable("No bundle has been fetched.")
        if file:
            self._load(file)

    def store(self) -> PackageStore:
        # One thread asks the server. The others wait for it only if they have nothing to render from.
        if monotonic() >= self._due and self._lock.acquire(blocking=isinstance(self._outcome, Exception)):
            try:
                if monotonic() >= self._due:
                    self._revalidate()
            finally:
                self._lock.release()
        if isinstance(outcome := self._outcome, Exception):
            raise copy(outcome)
        return outcome

    def refresh(self) -> None:
        with self._lock:
            if failure := self._revalidate():
                raise failure

    def _revalidate(self) -> Exception | None:
        failure: Exception | None = None
        try:
            self._fetch()
        except (Unauthorized, Refused, Unavailable) as error:
            failure = error
            if _is_withdrawal(error):
                self._withdraw(error)
            elif isinstance(self._outcome, PackageStore):
                log.warning("Rendering from the last good bundle. %s", error)
            elif not _is_withdrawal(self._outcome):
                self._outcome = error
        pause = SHORT_PAUSE if isinstance(self._outcome, Exception) else PAUSE if failure else self._max_age
        self._due = monotonic() + pause
        return failure

    def _withdraw(self, error: Exception) -> None:
        self._outcome, self._etag = error, ""
        if self._file:  # Delete it, or a restart during an outage would serve what was withdrawn.
            with suppress(OSError):
                self._file.unlink()

    def _fetch(self) -> None:
        answer = self._connection.call(f"bundle?{urlencode({'label': self._label})}", etag=self._etag)
        if answer.status == 304:
            return
        try:
            self._adopt(answer.etag, answer.body)
        except BadInput as error:
            raise Unavailable(f"{self._connection.url}: {error}") from None
        if self._file:
            _save(self._file, answer.etag.encode() + b"\n" + answer.body)

    def _adopt(self, etag: str, bundle: bytes) -> None:
        self._outcome = PackageStore(read_bundle(bundle, self._label))
        self._etag = etag if etag.isascii() and etag.isprintable() else ""

    def _load(self, file: Path) -> None:
        try:
            etag, _, bundle = file.read_bytes().partition(b"\n")
            self._adopt(etag.decode(), bundle)
        except FileNotFoundError:
            pass
        except (OSError, ValueError, BadInput) as error:
            log.warning("Ignoring %s. %s", file, error)


def _is_withdrawal(error: Exception) -> bool:
    """Tell whether Galley itself said that the token or the label is gone. Any other failure is an outage."""
    return isinstance(error, Unauthorized | NotFound) and not isinstance(error, Barred)


def _save(file: Path, data: bytes) -> None:
    """Write a private file atomically. Only log a failure: a full or read-only disk must not stop an agent."""
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:
            draft = Path(folder, file.name)
            draft.touch(mode=0o600)
            draft.write_bytes(data)
            draft.replace(file)
    except OSError as error:
        log.warning("The bundle was not saved. %s", error)
